/* The roofs that a trace is judged against: one row of a machine, scaled to a thread. */
#pragma once

#include "roofline/machine.h"
#include "run/options.h"

/* Assumed where counters do not tell loads from stores: the CARM Tool's default ratio. */
#define USUAL_LOAD_SHARE (2.0 / 3)

/* What a trace's work is like, as far as its counters tell. */
typedef struct {
    Isa isa; /* ISA_COUNT asks for the widest */
    Precision precision;
    double load_share;
    uint32_t threads_per_node, tasks_per_node;
    uint32_t most_library_threads; /* at least 1 */
} Workload;

enum {
    LOAD_SHARE_STEPS = 20
};

/* The most that one thread can do, whichever row the roofline is drawn from. */
typedef struct {
    Isa widest;
    double lane_gflops[ISA_COUNT]; /* the peak, over the operands that an instruction has */
    double l1_accesses_per_ns[ISA_COUNT][LOAD_SHARE_STEPS + 1]; /* from only stores to only loads */
    double level_gbs[LEVEL_COUNT]; /* the best of any row with these threads; 0 if absent */
} Ceilings;

typedef struct {
    const Machine *machine;
    const RoofRow *row;
    bool whole_machine;
    bool shares_scaled; /* the row has more threads than the trace, which so has more L3 and DRAM */
    char *mismatch;     /* says that no row had the right ISA or precision; or NULL */
    const RoofRow *widest_row; /* with a higher peak for a thread than `row`; or NULL */
    double widest_peak_gflops;
    Ceilings ceilings;

    uint32_t count;
    struct {
        Roof *by_threads;
    } private;
} Roofs;

/* Refuses what is wrong for any machine. */
MUST_CHECK bool roofs_check_options(const RooflineOptions *options, GError **error);
/* The machine must outlive the result. Fails if the options ask for a row that is not there. */
MUST_CHECK Roofs *roofs_choose(const Machine *machine, const RooflineOptions *options,
                               const Workload *workload, GError **error);
void roofs_free(Roofs *roofs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roofs, roofs_free)

/* "avx2, double, 56 threads, 2:1 loads to stores, 2025-06-19 18:25:55", as a new string. */
char *roof_row_describe(const RoofRow *row);

/* The roof over work that `threads` threads did together; 1 for a plain burst. */
static inline const Roof *roofs_for_threads(const Roofs *roofs, uint32_t threads)
{
    return &roofs->private.by_threads[CLAMP(threads, 1, roofs->count) - 1];
}

static inline double roof_height_gflops(const Roof *roof, Level level, double intensity)
{
    return MIN(roof->bandwidth_gbs[level] * intensity, roof->peak_gflops);
}
