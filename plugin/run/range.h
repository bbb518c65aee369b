/* The part of a run that is judged: from the end of its start-up to its shutdown. */
#pragma once

#include "run/run.h"
#include "run/scope.h"
#include "run/spans.h"

typedef struct {
    Span whole;  /* the trace, within the scope */
    Span judged; /* of that, what is left without these three: */
    int64_t start_up_ns, shutdown_ns, untraced_ns;
    bool is_trimmed; /* then a rank's time also ends where its own shutdown begins */
} RunRange;

/*
 * Nothing is left out if `takes_all`, which needs all states, or if nothing of the scope would be
 * left. All MPI ranks must call it.
 */
RunRange run_range(const Run *run, const Scope *scope, bool takes_all);

/* The part of the judged range that counts for a thread. */
static inline Span run_range_of_thread(const Run *run, const RunRange *range, uint32_t thread)
{
    int64_t finished_ns = run->threads[run_first_thread(run, thread)].finished_ns;
    return range->is_trimmed ? span_within(range->judged, (Span){0, finished_ns}) : range->judged;
}

/* Before the load; and after it. False if tracing is never restarted. All MPI ranks must call it.
 */
void scope_want_roi(Trace *trace);
bool scope_narrow_to_roi(Scope *scope, const Trace *trace);
