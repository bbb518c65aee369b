/* The shares and ratios that follow from a burst's or a region's counts. 0 / 0 is no value. */
#include "run/counters.h"

static inline double ratio(const Counters *counters, const Counts *counts, CounterMask needed,
                           Term part, Term whole)
{
    if (!counts_have(counts, needed))
        return NAN;
    return counts_sum_of(counters, counts, needed, part) /
           counts_sum_of(counters, counts, needed, whole);
}

double counts_load_share(const Counters *counters, const Counts *counts)
{
    return ratio(counters, counts, counters->tells_loads ? counters->memory_mask : 0, TERM_LOADS,
                 TERM_MOVES);
}

double counts_precision_share(const Counters *counters, const Counts *counts, Precision precision)
{
    return ratio(counters, counts, counters->tells_precision ? counters->flops_mask : 0,
                 TERM_BY_PRECISION + precision, TERM_FLOPS);
}

void counts_isa_shares(const Counters *counters, const Counts *counts, double shares[ISA_COUNT])
{
    double all = counts_have(counts, counters->isa_mask) ? 0 : NAN;
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        shares[isa] = counts_sum(counters, counts, TERM_BY_ISA + isa);
        all += shares[isa];
    }
    for (Isa isa = 0; isa < ISA_COUNT; isa++)
        shares[isa] /= all;
}
