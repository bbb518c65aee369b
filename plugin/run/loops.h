/*
 * Loops, in a recording that was counted in software. A loop's time is sampled, like a sampled
 * function's, but its counts are its own and not those of the bursts that its samples end.
 */
#pragma once

#include "run/sums.h"

/* Adds a thread's selected loops. The sum of its bursts goes to the row REGION_ALL_BURSTS. */
void loops_add_thread(RegionSums *sums, const Selection *selection, uint32_t thread);
