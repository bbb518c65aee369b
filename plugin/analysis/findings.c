#include "analysis/findings.h"

#include "analysis/activity.h"
#include "run/extrae.h"

#include <inttypes.h>

/* A smaller share of the run is not worth anybody's attention. */
#define LEAST_SHARE 0.05
/* A region is the place of an imbalance if it has this much of the busiest thread's excess. */
#define PLACE_SHARE 0.3
/* So much work from before the judged period may blend into the regions. */
#define OUTSIDE_SHARE_MAX 0.02

/*
 * The waiting of the judged threads, as in POP's additive model. A unit is a rank with OpenMP,
 * which is busy in its serial part and its parallel regions, or else a single thread.
 */
typedef struct {
    uint32_t unit_count, openmp_units;
    double busy_ns, untraced_ns; /* summed over threads; and the least of any unit */
    double most_with_io_ns;
    Finding serial, openmp, imbalance, io;
} Waiting;

bool findings_want(Trace *trace, GError **error)
{
    activity_want(trace);
    return grouping_want(trace, NULL, error);
}

const char *finding_key(const Finding *finding)
{
    static const char *const keys[] = {NULL, "serial",  "imbalance", "imbalance", "communication",
                                       "io", "variance"};
    return finding->kind == FINDING_CAUSE
               ? metric_get(METRIC_CAUSE)->codes[finding->computation.cause].key
               : keys[finding->kind];
}

static const Roofline *judged_roofline(const Findings *findings)
{
    return findings->narrowed ? findings->narrowed : findings->roofline;
}

static const Roofline *judged_breakdown(const Findings *findings)
{
    return findings->narrowed ? findings->narrowed_breakdown : findings->breakdown;
}

static void offer(Findings *findings, Finding finding)
{
    if (!(finding.time_ns >= LEAST_SHARE * findings->run_ns && finding.time_ns > 0))
        return;
    size_t place = 0;
    while (place < findings->count && findings->at[place].time_ns >= finding.time_ns)
        place++;
    if (place == FINDINGS_MAX)
        return;
    findings->count = MIN(findings->count + 1, FINDINGS_MAX);
    memmove(&findings->at[place + 1], &findings->at[place],
            (findings->count - 1 - place) * sizeof finding);
    findings->at[place] = finding;
}

static bool is_judged(const Findings *findings, const Activity *threads, uint32_t thread)
{
    return threads[thread].has_states &&
           selection_has_thread(findings->roofline->selection, thread);
}

static void note_load(Finding *finding, uint32_t thread, double load_ns, bool is_first)
{
    typeof(finding->imbalance) *loads = &finding->imbalance;
    if (is_first || load_ns > loads->most_ns) {
        loads->busiest = thread;
        loads->most_ns = load_ns;
    }
    if (is_first || load_ns < loads->least_ns) {
        loads->idlest = thread;
        loads->least_ns = load_ns;
    }
}

static void add_unit(Waiting *waiting, const Activity *own, uint32_t thread, double busy_ns,
                     uint32_t size)
{
    note_load(&waiting->imbalance, thread, busy_ns, waiting->unit_count++ == 0);
    waiting->busy_ns += busy_ns * size;
    waiting->untraced_ns = MIN(waiting->untraced_ns, (double)own->untraced_ns);
    double io_ns = (double)(own->io_ns + own->flush_ns);
    if (busy_ns + io_ns > waiting->most_with_io_ns) {
        waiting->most_with_io_ns = busy_ns + io_ns;
        waiting->io.io = (typeof(waiting->io.io)){thread, io_ns, own->flush_ns > own->io_ns};
    }
}

