#include "analysis/variance.h"

#include "base/intmap.h"

bool variance_want(Trace *trace, const RooflineOptions *options, GError **error)
{
    return selection_want(trace, options, error);
}

static void cut_periods(Variance *variance)
{
    for (int i = 0; i <= VARIANCE_PERIODS; i++)
        variance->edges_ns[i] = span_period(variance->span, i, VARIANCE_PERIODS).begin_ns;
}

/* A call site tells one piece of code from another better than a function does. */
static Selection *select_bursts(const Counters *counters, const RooflineOptions *options,
                                GError **error)
{
    RooflineOptions by_site = *options;
    by_site.by = "callsite";
    Selection *selection = options->by ? NULL : selection_new(counters, &by_site, NULL, NULL);
    return selection ? selection : selection_new(counters, options, NULL, error);
}

static inline Timing burst_timing(const Alike *alike, const WorkBurst *burst)
{
    double time_ns = (double)(burst->end_ns - burst->begin_ns);
    double best_ns = (double)alike->groups.at[burst->group].best_ns_per_work * burst->work;
    return isnan(best_ns) ? (Timing){0} : (Timing){time_ns, MIN(best_ns, time_ns)};
}

static void sum_sites(Variance *variance, const Alike *alike)
{
    g_auto(IntMap) numbers = {0};
    variance->span = (Span){INT64_MAX, 0};
    for (uint32_t i = 0; i < alike->thread_count; i++) {
        for (size_t j = 0; j < alike->threads[i].count; j++) {
            const WorkBurst *burst = &alike->threads[i].at[j];
            Timing timing = burst_timing(alike, burst);
            if (timing.time_ns == 0)
                continue;
            uint32_t site = intmap_number(&numbers, burst->region);
            if (site == variance->sites.count)
                column_push(variance->trace->job->pool, &variance->sites,
                            (RegionTiming){burst->region});
            timing_add(&variance->sites.at[site].timing, timing);
            timing_add(&variance->total, timing);
            variance->span.begin_ns = MIN(variance->span.begin_ns, burst->begin_ns);
            variance->span.end_ns = MAX(variance->span.end_ns, burst->end_ns);
        }
    }
}

/* A burst is shared among periods by overlap. */
static void fill_cells(const Variance *variance, const Alike *alike, uint32_t thread)
{
    Timing *cells = variance_cells(variance, thread);
    int period = 0;
    Span span = variance_periods(variance, period, period);
    for (size_t i = 0; i < alike->threads[thread].count; i++) {
        const WorkBurst *burst = &alike->threads[thread].at[i];
        Timing timing = burst_timing(alike, burst);
        while (timing.time_ns > 0) {
            double inside_ns =
                (double)span_overlap_ns(span, (Span){burst->begin_ns, burst->end_ns});
            timing_add(&cells[period],
                       (Timing){inside_ns, inside_ns * timing.best_ns / timing.time_ns});
            if (burst->end_ns <= span.end_ns)
                break;
            period++;
            span = variance_periods(variance, period, period);
        }
    }
}

static bool compare_bursts(Variance *variance, GError **error)
{
    const Trace *trace = variance->trace;
    g_autoptr(Alike) alike = alike_find(variance->selection, error);
    if (!alike)
        return false;
    variance->counts_flops = alike->counts_flops;
    variance->selected_ns = alike->selected_ns;
    sum_sites(variance, alike);
    if (variance->total.time_ns == 0)
        return fail(error, "%s: no work repeats often enough, among the chosen bursts, to compare",
                    trace->path);
    cut_periods(variance);
    variance->cells =
        pool_array0(trace->job->pool, Timing, (size_t)alike->thread_count * VARIANCE_PERIODS);
    const Selection *selection = variance->selection;
#pragma omp parallel for schedule(dynamic, selection_chunk(selection))                             \
    num_threads(selection_workers(selection))
    for (uint32_t i = 0; i < alike->thread_count; i++)
        fill_cells(variance, alike, i);
    return pool_check(trace->job->pool, error);
}

Variance *variance_new(const Trace *trace, const RooflineOptions *options, double threshold,
                       GError **error)
{
    g_autoptr(Variance) variance = g_new0(Variance, 1);
    variance->trace = trace;
    variance->counters = counters_new(run_of(trace), options, error);
    if (variance->counters)
        variance->selection = select_bursts(variance->counters, options, error);
    if (!variance->selection || !compare_bursts(variance, error))
        return NULL;
    variance->findings = variance_find(variance, threshold);
    return g_steal_pointer(&variance);
}

void variance_free(Variance *variance)
{
    g_clear_pointer(&variance->findings, g_array_unref);
    column_clear(&variance->sites);
    pool_release(variance->cells);
    g_clear_pointer(&variance->selection, selection_free);
    g_clear_pointer(&variance->counters, counters_free);
    g_free(variance);
}
