/* A region's counts, from its row of sums: the one rule for time in which a counter was not read.
 */
#pragma once

#include "run/sums.h"

typedef struct {
    double time_ns;
    double counted_ns; /* of it, in bursts that any counter has a value for */
    /*
     * Over `counted_ns`. A counter that was read in only part of it keeps its rate in the rest, and
     * one that was read in under 1% of it has no value.
     */
    Counts counts;
    bool is_scaled;   /* some count was scaled at all */
    bool is_estimate; /* by enough to matter */
} RegionTotals;

void totals_from_sums(RegionTotals *totals, const Counters *counters, const Exact *row);

/* The time of whichever counter in the mask was read least; 0 for an empty mask. */
double sums_measured_ns(const Exact *row, CounterMask mask);
