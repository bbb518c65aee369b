#include "analysis/pop_run.h"

#include "analysis/pop_places.h"
#include "base/ranks.h"
#include "roofline/limits.h"
#include "roofline/roofline.h"
#include "run/clocks.h"
#include "run/devices.h"

#include <inttypes.h>

enum {
    PERIOD_THREADS_MAX = 50000, /* a larger run is not cut into periods, to spare memory */
};

/* The replay numbers its links in 32 bits, and a record makes at most four. */
static const uint64_t replay_records_max = UINT32_MAX / 4;
/* So much of the communication time may be in calls without messages, or outside MPI. */
static const double without_messages_share_max = 0.1, outside_mpi_share_max = 0.5;
/* A smaller share of the run raises no doubt. */
static const double doubt_share_min = 0.01;

static RooflineOptions without_regions(const PopOptions *options)
{
    RooflineOptions plain = options->chosen;
    plain.by = BY_NOTHING;
    return plain;
}

bool pop_want(Trace *trace, const PopOptions *options, GError **error)
{
    pop_threads_want(trace);
    if (options->only_roi)
        scope_want_roi(trace);
    if (!selection_want(trace, &options->chosen, error))
        return false;
    RooflineOptions plain = without_regions(options);
    return !options->with_roofs || !run_declares_flops(trace) ||
           roofline_want(trace, &plain, error);
}

