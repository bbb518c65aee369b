#include "run/range.h"

#include "run/extrae.h"

RunRange run_range(const Run *run, const Scope *scope, bool takes_all)
{
    const Trace *trace = run->trace;
    bool is_cut = trace->header->cut_count > 0;
    Span whole = span_within(takes_all || is_cut ? trace_period(trace) : (Span){0, trace->last_ns},
                             (Span){scope->begin_ns, scope->end_ns});
    whole.end_ns = MAX(whole.begin_ns, whole.end_ns);

    /* The ranks that are early wait for the last, so the run lasts until that one shuts down. */
    Span started = {0, 0}, traced = {INT64_MAX, 0};
    int64_t first_running_ns = is_cut ? 0 : INT64_MAX;
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        const RunThread *first = &run->threads[run_first_thread(run, i)];
        if (!scope_has_thread(scope, i) || run->threads[i].kind != THREAD_CPU)
            continue;
        first_running_ns = MIN(first_running_ns, run->threads[i].first_running_ns);
        started = (Span){MAX(started.begin_ns, first->started_ns),
                         MAX(started.end_ns, first->finished_ns)};
        traced = (Span){MIN(traced.begin_ns, first->traced_from_ns),
                        MAX(traced.end_ns, first->traced_until_ns)};
    }
    started.begin_ns = MAX(started.begin_ns, first_running_ns);
    started = span_within(started, whole);
    Span judged = span_within(traced, started);
    if (takes_all || span_length_ns(judged) == 0)
        return (RunRange){whole, whole};
    return (RunRange){whole,
                      judged,
                      started.begin_ns - whole.begin_ns,
                      whole.end_ns - started.end_ns,
                      span_length_ns(started) - span_length_ns(judged),
                      true};
}

void scope_want_roi(Trace *trace)
{
    trace_want_type(trace, EVENT_TRACING);
}

/* A thread that does not stop in the end, or does not start, has -1 there. */
static Span thread_roi(const Thread *thread, const bool *slots)
{
    Span roi = {-1, -1};
    size_t seen = 0, start = 0;
    for (EventWalk at = {thread, slots}; event_walk_next(&at);) {
        bool is_on = at.value != 0;
        seen++;
        /* A start that is the very first event counts only if no restart follows. */
        if (is_on && start <= 1) {
            roi.begin_ns = at.time_ns;
            start = seen;
        }
        roi.end_ns = is_on ? -1 : at.time_ns;
    }
    return roi;
}

bool scope_narrow_to_roi(Scope *scope, const Trace *trace)
{
    g_autofree bool *slots = event_slots_new(trace, (int64_t[]){EVENT_TRACING, 0});
    Span all = {INT64_MAX, -1};
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        Span own = thread_roi(&trace->threads[i], slots);
        if (own.begin_ns >= 0)
            all = (Span){MIN(all.begin_ns, own.begin_ns), MAX(all.end_ns, own.end_ns)};
    }
    all = span_over_ranks(trace->job, all);
    all.end_ns = all.end_ns < 0 ? INT64_MAX : all.end_ns;
    if (all.begin_ns >= all.end_ns)
        return false;
    scope->begin_ns = MAX(scope->begin_ns, all.begin_ns);
    scope->end_ns = MIN(scope->end_ns, all.end_ns);
    return true;
}
