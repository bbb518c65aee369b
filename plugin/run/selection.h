/* Which bursts count, for how long, and in which regions. */
#pragma once

#include "run/grouping.h"

typedef struct {
    const Trace *trace;
    const Counters *counters;
    Grouping grouping;
    const Window *window; /* or NULL */
    bool window_masks;    /* only where the window is not 0; true unless a caller turns it off */
    int64_t begin_ns, end_ns, min_duration_ns;
    bool *threads;             /* one flag each, or NULL for all */
    unsigned isas, precisions; /* one bit each, or 0 for all */
    double min_value;
    bool all_states;
} Selection;

/* Checks the options that need no more than the header, so that a typing slip costs no load. */
MUST_CHECK bool selection_want(Trace *trace, const RooflineOptions *options, GError **error);
/* After the load. The trace, the counters and the window must outlive the selection. */
MUST_CHECK Selection *selection_new(const Trace *trace, const Counters *counters,
                                    const RooflineOptions *options, const Window *window,
                                    GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* A selected stretch of a burst that lies in one region. */
typedef struct {
    int64_t region, begin_ns, duration_ns;
    double window_value;
} Part;

/*
 * Walks the selected bursts of a thread:
 *
 *     g_auto(BurstWalk) walk;
 *     for (burst_walk_start(&walk, selection, thread); burst_walk_next(&walk);) ...
 */
typedef struct {
    const Burst *burst;
    Work work;           /* of the whole burst */
    int64_t selected_ns; /* the sum of the parts */
    COLUMN(Part) parts;  /* at least one, in time order */

    /* Private. */
    const Selection *selection;
    uint32_t thread;
    int64_t last_end_ns;
    BurstCursor cursor;
    size_t segment, event, line;
    COLUMN(int64_t) open_regions;
} BurstWalk;

void burst_walk_start(BurstWalk *walk, const Selection *selection, uint32_t thread);
/* The same for a zeroed or used walk; cheaper when there are many threads. */
void burst_walk_restart(BurstWalk *walk, const Selection *selection, uint32_t thread);
/* Walks one of several pieces of the thread, among which its bursts are divided. */
void burst_walk_restart_chunk(BurstWalk *walk, const Selection *selection, uint32_t thread,
                              uint32_t piece, uint32_t piece_count);
bool burst_walk_next(BurstWalk *walk);
void burst_walk_clear(BurstWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BurstWalk, burst_walk_clear)

/* The first part of the region that has most of the burst. */
const Part *burst_walk_main_part(const BurstWalk *walk);

/* The workers worth starting for one walk over all threads, and how many each takes at a time. */
int selection_workers(const Selection *selection);
int selection_chunk(const Selection *selection);
