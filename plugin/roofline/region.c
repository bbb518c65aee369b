#include "roofline/region.h"

#include "roofline/limits.h"

#define UNSLOWED_SHARE_MIN 0.5
/* The kernel charges whole ticks, and a single one may have come in the recorder's own handler. */
#define LOOP_KERNEL_NS_MIN 6e6

static inline void point_set(Point *point, const Counters *counters, const Counts *counts,
                             Work work)
{
    point->flops = work.flops;
    point->bytes = work.bytes;
    point->moves = work.moves;
    point->width_bytes = work.width_bytes;
    point->load_share = counts_load_share(counters, counts);
    point->double_share = counts_precision_share(counters, counts, PRECISION_DOUBLE);
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++)
        point->amounts[amount] = counts_amount(counters, counts, amount);
}

Point burst_point(const BurstWalk *walk)
{
    const Counters *counters = walk->selection->counters;
    const Burst *burst = walk->burst;
    Point point;
    point.duration_ns = (double)(burst->end_ns - burst->begin_ns);
    point.threads = burst_threads(counters, burst);
    point_set(&point, counters, &burst->counts, walk->work);
    return point;
}

/* What ran under a cache model is taken to be as fast as the rest, if there is enough of that. */
static double unslowed_ns(const Point *point)
{
    const double *amounts = point->amounts;
    double rest_ns = point->duration_ns - amounts[AMOUNT_SLOWED_NS];
    double rest_share = 1 - amounts[AMOUNT_SLOWED_INSTRUCTIONS] / amounts[AMOUNT_INSTRUCTIONS];
    return rest_ns > 0 && rest_share >= UNSLOWED_SHARE_MIN
               ? MIN(rest_ns / rest_share, point->duration_ns)
               : point->duration_ns;
}

void region_from_sums(Region *region, const Selection *selection, const Exact *sums)
{
    const Counters *counters = selection->counters;
    RegionTotals totals;
    totals_from_sums(&totals, counters, sums);
    const Counts *counts = &totals.counts;
    Work work = counts_work(counters, counts);
    /* Bursts that have bytes keep their own widths; the rest take the region's. */
    double other_moves = totals.is_scaled ? work.moves - exact_value(sums[SUM_MOVES]) : 0;
    if (!isnan(work.bytes) && !counters->counts_bytes)
        work.bytes = exact_value(sums[SUM_BYTES]) + other_moves * work.width_bytes;
    double extra_threads =
        totals.counted_ns > 0 ? exact_value(sums[SUM_EXTRA_THREAD_NS]) / totals.counted_ns : 0;
    region->point = (Point){totals.counted_ns, .threads = 1 + (uint32_t)lround(extra_threads)};
    point_set(&region->point, counters, counts, work);
    region->point.duration_ns = unslowed_ns(&region->point);
    if (selection->grouping.has_own_counts &&
        region->point.amounts[AMOUNT_KERNEL_NS] < LOOP_KERNEL_NS_MIN)
        region->point.amounts[AMOUNT_KERNEL_NS] = 0;

    region->time_ns = totals.time_ns;
    region->complete_ns = exact_value(sums[SUM_COMPLETE_NS]);
    region->bursts = exact_value(sums[SUM_BURSTS]);
    region->samples =
        grouping_is_sampled(&selection->grouping) ? exact_value(sums[SUM_NAMINGS]) : NAN;
    region->time_error = region->samples > 0 ? 1 / sqrt(region->samples) : NAN;
    region->trips =
        sums[SUM_TRIPS_NS] > 0 ? exact_value(sums[SUM_TRIPS_NS]) / totals.counted_ns : NAN;
    region->vector_share = counts_vector_share(counters, counts);
    region->waiting_ns = exact_value(sums[SUM_WAITING_NS]);
    region->flops_ns = sums_measured_ns(sums, counters->flops_mask);
    region->memory_ns = sums_measured_ns(sums, counters->memory_mask);
    counts_isa_shares(counters, counts, region->isa_shares);
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        region->precision_shares[precision] = counts_precision_share(counters, counts, precision);
    region->has_scalable_counts = counts_sum(counters, counts, TERM_SCALABLE) > 0;
    region->is_estimate = totals.is_estimate;
    region->is_blended = totals.counted_ns > 0 && !selection->grouping.has_own_counts &&
                         (sums[SUM_SHARED_NS] > 0 || grouping_is_sampled(&selection->grouping));
    region->is_mixed = false;
    region->is_bound = sums[SUM_LEAST_BYTES_NS] > 0;
}

void region_judge(Region *region, const Counters *counters, const Model *model)
{
    const double *at = region->verdict.at;
    metrics_compute(&region->point, model, &region->verdict);
    if (!region->is_blended && region->time_error > 0)
        limits_allow_for_error(region->time_error, &region->verdict);
    /* Hardware that was not counting ran the same code; software that was not counting did not. */
    double time_ns =
        counters->software || counters->sparse_mask ? region->point.duration_ns : region->time_ns;
    region->gain_ns =
        at[METRIC_ROOF] == ROOF_ABOVE ? NAN : metrics_gain_ns(time_ns, at[METRIC_DISTANCE]);
    region->highest_gain_ns = metrics_gain_ns(time_ns, at[METRIC_HEADROOM]);
}
