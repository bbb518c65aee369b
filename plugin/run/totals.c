#include "run/totals.h"

/* A rate that was measured in less of a region's time says nothing of the rest. */
#define LEAST_MEASURED_SHARE 0.01
/* A stray reading that was left out does not make a count an estimate. */
#define EXACT_MEASURED_SHARE 0.999

double sums_measured_ns(const Exact *row, CounterMask mask)
{
    double least_ns = mask ? INFINITY : 0;
    for (; mask; mask &= mask - 1) {
        Exact partly = row[SUM_COUNTERS + 2 * __builtin_ctzll(mask) + 1];
        least_ns = MIN(least_ns, exact_value(row[SUM_COMPLETE_NS] + partly));
    }
    return least_ns;
}

void totals_from_sums(RegionTotals *totals, const Counters *counters, const Exact *row)
{
    totals->time_ns = exact_value(row[SUM_NS]);
    totals->counted_ns = exact_value(row[SUM_NS] - row[SUM_UNCOUNTED_NS]);
    totals->counts.present = 0;
    totals->is_scaled = totals->is_estimate = false;
    for (unsigned i = 0; i < counters->count; i++) {
        CounterMask bit = (CounterMask)1 << i;
        double share = sums_measured_ns(row, bit) / totals->counted_ns;
        /* Software leaves out a note, such as of threads, where it has nothing to say. */
        if (counters->software && share > 0 && !(bit & counters->memory_mask))
            share = 1;
        if (!(share >= LEAST_MEASURED_SHARE))
            continue;
        totals->counts.present |= bit;
        totals->counts.at[i] = exact_value(row[SUM_COUNTERS + 2 * i]) / share;
        totals->is_scaled |= share < 1;
        totals->is_estimate |= share < EXACT_MEASURED_SHARE && !(bit & counters->modelled_mask);
    }
}
