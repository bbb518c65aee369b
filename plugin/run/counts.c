/* The shares and ratios that follow from a burst's or a region's counts. 0 / 0 is no value. */
#include "run/counters.h"

double counts_load_share(const Counters *counters, const Counts *counts)
{
    CounterMask moves = counters->memory_mask;
    return counters->tells_loads && counts_have(counts, moves)
               ? counts_sum_of(counters, counts, moves, TERM_LOADS) /
                     counts_sum_of(counters, counts, moves, TERM_MOVES)
               : NAN;
}

double counts_precision_share(const Counters *counters, const Counts *counts, Precision precision)
{
    return counters->tells_precision && counts_have(counts, counters->flops_mask)
               ? counts_sum(counters, counts, TERM_BY_PRECISION + precision) /
                     counts_sum(counters, counts, TERM_FLOPS)
               : NAN;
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

double counts_vector_share(const Counters *counters, const Counts *counts)
{
    double operations = 0, scalar = 0;
    for (CounterMask left = counts->present & counters->isa_mask; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        operations += counts->at[i];
        scalar += counters->at[i].terms[TERM_BY_ISA + ISA_SCALAR] > 0 ? counts->at[i] : 0;
    }
    return operations > 0 ? 1 - scalar / operations : NAN;
}
