/* The regions of a run, and where each of its losses is: the region, the time and the threads. */
#pragma once

#include "analysis/pop_threads.h"

/* Sets the run's regions and places. Needs its loads and periods. */
void pop_find_places(PopRun *run, const PopWalk *walk);
