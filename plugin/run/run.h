/*
 * What the records of a loaded trace mean: which threads ran the program, when they had started,
 * and which counters can be believed. Every analysis stands on it.
 *
 *     run_want(trace, error) && trace_load(trace, error)
 *     const Run *run = run_of(trace);
 */
#pragma once

#include "run/family.h"
#include "trace/trace.h"

typedef enum {
    THREAD_CPU,
    THREAD_GPU_STREAM,
    THREAD_UNCORE_READER, /* Extrae adds such threads to read the counters of the whole socket */
    THREAD_KIND_COUNT,
} ThreadKind;

typedef struct {
    ThreadKind kind;
    int64_t started_ns; /* when the tracer and MPI_Init were done; 0 if the trace does not show */
    int64_t end_ns;     /* where its data ends */
} RunThread;

/* An event type that is a counter. */
typedef struct {
    int64_t type;
    char *name;              /* as counter_name_from_label gives it, or else the type's number */
    const CounterRule *rule; /* of the first family that knows the name; or NULL */
    bool is_absolute;        /* its values are running totals */
    bool is_software, is_uncore, is_sparse;
    bool is_garbage; /* its readings are impossible too often, so it is left out whole */
    bool
        is_rare; /* it counts next to none of the FLOPs, so a burst of another set can do without */
} CounterType;

typedef struct {
    bool is_counted; /* the trace is a recording that was counted in software */
    /* Over the program's own CPU time; NaN without samples. */
    double counted_share, overhead_share;
} Counting;

typedef struct {
    const Trace *trace;
    GPtrArray *families;
    RunThread *threads;
    uint32_t thread_counts[THREAD_KIND_COUNT];
    uint32_t threads_per_node, tasks_per_node; /* the most on any node, of CPU threads */
    GArray *counter_types;                     /* of CounterType, in the order of the types */
    double busy_ghz; /* the cycles a nanosecond of bursts that were on the CPU; or NaN */
    Counting counting;
} Run;

/* Before the load. Fails if the counter families cannot be read. */
MUST_CHECK bool run_want(Trace *trace, GError **error);
/* After it. The trace keeps the result. Under MPI, all ranks must make the first call together. */
const Run *run_of(const Trace *trace);

/* Before the load: whether the .pcf declares a counter of FLOPs. */
bool run_declares_flops(const Trace *trace);

static inline CounterType *run_counter_type(const Run *run, unsigned index)
{
    return &g_array_index(run->counter_types, CounterType, index);
}
