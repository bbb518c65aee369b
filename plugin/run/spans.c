#include "run/spans.h"

#include "base/ranks.h"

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
    int64_t begin_ns = INT64_MAX, end_ns = 0;
#pragma omp parallel for reduction(min                                                             \
                                   : begin_ns) reduction(max                                       \
                                                         : end_ns)                                 \
    num_threads(job_workers_for(trace->job, trace->counts.states))
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        const Thread *thread = &trace->threads[i];
        for (size_t j = 0; j < thread->states.count; j++) {
            const State *state = &thread->states.at[j];
            pool_trim_at_step(trace->job->pool, j);
            bool stays_open = state->end_ns < 0 && j + 1 == thread->states.count;
            begin_ns = MIN(begin_ns, state->begin_ns);
            end_ns = MAX(end_ns, stays_open ? trace->last_ns : state->end_ns);
        }
    }
    Span period = span_over_ranks(trace->job, (Span){begin_ns, end_ns});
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

void spans_include(Pool *pool, Spans *spans, const Spans *more)
{
    if (more->count == 0)
        return;
    g_auto(Spans) before = *spans;
    *spans = spans_union(pool, &before, more);
}

void spans_exclude(Pool *pool, Spans *spans, const Spans *holes)
{
    if (holes->count == 0)
        return;
    g_auto(Spans) before = *spans;
    *spans = spans_without(pool, &before, holes);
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