/* Keeps the loads of the rank whose parallel regions lose most. */
static void add_openmp_rank(Waiting *waiting, const Findings *findings, const Activity *threads,
                            const Task *task)
{
    const Activity *first = &threads[task->first_thread];
    Finding loads = {FINDING_OPENMP_IMBALANCE};
    uint32_t size = 0;
    double parallel_ns = 0;
    for (uint32_t i = task->first_thread; i < task->first_thread + task->thread_count; i++) {
        if (!is_judged(findings, threads, i))
            continue;
        double own_ns =
            (double)(threads[i].useful_ns - (i == task->first_thread ? first->serial_ns : 0));
        note_load(&loads, i, own_ns, size++ == 0);
        parallel_ns += own_ns;
    }
    double busy_ns = (double)(first->serial_ns + first->openmp_ns);
    double lost_ns = MAX(busy_ns * size - parallel_ns - (double)first->serial_ns, 0);
    double serial_ns = MIN((double)first->serial_ns * (size - 1), lost_ns);
    loads.imbalance.mean_ns = parallel_ns / size;
    const typeof(loads.imbalance) *worst = &waiting->openmp.imbalance;
    if (waiting->openmp_units++ == 0 ||
        loads.imbalance.most_ns - loads.imbalance.mean_ns > worst->most_ns - worst->mean_ns)
        waiting->openmp.imbalance = loads.imbalance;
    waiting->openmp.time_ns += lost_ns - serial_ns;
    waiting->serial.time_ns += serial_ns;
    waiting->serial.serial.length_ns += (double)first->serial_ns;
    add_unit(waiting, first, task->first_thread, busy_ns, size);
}

static Waiting sum_waiting(const Findings *findings, const Activity *threads)
{
    const Header *header = findings->roofline->trace->header;
    Waiting waiting = {.untraced_ns = INFINITY,
                       .serial = {FINDING_SERIAL},
                       {FINDING_OPENMP_IMBALANCE},
                       {FINDING_IMBALANCE},
                       {FINDING_IO}};
    for (const Task *task = header->tasks; task < header->tasks + header->task_count; task++) {
        uint32_t first = task->first_thread;
        if (task->thread_count > 0 && is_judged(findings, threads, first) &&
            threads[first].openmp_ns > 0) {
            add_openmp_rank(&waiting, findings, threads, task);
            continue;
        }
        for (uint32_t i = first; i < first + task->thread_count; i++)
            if (is_judged(findings, threads, i))
                add_unit(&waiting, &threads[i], i, (double)threads[i].useful_ns, 1);
    }
    return waiting;
}

/* The region in which a thread works most beyond the mean, or most at all; or NULL. */
static const Region *find_excess(const Findings *findings, const Roofline *roofline,
                                 uint32_t thread, double excess_ns)
{
    Selection alone = *roofline->selection;
    g_autofree bool *threads = alone.scope.threads =
        g_new0(bool, roofline->trace->header->thread_count);
    threads[thread] = true;
    g_auto(RegionSums) sums;
    region_sums_init(&sums, &alone);
    region_sums_add_selection(&sums, &alone);
    const Region *place = NULL;
    excess_ns *= PLACE_SHARE;
    for (const Region *region = roofline->regions.at;
         region < roofline->regions.at + roofline->regions.count; region++) {
        uint32_t row = intmap_get(&sums.rows, region->key);
        if (row == INTMAP_ABSENT || region_is_unnamed(&alone.grouping, region->key))
            continue;
        double own_ns = exact_value(region_sums_row(&sums, row)[SUM_NS]) -
                        region->time_ns / findings->thread_count;
        if (own_ns > excess_ns) {
            excess_ns = own_ns;
            place = region;
        }
    }
    return place;
}

static void place_imbalance(const Findings *findings, Finding *finding)
{
    const Roofline *kinds[] = {judged_breakdown(findings), judged_roofline(findings)};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !finding->regions[0]; i++) {
        finding->groupings[0] = kinds[i] ? &kinds[i]->selection->grouping : NULL;
        if (kinds[i] && finding->groupings[0]->rule >= GROUP_BY_NESTING)
            finding->regions[0] =
                find_excess(findings, kinds[i], finding->imbalance.busiest,
                            finding->imbalance.most_ns - finding->imbalance.mean_ns);
    }
    finding->region_count = finding->regions[0] != NULL;
}

