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
    THREAD_UNCORE_READER, /* a thread that only holds the counters of a whole socket or GPU */
    THREAD_KIND_COUNT,
} ThreadKind;

typedef struct {
    ThreadKind kind;
    uint32_t device;          /* of a GPU stream, from 0 */
    int64_t first_running_ns; /* 0 if it has no states, and INT64_MAX if it is never Running */
    int64_t end_ns;           /* where its data ends */

    /* Of a task's first thread. Each is 0 or INT64_MAX where the trace does not show it. */
    int64_t started_ns;  /* when the tracer and MPI_Init were done */
    int64_t finished_ns; /* when MPI_Finalize began, or else the tracer's last flush */
    int64_t traced_from_ns, traced_until_ns; /* if tracing was off at those two times */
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
    uint32_t device_count;
    bool is_burst_mode;    /* Extrae recorded only the long bursts */
    GArray *counter_types; /* of CounterType, in the order of the types */
    double busy_ghz;       /* the cycles a nanosecond of bursts that were on the CPU; or NaN */
    Counting counting;
} Run;

/* Before the load. Fails if the counter families cannot be read. */
MUST_CHECK bool run_want(Trace *trace, GError **error);
/* After it. The trace keeps the result. Under MPI, all ranks must make the first call together. */
const Run *run_of(const Trace *trace);

/* Before the load: whether the .pcf declares a counter of FLOPs. */
bool run_declares_flops(const Trace *trace);

/* Whether the trace has MPI calls, kept or not. */
bool run_has_mpi(const Run *run);

/* The first thread of a thread's task. */
static inline uint32_t run_first_thread(const Run *run, uint32_t thread)
{
    const Header *header = run->trace->header;
    return header->tasks[header->thread_tasks[thread]].first_thread;
}

static inline CounterType *run_counter_type(const Run *run, unsigned index)
{
    return &g_array_index(run->counter_types, CounterType, index);
}
