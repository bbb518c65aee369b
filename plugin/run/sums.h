/* Exact sums over bursts, one row a region. The order of adding makes no difference. */
#pragma once

#include "base/exact.h"
#include "run/burst_walk.h"

typedef enum {
    SUM_BURSTS,
    SUM_NAMINGS, /* samples, or calls from a site */
    SUM_NS,
    SUM_WAITING_NS,      /* not in state 1 */
    SUM_SHARED_NS,       /* in bursts that other regions have a part of */
    SUM_UNCOUNTED_NS,    /* in bursts that no counter has a value for */
    SUM_COMPLETE_NS,     /* in bursts that have every counter */
    SUM_BYTES,           /* of the bursts that have bytes... */
    SUM_MOVES,           /* ...and their loads and stores */
    SUM_EXTRA_THREAD_NS, /* time x the threads beyond one that a library used */
    SUM_LEAST_BYTES_NS,  /* in bursts whose bytes are a lower bound */
    SUM_TRIPS_NS,        /* time x a loop's trips for each entry */
    /* Then for each counter: its count, and the time of the incomplete bursts that have it. */
    SUM_COUNTERS,
} Sum;

typedef struct {
    Pool *pool;
    size_t row_length;
    IntMap rows;
    COLUMN(int64_t) regions;
    COLUMN(Exact) cells;
    uint32_t most_threads;
    Exact *total; /* of the bursts, where the rows are loops and so have other counts; or NULL */
} RegionSums;

void region_sums_init(RegionSums *sums, const Selection *selection);
void region_sums_clear(RegionSums *sums);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegionSums, region_sums_clear)

/* Adds the walk's current burst to the rows of its regions. */
void region_sums_add(RegionSums *sums, const BurstWalk *walk);
/* Adds a worker's own. Workers may call it at once. */
void region_sums_merge(RegionSums *sums, const RegionSums *other);
/* Adds the sums of the job's other MPI ranks, all of which must call it. */
void region_sums_add_other_ranks(RegionSums *sums, const Job *job);
/* After loops_add_thread: takes the total out of the rows, and the loops without a sample. */
void region_sums_finish_loops(RegionSums *sums);
/* Adds the selected bursts of one thread. */
void region_sums_add_thread(RegionSums *sums, const Selection *selection, uint32_t thread);
/* Adds all selected bursts of the trace, in parallel and over all ranks. */
void region_sums_add_selection(RegionSums *sums, const Selection *selection);

/* The region's row, which is added if it is new. Adding another moves it. */
Exact *region_sums_row_of(RegionSums *sums, int64_t region);
/* Adds `weight` times the counts to a row, as measured for `time`. */
void region_sums_add_counts(Exact *cells, const Counters *counters, const Counts *counts, Work work,
                            double weight, Exact time);

/* The sum of all bursts, as a new row. */
Exact *region_sums_total(const RegionSums *sums);

static inline const Exact *region_sums_row(const RegionSums *sums, size_t row)
{
    return sums->cells.at + row * sums->row_length;
}