static G_GNUC_PRINTF(2, 3) void add_note(PopRun *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(run->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static const char *replay_obstacle(const PopWalk *walk)
{
    const Run *source = walk->activities.run;
    const Header *header = source->trace->header;
    uint64_t calls = 0;
    for (uint32_t task = 0; task < header->task_count; task++) {
        uint32_t first = header->tasks[task].first_thread;
        calls += walk->ranks[task].calls.count;
        if (source->threads[first].kind == THREAD_CPU &&
            !scope_has_thread(&walk->selection->scope, first))
            return "--threads leaves out some rank's first thread";
    }
    if (source->is_burst_mode)
        return "it was traced in burst mode, which records no messages";
    if (calls == 0)
        return "it has no MPI calls";
    return calls + source->trace->messages.count > replay_records_max
               ? "it has over a billion MPI records"
               : NULL;
}

/* The least that any rank spends in neither N, I/O nor MPI. */
static double least_waiting_outside_mpi_ns(const PopRun *run, const PopWalk *walk)
{
    const Header *header = walk->selection->trace->header;
    int64_t least_ns = INT64_MAX;
    for (uint32_t task = 0; task < header->task_count; task++) {
        const PopThread *first = &run->threads[header->tasks[task].first_thread];
        const Activity *own = &first->activity;
        if (first->is_judged)
            least_ns = MIN(least_ns, first->outside_mpi_ns - own->serial_ns - own->openmp_ns -
                                         own->io_ns[IO_POSIX] - own->io_ns[IO_FLUSH]);
    }
    return (double)least_ns;
}

/* Why the replay's time cannot be believed, as a new string; or NULL. */
static char *replay_doubt(const PopRun *run, const PopWalk *walk)
{
    const MatchCounts *counts = &run->replay.counts;
    const Loads *loads = &run->loads;
    bool has_point_to_point = false;
    for (uint32_t task = 0; task < walk->selection->trace->header->task_count; task++)
        has_point_to_point |= walk->ranks[task].has_point_to_point;
    double work_ns = run->replays_outside_mpi ? run->outside_mpi.most_ns : loads->busy.most_ns;
    if (loads->rank_count > 1 && has_point_to_point && counts->messages == 0)
        return g_strdup("it has point-to-point calls but no messages");
    double waiting_ns = loads->elapsed_ns - work_ns, least_ns = doubt_share_min * loads->elapsed_ns;
    if (!run->replays_outside_mpi &&
        least_waiting_outside_mpi_ns(run, walk) > MAX(outside_mpi_share_max * waiting_ns, least_ns))
        return g_strdup("the ranks wait mostly outside MPI calls");
    if (loads->rank_count > 1 && (double)counts->without_messages_ns >
                                     MAX(without_messages_share_max * waiting_ns, least_ns))
        return g_strdup_printf(
            "%" PRIu64 " %s no message in the trace", counts->calls_without_messages,
            counts->calls_without_messages > 1 ? "sends or receives have" : "send or receive has");
    if ((double)run->replay.elapsed_ns > loads->elapsed_ns)
        return g_strdup("the replay took longer than the real run, in which some rank went on "
                        "where the replay makes it wait");
    return (double)run->replay.elapsed_ns < MAX(work_ns, loads->useful.most_ns)
               ? g_strdup("some thread works longer than the first threads, which are replayed")
               : NULL;
}

static void note_count(PopRun *run, uint64_t count, const char *one, const char *many)
{
    if (count > 0)
        add_note(run, "the replay left out %" PRIu64 " %s", count, count > 1 ? many : one);
}

static void find_ideal_time(PopRun *run, const PopWalk *walk)
{
    g_autofree char *obstacle = g_strdup(replay_obstacle(walk));
    if (!obstacle) {
        run->replay = replay_run(walk->selection->trace, walk->ranks, run->range.judged);
        note_count(run, run->replay.counts.unmatched_messages, "unmatched message",
                   "unmatched messages");
        note_count(run, run->replay.counts.unmatched_collectives, "unmatched collective",
                   "unmatched collectives");
        note_count(run, run->replay.deadlocks, "wait that would never end",
                   "waits that would never end");
        obstacle = replay_doubt(run, walk);
    }
    run->ideal_ns = obstacle ? NAN : (double)run->replay.elapsed_ns;
    if (obstacle && run->loads.rank_count > 1 && (run->has_mpi || run->is_burst_mode))
        add_note(run, "no serialisation or transfer efficiency: %s", obstacle);
}

static void sum_threads(PopRun *run, const PopWalk *walk)
{
    const Run *source = walk->activities.run;
    run->loads = loads_of_range(&walk->activities);
    for (uint32_t i = 0; i < run->period_count; i++)
        run->periods[i] = loads_of_period(&walk->activities, i);
    uint32_t unknown = 0;
    bool has_firsts = true;
    for (uint32_t i = 0; i < run->thread_count; i++) {
        const PopThread *first = &run->threads[run_first_thread(source, i)];
        unknown += selection_has_thread(walk->selection, i) && !run->threads[i].is_judged;
        if (!run->threads[i].is_judged)
            continue;
        has_firsts &= first->is_judged;
        spread_add(&run->outside_mpi, run_first_thread(source, i), (double)first->outside_mpi_ns);
    }
    /* Burst mode has no calls to tell the time in MPI by. */
    if (!has_firsts || source->is_burst_mode)
        run->outside_mpi.sum_ns = run->outside_mpi.most_ns = NAN;
    double on_cpu_share = 1 - run->loads.off_cpu_ns / run->loads.useful.sum_ns;
    run->on_cpu_share =
        on_cpu_share < 1 - doubt_share_min
            ? on_cpu_share
            : limits_on_cpu_share(run->counts.cycles / run->counts.counted_ns, source->busy_ghz);
    if (unknown > 0)
        add_note(run, "%u of its %u threads %s no states, and %s left out", unknown,
                 source->thread_counts[THREAD_CPU], unknown > 1 ? "have" : "has",
                 unknown > 1 ? "were" : "was");
}

static void note_faults(PopRun *run, const Run *source)
{
    g_autofree char *clocks = clocks_describe(clocks_check(source->trace));
    if (clocks)
        add_note(run, "%s", clocks);
    for (unsigned i = 0; i < source->counter_types->len; i++) {
        const CounterType *type = run_counter_type(source, i);
        if (type->is_garbage && type->rule &&
            (type->rule->terms[TERM_BY_AMOUNT + AMOUNT_INSTRUCTIONS] > 0 ||
             type->rule->terms[TERM_BY_AMOUNT + AMOUNT_CYCLES] > 0))
            add_note(run, "%s is left out, for counts that no core could reach", type->name);
    }
    if (source->is_burst_mode && !run->is_lower_bound)
        add_note(run, "in burst mode, the useful time between long bursts comes from Extrae's "
                      "sums; counters and regions cover only the long bursts");
}

/* `by_region` must be of all the counters that the model uses. */
static bool place_on_roofline(PopRun *run, const Trace *trace, const RegionSums *by_region,
                              const PopOptions *options, GError **error)
{
    RooflineOptions plain = without_regions(options);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Roofline) roofline = roofline_prepare(trace, &plain, NULL, &cause);
    if (roofline) {
        /* The roofs are chosen by the whole trace, which takes another walk if the sums lack some.
         */
        if (roofline->machine) {
            roofline->selection->scope.begin_ns = run->range.judged.begin_ns;
            roofline->selection->scope.end_ns = run->range.judged.end_ns;
        }
        g_auto(RegionSums) sums;
        region_sums_init(&sums, roofline->selection);
        g_autofree Exact *total = region_sums_total(by_region);
        memcpy(region_sums_row_of(&sums, 0), total, sums.row_length * sizeof *total);
        sums.most_threads = by_region->most_threads;
        if (roofline_finish(roofline, &plain, &sums, &cause)) {
            run->gflops = roofline->total.verdict.at[METRIC_GFLOPS];
            run->distance = roofline->total.verdict.at[METRIC_DISTANCE];
            run->flops_share =
                MIN(roofline->total.flops_ns / (run->loads.useful.sum_ns - run->loads.idle_ns), 1);
            if (!roofline->roofs)
                add_note(run, "for the distance to the roof, pass --roofs");
        }
    }
    if (cause && cause->code == ERROR_USAGE)
        return fail_usage(error, "%s", cause->message);
    if (cause)
        add_note(run, "no GFLOP/s: %s", cause->message);
    return true;
}

/* By default OpenMP's functions come first, since its threads wait for each other in those. */
static Selection *select_regions(const Counters *counters, const PopOptions *options,
                                 GError **error)
{
    RooflineOptions chosen = options_of_kinds(&options->chosen, OPTIONS_SCOPE | OPTIONS_BY);
    RooflineOptions openmp = chosen;
    openmp.by = "openmp";
    Selection *selection = chosen.by ? NULL : selection_new(counters, &openmp, NULL, NULL);
    selection = selection ? selection : selection_new(counters, &chosen, NULL, error);
    if (selection && (selection->all_states || selection->thread_kind != THREAD_CPU)) {
        fail_usage(error,
                   "pop judges the regions in which CPU threads compute; for --by %s, use "
                   "'prvroof profile'",
                   chosen.by);
        g_clear_pointer(&selection, selection_free);
    }
    return selection;
}

static void measure_range(PopRun *run, PopWalk *walk, const Selection *selection)
{
    const Run *source = selection->counters->run;
    pop_walk_threads(walk, run, selection);
    sum_threads(run, walk);
    pool_auto DeviceTime *devices = devices_measure(source, &selection->scope, run->range.judged);
    for (uint32_t i = 0; i < source->device_count; i++) {
        if (!devices[i].is_chosen)
            continue;
        spread_add(&run->devices, i, (double)devices[i].computing_ns);
        run->most_device_active_ns = MAX(run->most_device_active_ns, (double)devices[i].active_ns);
    }
    note_faults(run, source);
    pop_find_places(run, walk);
    /* The replay cannot be split, and only the first rank writes the result. */
    if (job_rank(source->trace->job) == 0)
        find_ideal_time(run, walk);
}

PopRun *pop_run_new(const Trace *trace, const PopOptions *options, GError **error)
{
    const Run *source = run_of(trace);
    bool has_flops = options->with_roofs && run_declares_flops(trace);
    g_autoptr(Counters) counters =
        (has_flops ? counters_new : counters_new_for_ipc)(source, &options->chosen, error);
    g_autoptr(Selection) selection = counters ? select_regions(counters, options, error) : NULL;
    if (!selection)
        return NULL;
    g_autoptr(PopRun) run = g_new(PopRun, 1);
    *run = (PopRun){
        g_strdup(trace->path),
        g_ptr_array_new_with_free_func(g_free),
        .has_mpi = run_has_mpi(source),
        .is_burst_mode = source->is_burst_mode,
        .is_lower_bound = thread_time_is_lower_bound(source),
        .period_count = trace->header->thread_count <= PERIOD_THREADS_MAX ? POP_PERIODS_MAX : 0,
        .replays_outside_mpi =
            options->model ? (options->model & (POP_BSC | POP_GPU)) != 0 : source->device_count > 0,
        .gflops = NAN,
        .distance = NAN,
        .flops_share = NAN};
    if (options->only_roi && !scope_narrow_to_roi(&selection->scope, trace))
        add_note(run, "it marks no region of interest (with Extrae_restart and Extrae_shutdown), "
                      "so --roi changed nothing");
    run->range = run_range(source, &selection->scope, options->whole_run);
    g_auto(PopWalk) walk;
    measure_range(run, &walk, selection);
    if (run->loads.useful.most_ns == 0) {
        fail(error, "%s has no time in state 1 (Running)%s, on which the POP metrics rest",
             trace->path, scope_is_narrowed(&selection->scope) ? " in the chosen part" : "");
        return NULL;
    }
    if (has_flops && !place_on_roofline(run, trace, &walk.sums, options, error))
        return NULL;
    if (options->with_roofs && options->chosen.roofs && !has_flops)
        add_note(run, "it has no FP counters, so --roofs was not used");
    return pool_check(trace->job->pool, error) ? g_steal_pointer(&run) : NULL;
}

void pop_run_free(PopRun *run)
{
    for (size_t i = 0; i < run->regions.count; i++)
        g_free(run->regions.at[i].name);
    for (Loss loss = 0; loss < LOSS_COUNT; loss++)
        g_clear_pointer(&run->places[loss].imbalance.threads, g_array_unref);
    column_clear(&run->regions);
    pool_release(run->threads);
    g_ptr_array_unref(run->notes);
    g_free(run->region_title);
    g_free(run->path);
    g_free(run);
}
