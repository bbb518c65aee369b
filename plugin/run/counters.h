/* Some counters of a trace, read together, and how their counts become FLOPs, bytes and amounts. */
#pragma once

#include "run/options.h"
#include "run/run.h"

#include <math.h>

enum {
    /* Far more than any core does. */
    CORE_GHZ_MAX = 8,
    COUNTS_PER_CYCLE_MAX = 16,

    COUNTERS_MAX = 64,
    /* What a slot is, if not the index of a counter. */
    ROLE_OTHER_COUNTER = COUNTERS_MAX, /* only its time matters */
    ROLE_SET_CHANGE,
    ROLE_NONE,
};

/* One bit a counter. */
typedef uint64_t CounterMask;

typedef enum {
    WIDTH_COUNTED, /* the mean of the FP counts' widths */
    WIDTH_SCALAR,  /* assumed from the precision */
    WIDTH_GIVEN,   /* by --width */
    WIDTH_NONE,    /* unknown, and not needed since bytes are counted */
} WidthRule;

typedef struct {
    const char *name;
    unsigned type_index; /* into the run's counter types */
    double terms[TERM_COUNT];
} Counter;

typedef struct {
    const Run *run;
    const Family *flops_family, *memory_family; /* either may be NULL */
    bool software;
    bool has_readings; /* if not, a thread's states stand in for its bursts */
    unsigned count;
    Counter at[COUNTERS_MAX];
    /* No core counts more than the sum of these, for each of its cycles and nanoseconds. */
    double most_per_cycle[COUNTERS_MAX], most_per_ns[COUNTERS_MAX];

    /* What a burst needs to have FLOPs; loads and stores; bytes; and so on. 0 if there is no way.
     */
    CounterMask flops_mask, memory_mask, bytes_mask, isa_mask, amount_masks[AMOUNT_COUNT];
    CounterMask work_mask; /* all that add to FLOPs, bytes or widths */
    /* Those that a reading leaves out if they are 0; and of them, the cache model's. */
    CounterMask sparse_mask, modelled_mask;
    CounterMask absolute_mask; /* those that the trace has only as running totals */
    bool tells_loads, tells_precision, counts_moves, counts_bytes, sees_prefetches;
    WidthRule width_rule;
    double default_width_bytes; /* of a burst whose counts give no width */
    double line_bytes;
    bool has_no_l3;                            /* so L2's misses go to memory */
    bool needs_sve_bits;                       /* a scalable count would have no weight */
    GPtrArray *missing_flops, *missing_memory; /* names */

    uint8_t *slot_roles;
} Counters;

/* So that a wrong call need not wait for the load. */
MUST_CHECK bool counters_check_options(const RooflineOptions *options, GError **error);
/* The counters that the model uses. Succeeds for a trace without any of them too. */
MUST_CHECK Counters *counters_new(const Run *run, const RooflineOptions *options, GError **error);
/* Of those, only what the instructions and cycles need, which is quicker to walk. */
MUST_CHECK Counters *counters_new_for_ipc(const Run *run, const RooflineOptions *options,
                                          GError **error);
/* None, so that the states are the bursts. */
Counters *counters_new_empty(const Run *run);

typedef enum {
    COUNTERS_OF_CORES,
    COUNTERS_OF_SOFTWARE,
    COUNTERS_OF_UNCORE,
} CounterSource;

/*
 * The run's counter types of one source, each as it is, from index `*next` on and for as many as
 * fit; moves `*next` past them. Running totals and garbage are left out.
 */
Counters *counters_take_types(const Run *run, CounterSource source, unsigned *next);

void counters_free(Counters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, counters_free)

static inline CounterMask counters_all(const Counters *counters)
{
    return counters->count ? UINT64_MAX >> (COUNTERS_MAX - counters->count) : 0;
}

/* A value for each counter. Values outside `present` mean nothing. */
typedef struct {
    CounterMask present;
    double at[COUNTERS_MAX + 1]; /* the last takes what ROLE_OTHER_COUNTER has, and means nothing */
} Counts;

static inline bool counts_have(const Counts *counts, CounterMask needed)
{
    return needed && (counts->present & needed) == needed;
}

/* Gives sparse counters their zeros. The cache model's have them only if any of those was read. */
static inline void counts_fill_zeros(const Counters *counters, Counts *counts)
{
    CounterMask known = counts->present & counters->sparse_mask ? counters->sparse_mask : 0;
    if (!(counts->present & counters->modelled_mask))
        known &= ~counters->modelled_mask;
    for (CounterMask left = known & ~counts->present; left; left &= left - 1)
        counts->at[__builtin_ctzll(left)] = 0;
    counts->present |= known;
}

static inline double counts_sum_of(const Counters *counters, const Counts *counts, CounterMask mask,
                                   Term term)
{
    double sum = 0;
    for (; mask; mask &= mask - 1)
        sum += counts->at[__builtin_ctzll(mask)] * counters->at[__builtin_ctzll(mask)].terms[term];
    return sum;
}

static inline double counts_sum(const Counters *counters, const Counts *counts, Term term)
{
    return counts_sum_of(counters, counts, counts->present, term);
}

/* NaN if the counts do not give it. */
static inline double counts_amount(const Counters *counters, const Counts *counts, Amount amount)
{
    CounterMask mask = counters->amount_masks[amount];
    return counts_have(counts, mask)
               ? counts_sum_of(counters, counts, mask, TERM_BY_AMOUNT + amount)
               : NAN;
}

/* Each is NaN where the counts do not give it. */
typedef struct {
    double flops, moves, width_bytes, bytes;
} Work;

static inline Work counts_work(const Counters *counters, const Counts *counts)
{
    /* Two terms at a time, which the compiler does not see by itself. */
    typedef double Pair __attribute__((vector_size(16)));
    Pair flops_moves = {0}, operations_bytes = {0};
    for (CounterMask left = counts->present & counters->work_mask; left; left &= left - 1) {
        double count = counts->at[__builtin_ctzll(left)];
        const double *terms = counters->at[__builtin_ctzll(left)].terms;
        flops_moves += count * (Pair){terms[TERM_FLOPS], terms[TERM_MOVES]};
        operations_bytes += count * (Pair){terms[TERM_OPERATIONS], terms[TERM_OPERAND_BYTES]};
    }
    double flops = flops_moves[0], moves = flops_moves[1];
    double operations = operations_bytes[0], operand_bytes = operations_bytes[1];
    bool has_moves = counters->counts_moves && counts_have(counts, counters->memory_mask);
    Work work = {counts_have(counts, counters->flops_mask) ? flops : NAN, has_moves ? moves : NAN,
                 NAN, NAN};
    if (counts_have(counts, counters->bytes_mask)) {
        work.width_bytes =
            operations > 0 ? operand_bytes / operations : counters->default_width_bytes;
        work.bytes = counters->counts_bytes ? counts_sum(counters, counts, TERM_BYTES)
                                            : work.moves * work.width_bytes;
    }
    return work;
}

/* From 0 to 1, or NaN. */
double counts_load_share(const Counters *counters, const Counts *counts);
double counts_precision_share(const Counters *counters, const Counts *counts, Precision precision);
double counts_vector_share(const Counters *counters, const Counts *counts);
void counts_isa_shares(const Counters *counters, const Counts *counts, double shares[ISA_COUNT]);
