/* Finds the threads, nodes and periods that are slower than the rest of the run. */
#include "analysis/quantile.h"
#include "analysis/variance.h"

/* Of the run's length, for each thread of a finding. Less is one interruption, or noise. */
static const double excess_share_min = 0.01;

typedef struct {
    const Variance *variance;
    double threshold;
    double usual[VARIANCE_PERIODS]; /* the slowdown of the typical thread in each period... */
    double overall;                 /* ...and in the typical period */
    GArray *findings;
} Search;

/* The lower of two middles, so that the slow one of two threads stands out. */
static double median(double *values, size_t count)
{
    return quantile_select(values, (ptrdiff_t)count, (ptrdiff_t)(count - 1) / 2);
}

static void find_median_slowdowns(Search *search)
{
    uint32_t threads = search->variance->trace->header->thread_count;
    g_autofree double *slowdowns = g_new(double, threads);
    double medians[VARIANCE_PERIODS];
    size_t median_count = 0;
    for (int period = 0; period < VARIANCE_PERIODS; period++) {
        size_t count = 0;
        for (uint32_t i = 0; i < threads; i++)
            if (variance_cells(search->variance, i)[period].time_ns > 0)
                slowdowns[count++] = timing_slowdown(variance_cells(search->variance, i)[period]);
        if (count > 0)
            medians[median_count++] = median(slowdowns, count);
        /* A thread that works alone has no peers then, unless it is the only one. */
        search->usual[period] = count >= MIN(threads, 2) ? medians[median_count - 1] : NAN;
    }
    search->overall = median(medians, median_count);
    for (int period = 0; period < VARIANCE_PERIODS; period++)
        if (isnan(search->usual[period]))
            search->usual[period] = search->overall;
}

/*
 * Finds the stretch in which the time most exceeds the threshold times what is expected, which is
 * each cell's `best_ns`. Returns whether it was worth a finding.
 */
static bool find_stretch(Search *search, const Timing *cells, SlowdownKind kind, uint32_t which,
                         uint32_t threads)
{
    Slowdown finding = {kind, which};
    Timing sum = {0};
    double most_ns = 0;
    for (int period = 0, first = 0; period < VARIANCE_PERIODS; period++) {
        timing_add(&sum, cells[period]);
        double over_ns = sum.time_ns - search->threshold * sum.best_ns;
        if (over_ns <= 0) {
            sum = (Timing){0};
            first = period + 1;
        } else if (over_ns > most_ns) {
            most_ns = over_ns;
            finding.when = variance_periods(search->variance, first, period);
            finding.slowdown = timing_slowdown(sum);
            finding.excess_ns = sum.time_ns - sum.best_ns;
        }
    }
    Span span = search->variance->span;
    if (finding.excess_ns < excess_share_min * threads * (double)(span.end_ns - span.begin_ns))
        return false;
    g_array_append_val(search->findings, finding);
    return true;
}

typedef struct {
    Timing cells[VARIANCE_PERIODS];
    uint32_t threads, slow_threads;
} ThreadGroup;

static void search_thread(Search *search, uint32_t thread, ThreadGroup *node, ThreadGroup *all)
{
    const Timing *own = variance_cells(search->variance, thread);
    Timing cells[VARIANCE_PERIODS], sum = {0};
    for (int period = 0; period < VARIANCE_PERIODS; period++) {
        double usual_ns = own[period].best_ns * search->usual[period];
        cells[period] = (Timing){own[period].time_ns, usual_ns};
        timing_add(&node->cells[period], cells[period]);
        timing_add(&all->cells[period], (Timing){usual_ns, own[period].best_ns * search->overall});
        timing_add(&sum, own[period]);
    }
    node->threads += sum.time_ns > 0;
    all->threads += sum.time_ns > 0;
    node->slow_threads += find_stretch(search, cells, SLOW_THREAD, thread, 1);
}

static int compare_findings(const void *a, const void *b)
{
    double more_ns = ((const Slowdown *)b)->excess_ns - ((const Slowdown *)a)->excess_ns;
    return (more_ns > 0) - (more_ns < 0);
}

GArray *variance_find(const Variance *variance, double threshold)
{
    const Header *header = variance->trace->header;
    Search search = {variance, threshold, .findings = g_array_new(FALSE, FALSE, sizeof(Slowdown))};
    find_median_slowdowns(&search);
    pool_auto ThreadGroup *nodes =
        pool_array0(variance->trace->job->pool, ThreadGroup, header->node_count + 1);
    ThreadGroup all = {0};
    for (uint32_t i = 0; i < header->thread_count; i++)
        search_thread(&search, i, &nodes[variance_node(header, i)], &all);
    for (uint32_t i = 1; i <= header->node_count; i++)
        if (nodes[i].slow_threads > MAX(nodes[i].threads / 2, 1) && nodes[i].threads < all.threads)
            find_stretch(&search, nodes[i].cells, SLOW_NODE, i, nodes[i].threads);
    find_stretch(&search, all.cells, SLOW_PERIOD, 0, all.threads);
    g_array_sort(search.findings, compare_findings);
    return search.findings;
}
