/* Picks the command that the arguments name, and runs it. */
#pragma once

#include "base/ranks.h"

/* Returns the exit status. `ranks` is NULL outside MPI. */
int program_run(int argc, char **argv, Ranks *ranks);
