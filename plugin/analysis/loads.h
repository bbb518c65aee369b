/*
 * The judged threads taken together, and the time that they lose, as in POP's additive model. Both
 * the findings and the POP metrics rest on it. The letters are those of docs/pop.md.
 */
#pragma once

#include "analysis/activity.h"

#include <math.h>

/* With the mean useful time, these add up to the elapsed time. */
typedef enum {
    LOSS_SERIAL,
    LOSS_OPENMP,    /* waiting inside parallel regions */
    LOSS_IMBALANCE, /* between ranks, or between threads that do not use OpenMP */
    LOSS_IO,
    LOSS_COMMUNICATION,
    LOSS_COUNT,
} Loss;

/* A region is the place of a loss if it has this much of it. */
#define LOSS_PLACE_SHARE 0.3

/* Of one time, over threads. A zeroed one is empty. */
typedef struct {
    uint32_t count, busiest, idlest;
    double sum_ns, most_ns, least_ns;
} Spread;

void spread_add(Spread *spread, uint32_t thread, double time_ns);

static inline double spread_mean_ns(const Spread *spread)
{
    return spread->sum_ns / spread->count;
}

/* Whether the busiest has a tenth more than the mean, so that it is worth naming. */
static inline bool spread_is_uneven(const Spread *spread)
{
    return spread->most_ns >= 1.1 * spread_mean_ns(spread);
}

/* What the mean thread waits for the busiest. */
static inline double spread_excess_ns(const Spread *spread)
{
    return spread->count ? spread->most_ns - spread_mean_ns(spread) : 0;
}

typedef struct {
    uint32_t rank_count, openmp_rank_count;
    double elapsed_ns, untraced_ns;          /* T; and the time that is left out of it */
    Spread useful;                           /* u */
    Spread busy;                             /* N */
    double mean_serial_ns, mean_parallel_ns; /* of S; and W */
    double rank_serial_ns;                   /* the mean S of the ranks that use OpenMP */
    Spread team; /* the useful time in OpenMP, on the rank where it is most uneven */
    double io_ns[IO_KIND_COUNT]; /* summed over threads */
    uint32_t io_thread;          /* the one whose N and I/O together are longest */
    double lost_ns[LOSS_COUNT];  /* by the mean thread */
    double off_cpu_ns, idle_ns;  /* of the sum of u; only over the whole range */
} Loads;

/* Over the judged range; and over one of its periods. */
Loads loads_of_range(const Activities *activities);
Loads loads_of_period(const Activities *activities, uint32_t period);

/* Whether a thread is one of a rank that uses OpenMP, and whose first thread is judged. */
static inline bool loads_is_in_team(const Activities *activities, uint32_t thread)
{
    return activities->threads[run_first_thread(activities->run, thread)].uses_openmp;
}
