#include "analysis/pop_threads.h"

#include "analysis/pop_ranks.h"
#include "base/ranks.h"
#include "run/devices.h"
#include "run/extrae.h"
#include "run/loops.h"
#include "run/totals.h"

/* What is the same for all threads. */
typedef struct {
    PopWalk *walk;
    PopRun *run;
    const bool *mpi_slots;
} Setting;

void pop_threads_want(Trace *trace)
{
    trace->wants.states = trace->wants.messages = trace->wants.all_messages_on_first_rank = true;
    trace->wants.split = MAX(trace->wants.split, SPLIT_TASKS);
    thread_time_want(trace);
    devices_want(trace);
    for (const int64_t *type = mpi_calls_types; *type; type++)
        trace_want_type(trace, *type);
}

PopCounts pop_counts_of(const Counters *counters, const Exact *row)
{
    RegionTotals totals;
    totals_from_sums(&totals, counters, row);
    return (PopCounts){totals.time_ns, totals.counted_ns,
                       counts_amount(counters, &totals.counts, AMOUNT_INSTRUCTIONS),
                       counts_amount(counters, &totals.counts, AMOUNT_CYCLES)};
}

static void read_calls(const Setting *setting, uint32_t thread, const ThreadTime *time, Span period)
{
    const Trace *trace = setting->walk->selection->trace;
    RankCalls *rank = &setting->walk->ranks[trace->header->thread_tasks[thread]];
    g_auto(Spans) busy = {0};
    if (time->openmp.count > 0)
        busy = spans_union(trace->job->pool, &time->useful, &time->openmp);
    *rank = mpi_calls_read(trace, thread, setting->mpi_slots, busy.count ? &busy : &time->useful);
    g_auto(Spans) traced = spans_without(trace->job->pool, &(Spans){&period, 1}, &time->untraced);
    setting->run->threads[thread].outside_mpi_ns =
        mpi_calls_time_outside_ns(rank, &traced, setting->run->replays_outside_mpi);
}

static void add_time_inside(PopCells *cells, const RegionSums *sums, const Selection *selection,
                            uint32_t thread, const Spans *untraced)
{
    SpanClock off = {untraced};
    g_auto(RegionWalk) walk = {0};
    region_walk_start(&walk, &selection->grouping.region_types, thread, INT64_MAX);
    for (int64_t now_ns = selection->scope.begin_ns; now_ns < selection->scope.end_ns;) {
        int64_t until_ns = selection->scope.end_ns, off_ns = span_clock_ns(&off, now_ns);
        uint32_t row = intmap_get(&sums->rows, region_walk_innermost(&walk, now_ns, &until_ns));
        off_ns = span_clock_ns(&off, until_ns) - off_ns;
        if (row != INTMAP_ABSENT)
            cells->at[row].inside_ns += (double)(until_ns - now_ns - off_ns);
        now_ns = until_ns;
    }
}

static void count_regions(const Setting *setting, uint32_t thread, const ThreadTime *time,
                          Span period)
{
    Selection selection = *setting->walk->selection;
    selection.scope = (Scope){period.begin_ns, period.end_ns};
    g_auto(RegionSums) sums;
    region_sums_init(&sums, &selection);
    if (selection.grouping.has_own_counts)
        loops_add_thread(&sums, &selection, thread);
    else
        region_sums_add_thread(&sums, &selection, thread);
    region_sums_merge(&setting->walk->sums, &sums);
    if (selection.grouping.has_own_counts)
        region_sums_finish_loops(&sums);
    if (sums.regions.count == 0)
        return;
    g_autofree Exact *total = region_sums_total(&sums);
    setting->run->threads[thread].counts = pop_counts_of(selection.counters, total);
    PopCells *cells = &setting->walk->cells[thread];
    column_resize(sums.pool, cells, sums.regions.count);
    for (size_t row = 0; row < sums.regions.count; row++)
        column_push(sums.pool, cells,
                    (PopCell){sums.regions.at[row],
                              pop_counts_of(selection.counters, region_sums_row(&sums, row))});
    if (selection.grouping.rule == GROUP_BY_NESTING)
        add_time_inside(cells, &sums, &selection, thread, &time->untraced);
}

static void visit_thread(uint32_t thread, const ThreadTime *time, void *data)
{
    const Setting *setting = data;
    const Run *run = setting->walk->selection->counters->run;
    const Trace *trace = run->trace;
    Span period = run_range_of_thread(run, &setting->run->range, thread);
    PopThread *result = &setting->run->threads[thread];
    if (run_first_thread(run, thread) == thread)
        read_calls(setting, thread, time, period);
    count_regions(setting, thread, time, period);
    result->runtime_ns =
        state_time_ns(trace, thread, STATE_RUNNING, UINT32_MAX, period) -
        state_time_ns(trace, thread, STATE_TRACING_DISABLED, STATE_TRACING_DISABLED, period);
}

static void complete_threads(PopRun *run, const Activities *activities)
{
    const Header *header = activities->run->trace->header;
    for (uint32_t i = 0; i < header->thread_count; i++) {
        PopThread *thread = &run->threads[i];
        uint32_t task = header->thread_tasks[i];
        *header_print_thread(header, thread->name, i, '.') = '\0';
        thread->rank = task - header->applications[header->tasks[task].application].first_task;
        thread->is_judged = activities->threads[i].is_judged;
        thread->activity = activities->threads[i].total;
        /* Without bursts it has 0 of each count that the run has, and NaN of the others. */
        if (thread->counts.time_ns == 0)
            thread->counts =
                (PopCounts){0, 0, 0 * run->counts.instructions, 0 * run->counts.cycles};
    }
}

void pop_walk_threads(PopWalk *walk, PopRun *run, const Selection *selection)
{
    const Trace *trace = selection->trace;
    Pool *pool = trace->job->pool;
    run->thread_count = trace->header->thread_count;
    run->threads = pool_array0(pool, PopThread, run->thread_count);
    *walk = (PopWalk){selection, .cells = pool_array0(pool, PopCells, run->thread_count),
                      pool_array0(pool, RankCalls, trace->header->task_count)};
    region_sums_init(&walk->sums, selection);
    g_autofree bool *mpi_slots = event_slots_new(trace, mpi_calls_types);
    walk->activities =
        activities_measure(selection->counters->run, &selection->scope, &run->range,
                           run->period_count, visit_thread, &(Setting){walk, run, mpi_slots});
    if (trace->job->ranks)
        pop_gather(walk, run->threads);
    if (selection->grouping.has_own_counts)
        region_sums_finish_loops(&walk->sums);
    g_autofree Exact *total = region_sums_total(&walk->sums);
    run->counts = pop_counts_of(selection->counters, total);
    complete_threads(run, &walk->activities);
}

void pop_walk_clear(PopWalk *walk)
{
    const Header *header = walk->selection->trace->header;
    for (uint32_t i = 0; i < header->thread_count; i++)
        column_clear(&walk->cells[i]);
    for (uint32_t i = 0; i < header->task_count; i++)
        column_clear(&walk->ranks[i].calls);
    pool_release(walk->cells);
    pool_release(walk->ranks);
    region_sums_clear(&walk->sums);
    activities_clear(&walk->activities);
}
