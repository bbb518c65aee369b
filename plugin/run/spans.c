#include "run/spans.h"

#include "base/ranks.h"

/* Spans must come in the order of their beginnings. */
static inline void spans_add(Pool *pool, Spans *spans, Span span, Span period)
{
    span = (Span){MAX(span.begin_ns, period.begin_ns), MIN(span.end_ns, period.end_ns)};
    if (span.end_ns <= span.begin_ns)
        return;
    Span *last = spans->count ? &spans->at[spans->count - 1] : NULL;
    if (last && span.begin_ns <= last->end_ns)
        last->end_ns = MAX(last->end_ns, span.end_ns);
    else
        column_push(pool, spans, span);
}

Span span_over_ranks(const Job *job, Span span)
{
    g_autoptr(Parcels) all = ranks_share(job, &span, sizeof span);
    for (int rank = 0; rank < all->count; rank++)
        for (Span other; parcel_take(&all->at[rank], &other, sizeof other);)
            span = (Span){MIN(span.begin_ns, other.begin_ns), MAX(span.end_ns, other.end_ns)};
    return span;
}

Span trace_period(const Trace *trace)
{
    Span period = {INT64_MAX, 0};
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        const Thread *thread = &trace->threads[i];
        for (size_t j = 0; j < thread->states.count; j++) {
            const State *state = &thread->states.at[j];
            bool stays_open = state->end_ns < 0 && j + 1 == thread->states.count;
            period.begin_ns = MIN(period.begin_ns, state->begin_ns);
            period.end_ns = MAX(period.end_ns, stays_open ? trace->last_ns : state->end_ns);
        }
    }
    period = span_over_ranks(trace->job, period);
    return period.begin_ns < period.end_ns ? period : (Span){0, trace->last_ns};
}

static int64_t last_nonzero_ns(const Thread *thread)
{
    for (size_t line = thread->lines.count; line-- > 0;) {
        const EventLine *at = &thread->lines.at[line];
        for (size_t i = at->first_event; i < at[1].first_event; i++)
            if (event_value(thread, thread->events.at[i]) != 0)
                return at->time_ns;
    }
    return 0;
}

int64_t thread_end_ns(const Trace *trace, uint32_t thread)
{
    const Thread *records = &trace->threads[thread];
    if (trace->header->cut_count == 0 || !records->has_states)
        return trace->last_ns;
    int64_t end_ns = last_nonzero_ns(records);
    for (size_t i = 0; i < records->states.count; i++)
        end_ns = MAX(end_ns, state_end_ns(records, i, trace->last_ns));
    return end_ns;
}

static inline Span state_span(const Thread *thread, size_t index, Span period)
{
    return (Span){thread->states.at[index].begin_ns, state_end_ns(thread, index, period.end_ns)};
}

Spans spans_of_state(const Trace *trace, uint32_t thread, uint32_t state, Span period)
{
    const Thread *records = &trace->threads[thread];
    Spans spans = {0};
    for (size_t i = 0; i < records->states.count; i++)
        if (records->states.at[i].state == state)
            spans_add(trace->job->pool, &spans, state_span(records, i, period), period);
    return spans;
}

Spans spans_of_regions(const Trace *trace, uint32_t thread, const RegionTypes *types, Span period)
{
    Spans spans = {0};
    g_auto(RegionWalk) walk = {0};
    for (region_walk_start(&walk, types, thread, period.end_ns); region_walk_next(&walk);)
        if (!walk.enters && walk.depth == 0)
            spans_add(trace->job->pool, &spans, (Span){walk.region->begin_ns, walk.time_ns},
                      period);
    return spans;
}

Spans spans_union(Pool *pool, const Spans *a, const Spans *b)
{
    Spans both = {0};
    column_resize(pool, &both, a->count + b->count);
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        bool from_a = j == b->count || (i < a->count && a->at[i].begin_ns <= b->at[j].begin_ns);
        spans_add(pool, &both, from_a ? a->at[i++] : b->at[j++], (Span){INT64_MIN, INT64_MAX});
    }
    return both;
}

Spans spans_without(Pool *pool, const Spans *spans, const Spans *holes)
{
    Spans rest = {0};
    for (size_t i = 0, first = 0; i < spans->count; i++) {
        Span span = spans->at[i];
        while (first < holes->count && holes->at[first].end_ns <= span.begin_ns)
            first++;
        int64_t from_ns = span.begin_ns;
        for (size_t j = first; j < holes->count && holes->at[j].begin_ns < span.end_ns; j++) {
            spans_add(pool, &rest, (Span){from_ns, holes->at[j].begin_ns}, span);
            from_ns = holes->at[j].end_ns;
        }
        spans_add(pool, &rest, (Span){from_ns, span.end_ns}, span);
    }
    return rest;
}

int64_t spans_total_ns(const Spans *spans)
{
    return span_clock_ns(&(SpanClock){spans}, INT64_MAX);
}

int64_t state_time_ns(const Trace *trace, uint32_t thread, uint32_t first, uint32_t last,
                      Span period)
{
    const Thread *records = &trace->threads[thread];
    int64_t total_ns = 0;
    Span left = period; /* states may overlap, and no time counts twice */
    for (size_t i = 0; i < records->states.count; i++) {
        if (records->states.at[i].state < first || records->states.at[i].state > last)
            continue;
        Span span = state_span(records, i, period);
        total_ns += span_overlap_ns(span, left);
        left.begin_ns = MAX(left.begin_ns, span.end_ns);
    }
    return total_ns;
}
