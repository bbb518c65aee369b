/* Sets of time on one thread, such as when it was Running. */
#pragma once

#include "run/regions.h"

typedef struct {
    int64_t begin_ns, end_ns;
} Span;

/* In time order, and apart from each other. */
typedef COLUMN(Span) Spans;

static inline void spans_clear(Spans *spans)
{
    column_clear(spans);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spans, spans_clear)

static inline int64_t span_overlap_ns(Span a, Span b)
{
    return MAX(MIN(a.end_ns, b.end_ns) - MAX(a.begin_ns, b.begin_ns), 0);
}

static inline int64_t span_length_ns(Span span)
{
    return MAX(span.end_ns - span.begin_ns, 0);
}

/* One of `count` equal periods of a span. */
static inline Span span_period(Span span, uint32_t index, uint32_t count)
{
    __int128 length_ns = span_length_ns(span);
    return (Span){span.begin_ns + (int64_t)(length_ns * index / count),
                  span.begin_ns + (int64_t)(length_ns * (index + 1) / count)};
}

/* Its end may come out before its begin. */
static inline Span span_within(Span span, Span period)
{
    return (Span){MAX(span.begin_ns, period.begin_ns), MIN(span.end_ns, period.end_ns)};
}

/* Adds the part within `period`. Spans must come in the order of their beginnings. */
static inline void spans_add(Pool *pool, Spans *spans, Span span, Span period)
{
    span = span_within(span, period);
    if (span.end_ns <= span.begin_ns)
        return;
    Span *last = spans->count ? &spans->at[spans->count - 1] : NULL;
    if (last && span.begin_ns <= last->end_ns)
        last->end_ns = MAX(last->end_ns, span.end_ns);
    else
        column_push(pool, spans, span);
}

/* From the earliest begin to the latest end that any MPI rank of the job passes. */
Span span_over_ranks(const Job *job, Span span);

/* From the first state to the last: a cut may begin long after 0, and have events past its end. */
Span trace_period(const Trace *trace);

/*
 * Where a thread's data ends. That is the trace's end, except in a cut, whose closing events may
 * lie far past its records. Needs all states of a cut.
 */
int64_t thread_end_ns(const Trace *trace, uint32_t thread);

/* When, within `period`, a thread is in a state. */
Spans spans_of_state(const Trace *trace, uint32_t thread, uint32_t state, Span period);
/* When it is inside any region of the `types`. */
Spans spans_of_regions(const Trace *trace, uint32_t thread, const RegionTypes *types, Span period);
Spans spans_union(Pool *pool, const Spans *a, const Spans *b);
Spans spans_without(Pool *pool, const Spans *spans, const Spans *holes);
/* The same two, in place. */
void spans_include(Pool *pool, Spans *spans, const Spans *more);
void spans_exclude(Pool *pool, Spans *spans, const Spans *holes);
int64_t spans_total_ns(const Spans *spans);
/* How long, within `period`, a thread is in any state from `first` to `last`. */
int64_t state_time_ns(const Trace *trace, uint32_t thread, uint32_t first, uint32_t last,
                      Span period);

/* Start it as {spans}. */
typedef struct {
    const Spans *spans;
    size_t next;
    int64_t passed_ns;
} SpanClock;

/* The time in the spans before `time_ns`, which must not go back from call to call. */
static inline int64_t span_clock_ns(SpanClock *clock, int64_t time_ns)
{
    for (; clock->next < clock->spans->count; clock->next++) {
        Span span = clock->spans->at[clock->next];
        if (span.end_ns > time_ns)
            return clock->passed_ns + MAX(time_ns - span.begin_ns, 0);
        clock->passed_ns += span.end_ns - span.begin_ns;
    }
    return clock->passed_ns;
}
