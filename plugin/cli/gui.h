/* What `gui` and the Run menu's entry share: serving a trace until the user stops it. */
#pragma once

#include "cli/cli.h"
#include "web/session.h"

typedef struct {
    SessionSettings settings;
    int port;
    gboolean no_browser;
} GuiRequest;

/* The options of `report`, and --port and --no-browser, as a new group for cli_parse. */
GOptionGroup *gui_options(GuiRequest *request, RooflineOptions *options);
/* Serves cli->argv[1]. Returns only on failure, or when Paraver has gone. */
MUST_CHECK bool gui_serve(Cli *cli, GuiRequest *request, GError **error);
