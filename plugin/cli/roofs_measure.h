/* `prvroof roofs measure`. argv[0] is "measure". */
#pragma once

#include "cli/cli.h"

bool command_roofs_measure(Cli *cli, GError **error);
