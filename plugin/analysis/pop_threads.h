/* The part of pop_run.c that walks the records of threads. */
#pragma once

#include "analysis/pop_run.h"
#include "run/sums.h"

/* One thread in one region. */
typedef struct {
    int64_t region;
    PopCounts counts;
    double inside_ns; /* Running or not; 0 unless the regions nest */
} PopCell;

typedef COLUMN(PopCell) PopCells;

/* What the walk gives beyond the run's threads. */
typedef struct {
    const Selection *selection;
    Activities activities;
    RegionSums sums;
    PopCells *cells;  /* for each thread */
    RankCalls *ranks; /* for each task; under MPI, whole only on the first rank */
} PopWalk;

void pop_threads_want(Trace *trace);

/* Fills in the run's threads and counts, over its range. All MPI ranks must call it. */
void pop_walk_threads(PopWalk *walk, PopRun *run, const Selection *selection);
void pop_walk_clear(PopWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PopWalk, pop_walk_clear)

/* Of a row of the walk's sums. */
PopCounts pop_counts_of(const Counters *counters, const Exact *row);