static void offer_waiting(Findings *findings, Waiting *waiting, double length_ns)
{
    const Trace *trace = findings->roofline->trace;
    double threads = findings->thread_count, most_ns = waiting->imbalance.imbalance.most_ns;
    Finding communication = {FINDING_COMMUNICATION,
                             .communication = {length_ns - waiting->most_with_io_ns}};
    for (int64_t type = EVENT_MPI_POINT_TO_POINT; event_is_mpi_call(type); type++)
        communication.communication.is_mpi |= trace_has_type(trace, type);
    communication.time_ns = threads * communication.communication.length_ns;
    waiting->imbalance.imbalance.mean_ns = waiting->busy_ns / threads;
    waiting->imbalance.time_ns = threads * most_ns - waiting->busy_ns;
    waiting->io.time_ns = threads * (waiting->most_with_io_ns - most_ns);
    waiting->serial.serial.length_ns /= MAX(waiting->openmp_units, 1);
    waiting->serial.serial.is_off_cpu =
        verdict_cause(&judged_roofline(findings)->total.verdict) == CAUSE_OFF_CPU;
    offer(findings, waiting->serial);
    offer(findings, waiting->openmp);
    offer(findings, waiting->imbalance);
    offer(findings, communication);
    offer(findings, waiting->io);
}

static void list_region(Finding *finding, const Region *region, const Grouping *grouping)
{
    size_t place = MIN(finding->region_count, FINDING_REGIONS_MAX);
    while (place > 0 && finding->regions[place - 1]->highest_gain_ns < region->highest_gain_ns)
        place--;
    for (size_t i = FINDING_REGIONS_MAX - 1; i > place; i--) {
        finding->regions[i] = finding->regions[i - 1];
        finding->groupings[i] = finding->groupings[i - 1];
    }
    if (place < FINDING_REGIONS_MAX) {
        finding->regions[place] = region;
        finding->groupings[place] = grouping;
    }
    finding->region_count++;
}

/* From region `first` on. */
static void add_regions(Findings *findings, Finding *by_cause, const Roofline *roofline,
                        size_t first)
{
    for (size_t i = first; i < roofline->regions.count; i++) {
        const Region *region = &roofline->regions.at[i];
        double working_share = 1 - region->waiting_ns / region->time_ns;
        if (region->key == REGION_START_UP ||
            (roofline->selection->grouping.has_own_counts && region->key == LOOP_OF_OVERHEAD))
            continue;
        if (isnan(region->highest_gain_ns)) {
            findings->unjudged_ns += region->time_ns * working_share;
            continue;
        }
        Finding *finding = &by_cause[verdict_cause(&region->verdict)];
        finding->time_ns += region->highest_gain_ns * working_share;
        list_region(finding, region, &roofline->selection->grouping);
    }
}

static void offer_causes(Findings *findings)
{
    const Roofline *parts = judged_breakdown(findings);
    Finding by_cause[CAUSE_COUNT];
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        by_cause[cause] = (Finding){FINDING_CAUSE, .computation.cause = cause};
    if (parts)
        add_regions(findings, by_cause, parts, 0);
    add_regions(findings, by_cause, judged_roofline(findings), parts != NULL);
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        offer(findings, by_cause[cause]);
}

static double time_after_start_up_ns(const Roofline *roofline)
{
    double time_ns = roofline->total.time_ns;
    for (size_t i = 0; i < roofline->regions.count; i++)
        time_ns -=
            roofline->regions.at[i].key == REGION_START_UP ? roofline->regions.at[i].time_ns : 0;
    return time_ns;
}

/* A second walk is needed only if the regions hold work from outside the judged period. */
static void narrow(Findings *findings, const RooflineOptions *options, double judged_running_ns)
{
    const Roofline *roofline = findings->roofline;
    double outside_ns =
        time_after_start_up_ns(roofline) - roofline->total.waiting_ns - judged_running_ns;
    if (roofline->selection->grouping.rule < GROUP_BY_NESTING)
        outside_ns = findings->running_ns - judged_running_ns;
    if (findings->thread_count == 0 || outside_ns <= OUTSIDE_SHARE_MAX * roofline->total.time_ns ||
        findings->period.begin_ns >= findings->period.end_ns)
        return;
    g_autofree char *begin = g_strdup_printf("%" PRId64 "ns", findings->period.begin_ns);
    g_autofree char *end = g_strdup_printf("%" PRId64 "ns", findings->period.end_ns);
    RooflineOptions within = *options;
    within.begin = begin;
    within.end = end;
    findings->narrowed = roofline_new(roofline->trace, &within,
                                      roofline->selection->window_masks ||
                                              roofline->selection->grouping.rule == GROUP_BY_WINDOW
                                          ? roofline->selection->window
                                          : NULL,
                                      NULL);
    findings->narrowed_breakdown =
        findings->narrowed ? roofline_break_down(findings->narrowed, &within) : NULL;
}

