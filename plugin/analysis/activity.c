#include "analysis/activity.h"

#include "base/ranks.h"
#include "run/extrae.h"

enum {
    EVENT_OPENMP_BARRIER = 60000005,
    TRACING_MODE_BURSTS = 2,
};

static const int64_t openmp_types[] = {EVENT_OPENMP_PARALLEL,          EVENT_OPENMP_BARRIER,
                                       EVENT_OPENMP_FUNCTION,          EVENT_OPENMP_TASK_FUNCTION,
                                       EVENT_NEW_OPENMP_PARALLEL,      EVENT_NEW_OPENMP_FUNCTION,
                                       EVENT_NEW_OPENMP_TASK_FUNCTION, 0};
static const int64_t io_types[] = {EVENT_IO, EVENT_MPI_IO, 0};
static const int64_t flush_types[] = {EVENT_FLUSH, 0};
static const int64_t tracing_types[] = {EVENT_TRACING, 0};
static const int64_t mode_types[] = {EVENT_TRACING_MODE, 0};

typedef struct {
    RegionTypes openmp, io, flush;
    const bool *tracing;
} Types;

void activity_want(Trace *trace)
{
    const int64_t *lists[] = {openmp_types, io_types, flush_types, tracing_types, mode_types};
    trace->wants.running_states = true;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const int64_t *type = lists[i]; *type; type++)
            trace_want_type(trace, *type);
}

RegionTypes activity_openmp_types(const Trace *trace)
{
    return region_types_of(trace, openmp_types, NESTING_STACKS);
}

bool activity_is_burst_mode(const Trace *trace)
{
    /* Extrae switches all ranks together. */
    g_autofree bool *slots = event_slots_new(trace, mode_types);
    uint64_t found = 0;
    for (EventWalk at = {&trace->threads[0], slots}; !found && event_walk_next(&at);)
        found = at.value == TRACING_MODE_BURSTS;
    ranks_sum(trace->job, &found, 1);
    return found;
}

static int64_t untraced_ns(const Thread *thread, const bool *slots, Span period)
{
    int64_t sum_ns = 0, off_since_ns = INT64_MAX;
    for (EventWalk at = {thread, slots}; event_walk_next(&at);) {
        sum_ns += at.value ? span_overlap_ns((Span){off_since_ns, at.time_ns}, period) : 0;
        off_since_ns = at.value ? INT64_MAX : MIN(off_since_ns, at.time_ns);
    }
    return sum_ns + span_overlap_ns((Span){off_since_ns, INT64_MAX}, period);
}

/* The time in the regions in which the thread was not Running. */
static int64_t waiting_ns(const Trace *trace, uint32_t thread, const RegionTypes *types,
                          const Spans *running, Span period)
{
    g_auto(Spans) inside = spans_of_regions(trace, thread, types, period);
    g_auto(Spans) waiting = spans_without(trace->job->pool, &inside, running);
    return spans_total_ns(&waiting);
}

static Activity measure_thread(const Trace *trace, uint32_t thread, const Types *types, Span period)
{
    g_auto(Spans) running = spans_of_state(trace, thread, STATE_RUNNING, period);
    g_auto(Spans) openmp = spans_of_regions(trace, thread, &types->openmp, period);
    Activity activity = {spans_total_ns(&running),
                         .openmp_ns = spans_total_ns(&openmp),
                         waiting_ns(trace, thread, &types->io, &running, period),
                         waiting_ns(trace, thread, &types->flush, &running, period),
                         untraced_ns(&trace->threads[thread], types->tracing, period),
                         trace->threads[thread].has_states};
    g_auto(Spans) serial =
        openmp.count ? spans_without(trace->job->pool, &running, &openmp) : (Spans){0};
    activity.serial_ns = openmp.count ? spans_total_ns(&serial) : activity.useful_ns;
    return activity;
}

Activity *activity_measure(const Trace *trace, Span period)
{
    const Job *job = trace->job;
    g_autofree bool *tracing = event_slots_new(trace, tracing_types);
    g_auto(RegionTypes) openmp = activity_openmp_types(trace);
    g_auto(RegionTypes) io = region_types_of(trace, io_types, NESTING_REPLACES);
    g_auto(RegionTypes) flush = region_types_of(trace, flush_types, NESTING_REPLACES);
    Types types = {openmp, io, flush, tracing};
    uint32_t count = trace->header->thread_count;
    ThreadRange own = trace_share(trace, job_rank(job));
    Activity *threads = pool_array0(job->pool, Activity, count);
#pragma omp parallel for schedule(dynamic, job_chunk_for(job, count))                              \
    num_threads(job_workers_for(job, trace->counts.states))
    for (uint32_t i = own.first; i < own.end; i++)
        threads[i] = measure_thread(trace, i, &types, period);
    ranks_merge(job, threads, count * sizeof *threads);
    return threads;
}
