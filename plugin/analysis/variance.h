/* Where and when the same work ran slower than it can. */
#pragma once

#include "analysis/alike.h"
#include "run/spans.h"

/* A finding is this many times slower than its peers, unless the user says otherwise. */
#define VARIANCE_USUAL_THRESHOLD 1.15

enum {
    VARIANCE_PERIODS = 100,
};

/* The time of some bursts, and what it would have been had none been slower than its best. */
typedef struct {
    double time_ns, best_ns;
} Timing;

typedef enum {
    SLOW_THREAD,
    SLOW_NODE,
    SLOW_PERIOD, /* of most threads */
} SlowdownKind;

/* A stretch that is slow against the other threads at the time, or against the rest of the run. */
typedef struct {
    SlowdownKind kind;
    uint32_t which; /* the thread, or the node as variance_node gives it */
    Span when;
    double slowdown, excess_ns; /* the excess is summed over its threads */
} Slowdown;

typedef struct {
    int64_t region;
    Timing timing;
} RegionTiming;

typedef struct {
    const Trace *trace;
    Counters *counters;
    Selection *selection;
    bool counts_flops;
    int64_t selected_ns;

    Span span; /* of the compared bursts; it is cut into equal periods */
    int64_t edges_ns[VARIANCE_PERIODS + 1];
    Timing *cells; /* VARIANCE_PERIODS for each thread */
    Timing total;
    COLUMN(RegionTiming) sites;
    GArray *findings; /* the largest excess first */
} Variance;

/* Before the load. Of the options, those that choose bursts count. */
MUST_CHECK bool variance_want(Trace *trace, const RooflineOptions *options, GError **error);
/* A finding is at least `threshold` times slower than its peers. */
MUST_CHECK Variance *variance_new(const Trace *trace, const RooflineOptions *options,
                                  double threshold, GError **error);
void variance_free(Variance *variance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variance, variance_free)

/* For variance_new. A new array of Slowdown. */
GArray *variance_find(const Variance *variance, double threshold);

/* From the start of period `first` to the end of `last`. */
static inline Span variance_periods(const Variance *variance, int first, int last)
{
    return (Span){variance->edges_ns[first], variance->edges_ns[last + 1]};
}

/* From 1; 0 if the trace does not say. */
static inline uint32_t variance_node(const Header *header, uint32_t thread)
{
    uint32_t node = header->tasks[header->thread_tasks[thread]].node;
    return node <= header->node_count ? node : 0;
}

static inline Timing *variance_cells(const Variance *variance, uint32_t thread)
{
    return variance->cells + (size_t)thread * VARIANCE_PERIODS;
}

static inline void timing_add(Timing *sum, Timing timing)
{
    sum->time_ns += timing.time_ns;
    sum->best_ns += timing.best_ns;
}

/* 1 or more; NaN without any time. */
static inline double timing_slowdown(Timing timing)
{
    return timing.time_ns / timing.best_ns;
}
