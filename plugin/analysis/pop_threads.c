#include "analysis/pop_threads.h"

#include "analysis/activity.h"
#include "base/ranks.h"
#include "run/event_walk.h"
#include "run/extrae.h"
#include "run/totals.h"

#include <math.h>

void pop_threads_want(Trace *trace)
{
    trace->wants.states = trace->wants.messages = true;
    activity_want(trace);
    for (const int64_t *type = mpi_calls_types; *type; type++)
        trace_want_type(trace, *type);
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

bool pop_find_roi(const Trace *trace, Span *roi)
{
    g_autofree bool *slots = event_slots_new(trace, (int64_t[]){EVENT_TRACING, 0});
    Span all = {INT64_MAX, -1};
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        Span own = thread_roi(&trace->threads[i], slots);
        if (own.begin_ns >= 0)
            all = (Span){MIN(all.begin_ns, own.begin_ns), MAX(all.end_ns, own.end_ns)};
    }
    all = span_over_ranks(trace->job, all);
    all.end_ns = all.end_ns < 0 ? roi->end_ns : all.end_ns;
    if (all.begin_ns < all.end_ns)
        *roi = all;
    return all.begin_ns < all.end_ns;
}

/* What is the same for all threads. */
typedef struct {
    const Trace *trace;
    Span period;
    const RegionTypes *openmp;
    const bool *mpi_slots;
    const Run *run;
} Setting;

/* Also reads the thread's MPI calls, unless `rank` is NULL. */
static PopWork measure_work(const Setting *setting, uint32_t thread, const Spans *running,
                            const Spans *openmp, Rank *rank)
{
    const Trace *trace = setting->trace;
    g_auto(Spans) both = {0};
    if (openmp->count > 0)
        both = spans_union(trace->job->pool, running, openmp);
    const Spans *work = openmp->count > 0 ? &both : running;
    if (rank)
        *rank = mpi_calls_read(trace, thread, setting->mpi_slots, work, setting->period);
    int64_t openmp_ns = spans_total_ns(openmp);
    return (PopWork){spans_total_ns(running), spans_total_ns(work) - openmp_ns, openmp_ns, NAN,
                     NAN};
}

static void measure_thread(const Setting *setting, uint32_t thread, PopThread *result, Rank *ranks)
{
    const Trace *trace = setting->trace;
    Span period = setting->period;
    uint32_t task = trace->header->thread_tasks[thread];
    uint32_t first = trace->header->tasks[task].first_thread;
    Rank *rank = thread == first ? &ranks[task] : NULL;
    g_auto(Spans) running = spans_of_state(trace, thread, STATE_RUNNING, period);
    g_auto(Spans) openmp = spans_of_regions(trace, thread, setting->openmp, period);
    g_auto(Spans) off = spans_of_state(trace, first, STATE_TRACING_DISABLED, period);

    *header_print_thread(trace->header, result->name, thread, '.') = '\0';
    result->has_states =
        trace->threads[thread].has_states && setting->run->threads[thread].kind == THREAD_CPU;
    result->untraced_ns = spans_total_ns(&off);
    result->runtime_ns =
        state_time_ns(trace, thread, STATE_RUNNING, UINT32_MAX, period) -
        state_time_ns(trace, thread, STATE_TRACING_DISABLED, STATE_TRACING_DISABLED, period);
    result->all = result->traced =
        measure_work(setting, thread, &running, &openmp, off.count > 0 ? NULL : rank);
    if (off.count > 0) {
        g_auto(Spans) traced_running = spans_without(trace->job->pool, &running, &off);
        g_auto(Spans) traced_openmp = spans_without(trace->job->pool, &openmp, &off);
        result->traced = measure_work(setting, thread, &traced_running, &traced_openmp, rank);
    }
}

static void count_useful(const Trace *trace, Span period, PopThread *threads)
{
    g_autoptr(Counters) counters = counters_new(run_of(trace), &(RooflineOptions){0}, NULL);
    Selection selection = selection_of_all(counters);
    selection.grouping.rule = GROUP_BY_THREAD;
    selection.scope = (Scope){period.begin_ns, period.end_ns};
    g_auto(RegionSums) sums;
    region_sums_init(&sums, &selection);
    region_sums_add_selection(&sums, &selection);
    ThreadRange own = trace_share(trace, job_rank(trace->job));
    for (uint32_t i = own.first; i < own.end; i++) {
        uint32_t row = intmap_get(&sums.rows, i);
        RegionTotals totals = {.counts.present = counters_all(counters)};
        if (row != INTMAP_ABSENT)
            totals_from_sums(&totals, counters, region_sums_row(&sums, row));
        threads[i].all.instructions = threads[i].traced.instructions =
            counts_amount(counters, &totals.counts, AMOUNT_INSTRUCTIONS);
        threads[i].all.cycles = threads[i].traced.cycles =
            counts_amount(counters, &totals.counts, AMOUNT_CYCLES);
    }
}

void pop_threads_measure(const Trace *trace, Span period, PopThread *threads, Rank *ranks)
{
    g_auto(RegionTypes) openmp = activity_openmp_types(trace);
    g_autofree bool *mpi_slots = event_slots_new(trace, mpi_calls_types);
    Setting setting = {trace, period, &openmp, mpi_slots, run_of(trace)};
    int workers = job_workers_for(trace->job, trace->counts.states);
    int chunk = job_chunk_for(trace->job, trace->header->thread_count);
#pragma omp parallel for schedule(dynamic, chunk) num_threads(workers)
    for (uint32_t i = 0; i < trace->header->thread_count; i++)
        measure_thread(&setting, i, &threads[i], ranks);
    count_useful(trace, period, threads);
}
