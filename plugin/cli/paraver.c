#include "cli/commands.h"
#include "paraver/programs.h"
#include "paraver/settings.h"
#include "record/affinity.h"

#include <unistd.h>

static gboolean leave_unknown_options(GOptionContext *context, G_GNUC_UNUSED GOptionGroup *group,
                                      G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **error)
{
    g_option_context_set_ignore_unknown_options(context, TRUE);
    return TRUE;
}

static bool print_settings(const Cli *cli, const GArray *settings, const char *format,
                           GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    return settings_write(settings, format ? format : "sh", text, error) &&
           cli_print(cli, text, error);
}

static bool check(const Cli *cli, const char *paramedir, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "The module works with %s.\n", paramedir);
    return paraver_check(paramedir, error) && cli_print(cli, text, error);
}

/* Returns only if it fails. */
static bool become(const Cli *cli, char *program, GError **error)
{
    cli->argv[0] = program;
    affinity_restore();
    execv(program, cli->argv);
    return fail_errno(error, program, "run");
}

bool command_paraver(Cli *cli, GError **error)
{
    static const Usage usage = {
        "[ARGUMENT...]",
        "Starts your wxparaver with the CARM functions in its Semantic menu, and their views in\n"
        "its Hints menu. It is found in PARAVER_HOME, or else on PATH. Paraver gets the "
        "arguments,\n"
        "any option that is not listed here, and all that follows --.",
        "prvroof paraver --roofs MN5_roofline.csv run.prv\n"
        "prvroof paraver --headless run.prv distance.cfg distance.csv",
        .most = -1,
    };
    gboolean headless = FALSE, only_check = FALSE, only_settings = FALSE, skip_bad_records = FALSE;
    g_autofree char *format = NULL;
    const GOptionEntry entries[] = {
        {"headless", 0, 0, G_OPTION_ARG_NONE, &headless, "Start Paraver's paramedir instead"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &only_check,
         "Say whether the module works with this Paraver"},
        {"env", 0, 0, G_OPTION_ARG_NONE, &only_settings,
         "Print the settings that give any Paraver the module"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format,
         "With --env: for a shell profile (sh, the default) or a module file", "sh|tcl|lua"},
        {"skip-bad-records", 0, 0, G_OPTION_ARG_NONE, &skip_bad_records,
         "Let the CARM functions leave out damaged lines"},
        {NULL},
    };
    g_auto(RooflineOptions) options = {0};
    GOptionGroup *group = options_group(&options, OPTIONS_ROOFS);
    g_option_group_set_parse_hooks(group, leave_unknown_options, NULL);
    if (!cli_parse(cli, &usage, entries, group, error))
        return false;
#ifndef HAVE_MODULE
    return cli_fail_left_out("The module for Paraver", "a C++ compiler", error);
#endif
    if (only_check && only_settings)
        return fail_usage(error, "give --check or --env, not both");
    if ((only_check || only_settings) && cli->argc > 1)
        return fail_usage(error, "unexpected argument '%s'", cli->argv[1]);
    if (format && !only_settings)
        return fail_usage(error, "--format goes with --env");
    cli->job->skip_bad_records = skip_bad_records;
    g_autoptr(GArray) settings = settings_new(cli->job, &options, error);
    if (!settings)
        return false;
    if (only_settings)
        return print_settings(cli, settings, format, error);
    g_autofree char *program =
        paraver_find(headless || only_check ? "paramedir" : "wxparaver", error);
    if (!program)
        return false;
    settings_apply(settings);
    return only_check ? check(cli, program, error) : become(cli, program, error);
}
