#include "analysis/findings.h"

#include <inttypes.h>

/* So much work from before the judged period may blend into the regions. */
#define OUTSIDE_SHARE_MAX 0.02

bool findings_want(Trace *trace, GError **error)
{
    thread_time_want(trace);
    return grouping_want(trace, NULL, error);
}

const char *finding_key(const Finding *finding)
{
    static const char *const keys[] = {NULL, "serial",   "imbalance", "imbalance", "communication",
                                       "io", "variance", "off_cpu"};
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
    if (!(finding.time_ns >= FINDING_LEAST_SHARE * findings->run_ns && finding.time_ns > 0))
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
    excess_ns *= LOSS_PLACE_SHARE;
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
            finding->regions[0] = find_excess(findings, kinds[i], finding->imbalance.busiest,
                                              spread_excess_ns(&finding->imbalance));
    }
    finding->region_count = finding->regions[0] != NULL;
}

static void offer_waiting(Findings *findings, const Loads *loads, const Activities *activities)
{
    const Run *run = findings->roofline->run;
    const Activity *writer = &activities->threads[loads->io_thread].total;
    Finding waiting[LOSS_COUNT] = {
        [LOSS_SERIAL] = {FINDING_SERIAL,
                         .serial = {loads->rank_serial_ns,
                                    verdict_cause(&judged_roofline(findings)->total.verdict) ==
                                        CAUSE_OFF_CPU}},
        [LOSS_OPENMP] = {FINDING_OPENMP_IMBALANCE, .imbalance = loads->team},
        [LOSS_IMBALANCE] = {FINDING_IMBALANCE, .imbalance = loads->busy},
        [LOSS_IO] = {FINDING_IO, .io = {loads->io_thread, (double)activity_io_ns(writer),
                                        activity_io_is_flush(writer)}},
        [LOSS_COMMUNICATION] = {FINDING_COMMUNICATION,
                                .communication = {loads->lost_ns[LOSS_COMMUNICATION],
                                                  run_has_mpi(run), run->device_count > 0}},
    };
    /* A rank that computes less than others may only be waiting longer for its GPU. */
    for (Loss loss = 0; loss < LOSS_COUNT; loss++)
        waiting[loss == LOSS_IMBALANCE && run->device_count > 0 ? LOSS_COMMUNICATION : loss]
            .time_ns += loads->lost_ns[loss] * findings->thread_count;
    /* The recorder reads its counts inside OpenMP's calls, and threads wait for each other's. */
    double added = run->counting.overhead_share;
    if (waiting[LOSS_OPENMP].time_ns < findings->run_ns * added / (1 + added) / 2)
        waiting[LOSS_OPENMP].time_ns = 0;
    for (Loss loss = 0; loss < LOSS_COUNT; loss++)
        offer(findings, waiting[loss]);
    offer(findings, (Finding){FINDING_IDLE, loads->idle_ns});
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
    const Window *window =
        selection_uses_window(roofline->selection) ? roofline->selection->window : NULL;
    findings->narrowed = roofline_new(roofline->trace, &within, window, NULL);
    findings->narrowed_breakdown =
        findings->narrowed ? roofline_break_down(findings->narrowed, &within) : NULL;
}

Findings *findings_new(const Roofline *roofline, const RooflineOptions *options)
{
    const Run *run = roofline->run;
    const Scope *scope = &roofline->selection->scope;
    RunRange range = run_range(run, scope, false);
    g_auto(Activities) activities = activities_measure(run, scope, &range, 0, NULL, NULL);
    Loads loads = loads_of_range(&activities);
    Findings *findings = g_new(Findings, 1);
    *findings = (Findings){roofline, roofline_break_down(roofline, options), .period = range.judged,
                           loads.useful.count};
    for (uint32_t i = 0; i < run->trace->header->thread_count; i++)
        findings->running_ns += (double)activities.threads[i].running_ns;
    findings->start_up_ns = (double)(range.start_up_ns + range.untraced_ns) * loads.useful.count;
    findings->judges_waiting = !thread_time_is_lower_bound(run) && findings->running_ns > 0 &&
                               !roofline->selection->all_states;
    narrow(findings, options, loads.useful.sum_ns - loads.idle_ns);
    findings->run_ns = findings->judges_waiting ? loads.elapsed_ns * findings->thread_count
                                                : time_after_start_up_ns(judged_roofline(findings));
    if (findings->judges_waiting)
        offer_waiting(findings, &loads, &activities);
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
    if (slow.time_ns < FINDING_LEAST_SHARE * findings->run_ns)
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
