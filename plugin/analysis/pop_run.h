/* What the POP metrics need of one trace. It outlives the trace. */
#pragma once

#include "analysis/replay.h"
#include "run/options.h"

typedef struct {
    int64_t useful_ns, serial_ns; /* Running; and the part of that outside OpenMP */
    int64_t openmp_ns;
    double instructions, cycles; /* while Running; NaN without the counter */
} PopWork;

typedef struct {
    char name[THREAD_NAME_BYTES];
    bool has_states;     /* a thread without any is left out of the metrics */
    int64_t runtime_ns;  /* in any state but Idle and Tracing disabled */
    int64_t untraced_ns; /* in which its rank had tracing off */
    /* Extrae may go on recording a rank's other threads then. The metrics take `traced`. */
    PopWork all, traced;
} PopThread;

/* The letters are those of docs/pop.md. NaN is no value. */
typedef struct {
    char *path;
    GArray *threads;                   /* of PopThread */
    GPtrArray *notes;                  /* of strings: what the user should know of these figures */
    uint32_t rank_count, thread_count; /* those with states */
    bool has_openmp, is_burst_mode;

    double elapsed_ns, ideal_ns;            /* T, Ti */
    double mean_useful_ns, max_useful_ns;   /* of u */
    double mean_process_ns, max_process_ns; /* of N */
    double mean_serial_ns;                  /* of S */
    double mean_parallel_ns;                /* W */
    double instructions, cycles;
    Replay replay;

    /* The whole run on the roofline, as `report` gives it. */
    double gflops, distance;
} PopRun;

/* Before the load. With `roofs`, a trace that has FP counters is also put on the roofline. */
MUST_CHECK bool pop_want(Trace *trace, const RooflineOptions *roofs, GError **error);

/* After it, with the same `roofs`. Fails if the trace has no Running time. */
MUST_CHECK PopRun *pop_run_new(const Trace *trace, bool only_roi, const RooflineOptions *roofs,
                               GError **error);
void pop_run_free(PopRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PopRun, pop_run_free)