static Span judged_period(const Roofline *roofline, Span *whole)
{
    const Selection *selection = roofline->selection;
    *whole = trace_period(roofline->trace);
    *whole = (Span){MAX(whole->begin_ns, selection->scope.begin_ns),
                    MIN(whole->end_ns, selection->scope.end_ns)};
    whole->end_ns = MAX(whole->begin_ns, whole->end_ns);
    Span period = *whole;
    for (uint32_t i = 0; i < roofline->trace->header->thread_count; i++)
        if (selection_has_thread(selection, i))
            period.begin_ns =
                CLAMP(roofline->run->threads[i].started_ns, period.begin_ns, period.end_ns);
    return period;
}

Findings *findings_new(const Roofline *roofline, const RooflineOptions *options)
{
    const Trace *trace = roofline->trace;
    Span whole;
    Findings *findings = g_new(Findings, 1);
    *findings = (Findings){roofline, roofline_break_down(roofline, options),
                           .period = judged_period(roofline, &whole)};
    pool_auto Activity *threads = activity_measure(trace, findings->period);
    pool_auto Activity *starting =
        activity_measure(trace, (Span){whole.begin_ns, findings->period.begin_ns});
    double judged_running_ns = 0;
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        if (!is_judged(findings, threads, i))
            continue;
        findings->thread_count++;
        judged_running_ns += (double)threads[i].useful_ns;
        findings->running_ns += (double)(threads[i].useful_ns + starting[i].useful_ns);
    }
    findings->start_up_ns =
        (double)(findings->period.begin_ns - whole.begin_ns) * findings->thread_count;
    findings->judges_waiting = !activity_is_burst_mode(trace) && findings->running_ns > 0 &&
                               !roofline->selection->all_states;

    Waiting waiting = sum_waiting(findings, threads);
    double length_ns =
        MAX((double)(findings->period.end_ns - findings->period.begin_ns) - waiting.untraced_ns,
            waiting.most_with_io_ns);
    narrow(findings, options, judged_running_ns);
    findings->run_ns = findings->judges_waiting ? length_ns * findings->thread_count
                                                : time_after_start_up_ns(judged_roofline(findings));
    if (findings->judges_waiting)
        offer_waiting(findings, &waiting, length_ns);
    offer_causes(findings);
    for (Finding *finding = findings->at; finding < findings->at + findings->count; finding++)
        if (finding->kind == FINDING_IMBALANCE || finding->kind == FINDING_OPENMP_IMBALANCE)
            place_imbalance(findings, finding);
    return findings;
}

void findings_free(Findings *findings)
{
    g_clear_pointer(&findings->narrowed_breakdown, roofline_free);
    g_clear_pointer(&findings->narrowed, roofline_free);
    g_clear_pointer(&findings->breakdown, roofline_free);
    g_free(findings);
}

void findings_add_variance(Findings *findings, const Variance *variance)
{
    if (variance->findings->len == 0)
        return;
    Finding slow = {FINDING_VARIANCE, .variance = g_array_index(variance->findings, Slowdown, 0)};
    slow.time_ns = slow.variance.excess_ns;
    if (slow.time_ns < LEAST_SHARE * findings->run_ns)
        return;
    /* The excess is computation too, so it comes out of the causes' gains. */
    Findings before = *findings;
    double causes_ns = 0;
    for (size_t i = 0; i < before.count; i++)
        causes_ns += before.at[i].kind == FINDING_CAUSE ? before.at[i].time_ns : 0;
    findings->count = 0;
    offer(findings, slow);
    for (size_t i = 0; i < before.count; i++) {
        before.at[i].time_ns *=
            before.at[i].kind == FINDING_CAUSE ? 1 - slow.time_ns / causes_ns : 1;
        offer(findings, before.at[i]);
    }
}
