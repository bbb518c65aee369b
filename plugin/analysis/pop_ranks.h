/* Under MPI: brings together what each rank measured of its own tasks. */
#pragma once

#include "analysis/pop_threads.h"

/* Every rank gets all threads, sums and cells, and the first rank all the tasks' MPI calls. */
void pop_gather(PopWalk *walk, PopThread *threads);
