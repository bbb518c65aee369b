/* The commands, each in the file of its name. */
#pragma once

#include "cli/cli.h"

bool command_calls(Cli *cli, GError **error);
bool command_counters(Cli *cli, GError **error);
bool command_export(Cli *cli, GError **error);
bool command_gui(Cli *cli, GError **error);
bool command_info(Cli *cli, GError **error);
bool command_label(Cli *cli, GError **error);
bool command_paramedir(Cli *cli, GError **error);
bool command_paraver(Cli *cli, GError **error);
bool command_pop(Cli *cli, GError **error);
bool command_profile(Cli *cli, GError **error);
bool command_record(Cli *cli, GError **error);
bool command_report(Cli *cli, GError **error);
bool command_roofs(Cli *cli, GError **error);
bool command_variance(Cli *cli, GError **error);
/* The program as Paraver's Run menu calls it. */
bool command_run_menu(Cli *cli, GError **error);
