/* How each thread spent its time, from its Running states and a few events. */
#pragma once

#include "run/run.h"
#include "run/scope.h"
#include "run/spans.h"

typedef struct {
    int64_t useful_ns, serial_ns; /* Running; and the part of that outside OpenMP */
    int64_t openmp_ns;            /* in its parallel regions, working or not */
    int64_t io_ns, flush_ns;      /* the program's I/O; and the tracer's */
    int64_t untraced_ns;
    bool has_states;
} Activity;

/* Before the load. */
void activity_want(Trace *trace);

/* The events that put a thread inside OpenMP. */
RegionTypes activity_openmp_types(const Trace *trace);
/* Whether Extrae recorded only the long bursts. All MPI ranks must call it. */
bool activity_is_burst_mode(const Trace *trace);

/* One for each thread, in the job's pool. All MPI ranks must call it. */
Activity *activity_measure(const Trace *trace, Span period);
