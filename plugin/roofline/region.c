#include "roofline/region.h"

/* A rate that was measured in less of a region's time says nothing of the rest. */
#define LEAST_MEASURED_SHARE 0.01

static Point point_new(const Counters *counters, const Counts *counts, Work work,
                       double duration_ns, uint32_t threads)
{
    return (Point){duration_ns,
                   work.flops,
                   work.bytes,
                   counts_load_share(counters, counts),
                   counts_precision_share(counters, counts, PRECISION_DOUBLE),
                   counters->software ? NAN : work.width_bytes,
                   threads};
}

Point burst_point(const BurstWalk *walk)
{
    const Counters *counters = walk->selection->counters;
    const Burst *burst = walk->burst;
    return point_new(counters, &burst->counts, walk->work,
                     (double)(burst->end_ns - burst->begin_ns), burst_threads(counters, burst));
}

static double measured_ns(const Exact *sums, unsigned counter)
{
    return exact_value(sums[SUM_COMPLETE_NS] + sums[SUM_COUNTERS + 2 * counter + 1]);
}

/* The time of whichever counter in the mask was measured least; 0 for an empty mask. */
static double least_measured_ns(const Exact *sums, CounterMask mask)
{
    double least_ns = mask ? INFINITY : 0;
    for (; mask; mask &= mask - 1)
        least_ns = MIN(least_ns, measured_ns(sums, (unsigned)__builtin_ctzll(mask)));
    return least_ns;
}

/*
 * Gives the region's counts, and returns the time that they stand for. Counters that were measured
 * together keep their sums; otherwise each one's rate is spread over the region's whole time.
 */
static double counts_from_sums(const Counters *counters, const Exact *sums, Counts *counts,
                               bool *is_estimate)
{
    double longest_ns = 0;
    counts->present = 0;
    for (unsigned i = 0; i < counters->summed_count; i++) {
        longest_ns = MAX(longest_ns, measured_ns(sums, i));
        counts->present |= (CounterMask)(measured_ns(sums, i) > 0) << i;
        counts->at[i] = exact_value(sums[SUM_COUNTERS + 2 * i]);
    }
    /* Equal times are not yet the same times. */
    *is_estimate = least_measured_ns(sums, counts->present) < longest_ns ||
                   (counts_have(counts, counters->flops_mask | counters->bytes_mask) &&
                    exact_value(sums[SUM_COMPLETE_NS]) < longest_ns);
    if (!*is_estimate)
        return longest_ns;
    double time_ns = counters->software ? longest_ns : exact_value(sums[SUM_NS]);
    for (unsigned i = 0; i < counters->summed_count; i++) {
        if (measured_ns(sums, i) >= LEAST_MEASURED_SHARE * time_ns)
            counts->at[i] *= time_ns / measured_ns(sums, i);
        else
            counts->present &= ~((CounterMask)1 << i);
    }
    return time_ns;
}

void region_from_sums(Region *region, const Selection *selection, const Exact *sums)
{
    const Counters *counters = selection->counters;
    Counts counts;
    double counted_ns = counts_from_sums(counters, sums, &counts, &region->is_estimate);
    Work work = counts_work(counters, &counts);
    /* Bursts that have bytes keep their own widths; the rest take the region's. */
    double other_moves = region->is_estimate ? work.moves - exact_value(sums[SUM_MOVES]) : 0;
    if (!isnan(work.bytes))
        work.bytes = exact_value(sums[SUM_BYTES]) + other_moves * work.width_bytes;
    double extra_threads = counted_ns > 0 ? exact_value(sums[SUM_EXTRA_THREAD_NS]) / counted_ns : 0;
    region->point =
        point_new(counters, &counts, work, counted_ns, 1 + (uint32_t)lround(extra_threads));

    region->time_ns = exact_value(sums[SUM_NS]);
    region->complete_ns = exact_value(sums[SUM_COMPLETE_NS]);
    region->bursts = exact_value(sums[SUM_BURSTS]);
    region->waiting_ns = exact_value(sums[SUM_WAITING_NS]);
    region->flops_ns = least_measured_ns(sums, counters->flops_mask);
    region->memory_ns = least_measured_ns(sums, counters->memory_mask);
    counts_isa_shares(counters, &counts, region->isa_shares);
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        region->precision_shares[precision] = counts_precision_share(counters, &counts, precision);
    region->has_scalable_counts = counts_sum(counters, &counts, TERM_SCALABLE) > 0;
    region->is_blended = sums[SUM_SHARED_NS] > 0 || selection->grouping.is_sampled;
    region->is_bound = sums[SUM_LEAST_BYTES_NS] > 0;
}

void region_judge(Region *region, const Counters *counters, const Roofs *roofs)
{
    Verdict *verdict = &region->verdict;
    metrics_compute(&region->point, roofs, verdict);
    /* Hardware that was not counting ran the same code; software that was not counting did not. */
    double time_ns = counters->software ? region->point.duration_ns : region->time_ns;
    bool has_gain = verdict->at[METRIC_ROOF] != ROOF_ABOVE;
    region->gain_ns = has_gain ? metrics_gain_ns(time_ns, verdict->at[METRIC_DISTANCE]) : NAN;
    region->highest_gain_ns =
        has_gain ? metrics_gain_ns(time_ns, verdict->distance_to_highest) : NAN;
}
