/* A group of bursts as one point: sums, never means of ratios. */
#pragma once

#include "roofline/metrics.h"
#include "run/totals.h"

typedef struct {
    int64_t key;
    char *name;
    double time_ns, bursts, samples;
    double waiting_ns, flops_ns, memory_ns, complete_ns; /* of it: not Running, and measured */
    double trips, vector_share; /* for each entry of a loop; of its FP instructions */
    double time_error;          /* the standard error of a sampled time, over that time */
    Point point;
    double isa_shares[ISA_COUNT], precision_shares[PRECISION_COUNT];
    bool has_scalable_counts;
    bool is_estimate; /* its counters were measured at different times */
    bool is_blended;  /* its rates take in work of other regions */
    bool is_bound;    /* its bytes are a lower bound, so its intensity is an upper one */

    /* Set by region_judge. The gains are upper bounds, and NaN if there are none. */
    Verdict verdict;
    double gain_ns;         /* from reaching the roof above it */
    double highest_gain_ns; /* from using its most used resource fully */
    bool is_mixed;          /* of a total: most of its regions' time has another cause */
} Region;

/* Sets all but the key, the name and the verdict from one row of sums. */
void region_from_sums(Region *region, const Selection *selection, const Exact *sums);
void region_judge(Region *region, const Counters *counters, const Model *model);

/* The walk's whole burst as a point. */
Point burst_point(const BurstWalk *walk);
