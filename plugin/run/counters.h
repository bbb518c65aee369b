/* The counters of one trace, and how their counts become FLOPs and bytes. */
#pragma once

#include "run/family.h"
#include "run/options.h"
#include "trace/trace.h"

#include <jansson.h>
#include <math.h>

enum {
    COUNTERS_MAX = GROUP_KIND_COUNT * GROUP_COUNTERS_MAX,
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
    WIDTH_NONE,    /* bytes are counted in software */
} WidthRule;

typedef struct {
    const char *name;
    int64_t type;
    double terms[TERM_COUNT];
} Counter;

typedef struct {
    const Family *flops_family, *memory_family; /* either may be NULL */
    bool software;
    /* FP, memory and width counters come first; the others are not summed over bursts. */
    unsigned count, summed_count;
    Counter at[COUNTERS_MAX];
    /* What a burst needs to have FLOPs; loads and stores; bytes; and so on. 0 if there is no way.
     */
    CounterMask flops_mask, memory_mask, bytes_mask, isa_mask, ipc_mask;
    bool tells_loads, tells_precision;
    CounterMask absolute_mask; /* those that the trace has only as running totals */
    WidthRule width_rule;
    double default_width_bytes;                /* of a burst whose counts give no width */
    bool needs_sve_bits;                       /* a scalable count would have no weight */
    GPtrArray *missing_flops, *missing_memory; /* names */

    uint8_t *slot_roles;
    GPtrArray *families;
} Counters;

/* So that a wrong call need not wait for the load. */
MUST_CHECK bool counters_check_options(const RooflineOptions *options, GError **error);
/* Before the load: asks for the counters, under whatever type numbers the .pcf gives them. */
MUST_CHECK bool counters_want(Trace *trace, GError **error);
/* After the load. Succeeds for a trace without any of them too: see counters_require. */
MUST_CHECK Counters *counters_new(const Trace *trace, const RooflineOptions *options,
                                  GError **error);
void counters_free(Counters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, counters_free)

/* Fails, naming the counters to record, if the trace counts no FLOPs. */
MUST_CHECK bool counters_require(const Counters *counters, const Trace *trace, GError **error);
/* New strings for people. The second is NULL if no counter is missing. */
char *counters_describe_width(const Counters *counters);
char *counters_describe_missing(const Counters *counters);
/* The same for programs, as a new object. */
json_t *counters_to_json(const Counters *counters);

/* A value for each counter. Values outside `present` mean nothing. */
typedef struct {
    CounterMask present;
    double at[COUNTERS_MAX];
} Counts;

static inline bool counts_have(const Counts *counts, CounterMask needed)
{
    return needed && (counts->present & needed) == needed;
}

static inline double counts_sum(const Counters *counters, const Counts *counts, Term term)
{
    double sum = 0;
    for (CounterMask left = counts->present; left; left &= left - 1)
        sum += counts->at[__builtin_ctzll(left)] * counters->at[__builtin_ctzll(left)].terms[term];
    return sum;
}

/* Each is NaN where the counts do not give it. */
typedef struct {
    double flops, moves, width_bytes, bytes;
} Work;

static inline Work counts_work(const Counters *counters, const Counts *counts)
{
    double sums[TERM_OPERAND_BYTES + 1] = {0};
    for (CounterMask left = counts->present; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        for (Term term = TERM_FLOPS; term <= TERM_OPERAND_BYTES; term++)
            sums[term] += counts->at[i] * counters->at[i].terms[term];
    }
    Work work = {counts_have(counts, counters->flops_mask) ? sums[TERM_FLOPS] : NAN,
                 counts_have(counts, counters->memory_mask) ? sums[TERM_MOVES] : NAN, NAN, NAN};
    if (counts_have(counts, counters->bytes_mask)) {
        work.width_bytes = sums[TERM_OPERATIONS] > 0
                               ? sums[TERM_OPERAND_BYTES] / sums[TERM_OPERATIONS]
                               : counters->default_width_bytes;
        work.bytes = work.moves * work.width_bytes;
    }
    return work;
}

/* From 0 to 1, or NaN. */
double counts_load_share(const Counters *counters, const Counts *counts);
double counts_precision_share(const Counters *counters, const Counts *counts, Precision precision);
void counts_isa_shares(const Counters *counters, const Counts *counts, double shares[ISA_COUNT]);
double counts_ipc(const Counters *counters, const Counts *counts);
