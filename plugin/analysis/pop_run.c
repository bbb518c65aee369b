#include "analysis/pop_run.h"

#include "analysis/activity.h"
#include "analysis/pop_ranks.h"
#include "analysis/pop_threads.h"
#include "base/quantity.h"
#include "base/ranks.h"
#include "roofline/roofline.h"

#include <inttypes.h>

/* The replay numbers its links in 32 bits, and a record makes at most four. */
static const uint64_t replay_records_max = UINT32_MAX / 4;

static RooflineOptions without_regions(const RooflineOptions *roofs)
{
    RooflineOptions options = *roofs;
    options.by = BY_NOTHING;
    return options;
}

bool pop_want(Trace *trace, const RooflineOptions *roofs, GError **error)
{
    pop_threads_want(trace);
    trace->wants.split = MAX(trace->wants.split, SPLIT_TASKS);
    trace->wants.all_messages_on_first_rank = true;
    if (!run_want(trace, error))
        return false;
    if (!roofs || !run_declares_flops(trace))
        return true;
    RooflineOptions options = without_regions(roofs);
    return roofline_want(trace, &options, error);
}

static G_GNUC_PRINTF(2, 3) void add_note(PopRun *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(run->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* A rank weighs as much as it has threads, so that the hierarchy holds for ranks of any size. */
static void add_thread(PopRun *run, const PopWork *own, const PopWork *first)
{
    double process_ns = (double)(first->serial_ns + first->openmp_ns);
    run->thread_count++;
    run->has_openmp |= own->openmp_ns > 0;
    run->mean_useful_ns += (double)own->useful_ns;
    run->max_useful_ns = MAX(run->max_useful_ns, (double)own->useful_ns);
    run->mean_process_ns += process_ns;
    run->max_process_ns = MAX(run->max_process_ns, process_ns);
    run->mean_serial_ns += (double)first->serial_ns;
    run->mean_parallel_ns += (double)(own->useful_ns - own->serial_ns);
    run->instructions += own->instructions;
    run->cycles += own->cycles;
}

static void sum_threads(PopRun *run, const Header *header, Span period)
{
    const PopThread *threads = (const PopThread *)run->threads->data;
    int64_t untraced_ns = INT64_MAX;
    for (uint32_t i = 0, last_task = UINT32_MAX; i < header->thread_count; i++) {
        if (!threads[i].has_states)
            continue;
        uint32_t task = header->thread_tasks[i];
        run->rank_count += task != last_task;
        last_task = task;
        add_thread(run, &threads[i].traced, &threads[header->tasks[task].first_thread].traced);
        untraced_ns = MIN(untraced_ns, threads[i].untraced_ns);
    }
    run->mean_useful_ns /= run->thread_count;
    run->mean_process_ns /= run->thread_count;
    run->mean_serial_ns /= run->thread_count;
    run->mean_parallel_ns /= run->thread_count;
    run->elapsed_ns = MAX((double)(period.end_ns - period.begin_ns - untraced_ns),
                          MAX(run->max_useful_ns, run->max_process_ns));
    run->instructions = run->instructions > 0 ? run->instructions : NAN;
    run->cycles = run->cycles > 0 ? run->cycles : NAN;
}

static const char *replay_obstacle(const PopRun *run, const Trace *trace, const Rank *ranks)
{
    uint64_t calls = 0;
    bool has_point_to_point = false;
    for (uint32_t task = 0; task < trace->header->task_count; task++) {
        calls += ranks[task].calls.count;
        has_point_to_point |= ranks[task].has_point_to_point;
    }
    if (run->is_burst_mode)
        return "it was traced in burst mode, which records no messages";
    if (calls == 0)
        return "it has no MPI calls";
    if (has_point_to_point && trace->messages.count == 0 && run->rank_count > 1)
        return "it has point-to-point calls but no messages";
    return calls + trace->messages.count > replay_records_max ? "it has over a billion MPI records"
                                                              : NULL;
}

static void note_count(PopRun *run, uint64_t count, const char *one, const char *many)
{
    if (count > 0)
        add_note(run, "the replay left out %" PRIu64 " %s", count, count > 1 ? many : one);
}

static void find_ideal_time(PopRun *run, const Trace *trace, Rank *ranks, Span period)
{
    const char *obstacle = replay_obstacle(run, trace, ranks);
    if (!obstacle) {
        run->replay = replay_run(trace, ranks, period);
        note_count(run, run->replay.unmatched_messages, "unmatched message", "unmatched messages");
        note_count(run, run->replay.unmatched_collectives, "unmatched collective",
                   "unmatched collectives");
        note_count(run, run->replay.deadlocks, "wait that would never end",
                   "waits that would never end");
        if ((double)run->replay.elapsed_ns > run->elapsed_ns)
            obstacle = "the replay took longer than the real run, in which some rank went on "
                       "where the replay makes it wait";
        if ((double)run->replay.elapsed_ns < run->max_useful_ns)
            obstacle = "some thread works longer than the first threads, which are replayed";
    }
    run->ideal_ns = obstacle ? NAN : (double)run->replay.elapsed_ns;
    if (obstacle && run->rank_count > 1)
        add_note(run, "no serialisation or transfer efficiency: %s", obstacle);
}

static bool place_on_roofline(PopRun *run, const Trace *trace, Span period,
                              const RooflineOptions *roofs, GError **error)
{
    RooflineOptions options = without_regions(roofs);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Roofline) roofline = roofline_prepare(trace, &options, NULL, &cause);
    if (roofline) {
        roofline->selection->scope.begin_ns = period.begin_ns;
        roofline->selection->scope.end_ns = period.end_ns;
        g_auto(RegionSums) sums;
        region_sums_init(&sums, roofline->selection);
        region_sums_add_selection(&sums, roofline->selection);
        if (roofline_finish(roofline, &options, &sums, &cause)) {
            run->gflops = roofline->total.verdict.at[METRIC_GFLOPS];
            run->distance = roofline->total.verdict.at[METRIC_DISTANCE];
            if (!roofline->roofs)
                add_note(run, "for the roof distance, " ROOFLINE_NO_ROOFS_ADVICE);
        }
    }
    if (cause && cause->code == ERROR_USAGE)
        return fail_usage(error, "%s", cause->message);
    if (cause)
        add_note(run, "no GFLOP/s: %s", cause->message);
    return true;
}

static Span choose_period(PopRun *run, const Trace *trace, bool only_roi)
{
    Span period = trace_period(trace);
    if (only_roi && pop_find_roi(trace, &period)) {
        g_autofree char *begin = quantity_time_text((double)period.begin_ns);
        g_autofree char *end = quantity_time_text((double)period.end_ns);
        add_note(run, "the region of interest is from %s to %s", begin, end);
    } else if (only_roi) {
        add_note(run, "it marks no region of interest (with Extrae_restart and "
                      "Extrae_shutdown), so all of it was taken");
    }
    return period;
}

static void measure_period(PopRun *run, const Trace *trace, Span period)
{
    const Header *header = trace->header;
    g_autofree Rank *ranks = g_new0(Rank, header->task_count);
    g_array_set_size(run->threads, header->thread_count);
    pop_threads_measure(trace, period, (PopThread *)run->threads->data, ranks);
    if (trace->job->ranks)
        pop_gather(trace, (PopThread *)run->threads->data, ranks);
    run->is_burst_mode = activity_is_burst_mode(trace);
    sum_threads(run, header, period);
    if (run->thread_count < header->thread_count)
        add_note(run, "%u of its %u threads have no states, and were left out",
                 header->thread_count - run->thread_count, header->thread_count);

    /* The replay cannot be split, and only the first rank writes the result. */
    if (job_rank(trace->job) == 0)
        find_ideal_time(run, trace, ranks, period);
    for (uint32_t task = 0; task < header->task_count; task++)
        column_clear(&ranks[task].calls);
}

PopRun *pop_run_new(const Trace *trace, bool only_roi, const RooflineOptions *roofs, GError **error)
{
    g_autoptr(PopRun) run = g_new(PopRun, 1);
    *run = (PopRun){g_strdup(trace->path), g_array_new(FALSE, TRUE, sizeof(PopThread)),
                    g_ptr_array_new_with_free_func(g_free), .gflops = NAN, .distance = NAN};
    Span period = choose_period(run, trace, only_roi);
    measure_period(run, trace, period);
    if (run->max_useful_ns == 0) {
        fail(error, "%s has no time in state 1 (Running), on which the POP metrics rest",
             trace->path);
        return NULL;
    }
    bool has_flops = roofs && run_declares_flops(trace);
    if (has_flops && !place_on_roofline(run, trace, period, roofs, error))
        return NULL;
    if (roofs && roofs->roofs && !has_flops)
        add_note(run, "it has no FP counters, so --roofs was not used");
    return pool_check(trace->job->pool, error) ? g_steal_pointer(&run) : NULL;
}

void pop_run_free(PopRun *run)
{
    g_ptr_array_unref(run->notes);
    g_array_unref(run->threads);
    g_free(run->path);
    g_free(run);
}
