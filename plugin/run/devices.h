/* The GPUs of a run, from the traces of Extrae and of nsys2prv. */
#pragma once

#include "run/run.h"
#include "run/scope.h"
#include "run/spans.h"

/* What a thread's name in the .row says that it is; THREAD_CPU if it says nothing. */
ThreadKind devices_kind_by_name(const Trace *trace, uint32_t thread);
/* For threads_classify: gives each stream its device. Unnamed streams of a task share one. */
void devices_number(Run *run);

/* Before the load, for the calls below. */
void devices_want(Trace *trace);

/* Whether the trace is one of nsys2prv, which writes GPU streams and no states. */
static inline bool devices_are_stateless(const Run *run)
{
    return run->device_count > 0 && run->trace->counts.states == 0;
}

/* Time in which several of its streams work counts once. */
typedef struct {
    int64_t computing_ns;
    int64_t active_ns; /* computing, or moving data */
    bool is_chosen;    /* the scope has one of its streams, or the first thread of their task */
} DeviceTime;

/* One for each device, in the job's pool. All MPI ranks must call it. */
DeviceTime *devices_measure(const Run *run, const Scope *scope, Span period);
/* In a trace without states: when a host thread is in neither CUDA nor MPI. */
Spans devices_host_useful(const Run *run, uint32_t thread, Span period);
