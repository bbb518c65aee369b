/* Under MPI: brings together what each rank measured of its own tasks. */
#pragma once

#include "analysis/pop_run.h"

/* Every rank gets all the threads' statistics, and the first rank all the tasks' MPI calls. */
void pop_gather(const Trace *trace, PopThread *threads, Rank *tasks);
