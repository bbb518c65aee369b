/* Paraver_CARM.py: the call that Paraver's Run menu makes. See docs/gui.md. */

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/gui.h"

#include <stdio.h>

/* Answers --version, and respells -ac, which GLib would read as -a -c. */
static bool wants_version(Cli *cli)
{
    for (int i = 1; i < cli->argc && !g_str_equal(cli->argv[i], "--"); i++) {
        if (g_str_equal(cli->argv[i], "--version") || g_str_equal(cli->argv[i], "-v"))
            return true;
        if (g_str_equal(cli->argv[i], "-ac"))
            cli->argv[i] = "--accumulate";
    }
    return false;
}

static bool take_least_duration(const char *text_us, RooflineOptions *options, GError **error)
{
    double duration_us;
    if (!text_us)
        return true;
    g_free(options->min_duration);
    options->min_duration = g_strdelimit(g_strconcat(text_us, "us", NULL), ",", '.');
    return option_number("min_dur", text_us, 0, 1e15, &duration_us, error);
}

bool command_run_menu(Cli *cli, GError **error)
{
    static const Usage usage = {
        "TRACE",
        "'prvroof gui', as Paraver's Run menu calls it.",
        "Paraver_CARM.py --color_csv --mask_csv -ac --csv window.csv run.prv",
        1,
        1,
        true};
    if (wants_version(cli)) {
        puts("Paraver_CARM version " PACKAGE_VERSION);
        return true;
    }
    g_auto(RooflineOptions) options = {0};
    g_autofree char *window = NULL, *least_us = NULL;
    gboolean colours = FALSE, masks = FALSE, accumulates = FALSE, debugs = FALSE;
    GuiRequest request = {0};
    const GOptionEntry entries[] = {
        {"csv", 0, 0, G_OPTION_ARG_FILENAME, &window, "The timeline's window; \"\" for none",
         "FILE"},
        {"color_csv", 0, 0, G_OPTION_ARG_NONE, &colours, "Use the timeline's colours"},
        {"mask_csv", 0, 0, G_OPTION_ARG_NONE, &masks, "Only bursts where the window is not 0"},
        {"accumulate", 0, 0, G_OPTION_ARG_NONE, &accumulates,
         "Or -ac: merge a thread's consecutive bursts with one window value"},
        {"min_dur", 0, 0, G_OPTION_ARG_FILENAME, &least_us, "Only bursts of N microseconds or more",
         "N"},
        {"debug", 'd', 0, G_OPTION_ARG_NONE, &debugs, "Has no effect"},
        {NULL},
    };
    /* `prvroof paraver` passes its roof options this way. */
    if (!options_read_environment(&options, error) ||
        !cli_parse(cli, &usage, entries, gui_options(&request, &options), error) ||
        !take_least_duration(least_us, &options, error) ||
        (window && *window && !options_set(&options, "window-csv", window)))
        return false;
    request.settings.shows_all = !masks;
    request.settings.accumulates = accumulates;
    request.settings.colours_by_window = colours;
    console_open_pop_up(cli->job);
    return gui_serve(cli, &request, error);
}
