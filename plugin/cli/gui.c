#include "cli/gui.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "paraver/run_menu.h"
#include "report/counters_text.h"
#include "web/browser.h"
#include "web/server.h"

#include <signal.h>
#include <stdio.h>

GOptionGroup *gui_options(GuiRequest *request, RooflineOptions *options)
{
    const GOptionEntry entries[] = {
        {"port", 0, 0, G_OPTION_ARG_INT, &request->port,
         "Listen on this port (default: a free one)", "N"},
        {"no-browser", 0, 0, G_OPTION_ARG_NONE, &request->no_browser, "Only print the address"},
        {NULL},
    };
    GOptionGroup *group = options_group(options, OPTIONS_ROOFS | OPTIONS_BURSTS);
    g_option_group_add_entries(group, entries);
    request->settings.options = options;
    return group;
}

#ifdef HAVE_MICROHTTPD

enum {
    WAKE_MS = 500,
    /* By then any browser has read the file that leads it here. */
    BROWSER_START_US = 60 * G_USEC_PER_SEC,
};

static void print_now(const char *text)
{
    fputs(text, stdout);
    fflush(stdout);
}

static void print_file(const char *path, bool opens)
{
    g_autoptr(GString) text = g_string_new(NULL);
    run_menu_announce(text, path, opens);
    print_now(text->str);
}

static void note_gaps(const Job *job, const Roofline *roofline)
{
    g_autofree char *missing = counters_describe_missing(roofline->counters);
    if (missing)
        job_note(job, "missing counters: %s", missing);
    if (!roofline->roofs && roofline_has_counts(roofline))
        job_note(job, "no roofs: pick a machine on the page, or %s", ROOFLINE_NO_ROOFS_ADVICE);
}

/* Returns what browser_open gave, or NULL. */
static char *invite(const Job *job, const GuiRequest *request, uint16_t port, const Site *site)
{
    g_autofree char *tunnel = browser_tunnel_command(port);
    g_autofree char *address = g_strdup_printf("http://127.0.0.1:%u/%s/", port, site->token);
    g_autofree char *line = g_strconcat(address, "\n", NULL);
    if (tunnel)
        job_note(job, "to reach the page, first run this on your own computer:\n%s", tunnel);
    job_note(job, "open this address; %s stops the server",
             run_menu_is_parent() ? "Kill" : "Ctrl-C");
    print_now(line);
    return request->no_browser || tunnel ? NULL : browser_open(address);
}

/* Ctrl-C needs no handler: files appear whole or not at all, and nothing else is kept. */
static bool serve(Server *server, const Site *site, char *redirection, GError **error)
{
    int64_t forget_us = g_get_monotonic_time() + BROWSER_START_US;
    bool ok = true;
    while (ok && !run_menu_has_gone()) {
        ok = server_serve(server, site, WAKE_MS, error);
        if (server_was_visited(server) || g_get_monotonic_time() > forget_us)
            g_clear_pointer(&redirection, browser_forget);
    }
    g_clear_pointer(&redirection, browser_forget);
    return ok;
}

bool gui_serve(Cli *cli, GuiRequest *request, GError **error)
{
    if (request->port < 0 || request->port > UINT16_MAX)
        return fail_usage(error, "--port takes a number from 1 to %d", UINT16_MAX);
    request->settings.on_file = print_file;
    g_autoptr(Server) server = server_open((uint16_t)request->port, error);
    g_autoptr(Session) session =
        server ? session_open(cli->job, cli->argv[1], &request->settings, error) : NULL;
    console_finish(cli->job);
    Site site;
    if (!session || !site_init(&site, session, error))
        return false;
    /* A reader that took the address and left must not end the server. */
    signal(SIGPIPE, SIG_IGN);
    note_gaps(cli->job, session_stored_roofline(session));
    char *redirection = invite(cli->job, request, server_port(server), &site);
    return serve(server, &site, redirection, error);
}

#else

bool gui_serve(Cli *cli G_GNUC_UNUSED, GuiRequest *request G_GNUC_UNUSED, GError **error)
{
    return cli_fail_left_out("gui", "libmicrohttpd", error);
}

#endif

bool command_gui(Cli *cli, GError **error)
{
    static const Usage usage = {
        "TRACE",
        "The findings and the roofline, to explore. Prints a private address on this computer, "
        "opens\n"
        "it in a browser, and serves it until Ctrl-C. The options of report set the first view.",
        "prvroof gui run.prv --roofs MN5_roofline.csv\n"
        "prvroof gui run.prv --baseline before.prv --port 8050 --no-browser",
        1,
        1,
        true};
    g_auto(RooflineOptions) options = {0};
    g_autofree char *baseline = NULL;
    GuiRequest request = {0};
    const GOptionEntry entries[] = {
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline,
         "Show how each region moved since this trace", "TRACE"},
        {NULL},
    };
    if (!cli_parse(cli, &usage, entries, gui_options(&request, &options), error))
        return false;
    request.settings.baseline_path = baseline;
    return gui_serve(cli, &request, error);
}
