/* Applies a selection to one thread's bursts, and splits them among regions. */
#pragma once

#include "run/selection.h"

/* A selected stretch of a burst that lies in one region. */
typedef struct {
    int64_t region, begin_ns, duration_ns;
    double window_value;
    size_t naming_line; /* the first event line of the sample or call site that names it */
    bool ends_in_name;  /* that sample or call is at its end */
} Part;

/* A sample or a call site. After the thread's last, the time is INT64_MAX. */
typedef struct {
    int64_t time_ns, region;
    size_t line, next_line;
} Naming;

/* Where one grouping stands on the thread. */
typedef struct {
    RegionWalk nested;
    Naming next, next_running;
    Naming *used; /* the one of those that gave the last region */
    size_t state;
} RegionFinder;

/*
 *     g_auto(BurstWalk) walk;
 *     for (burst_walk_start(&walk, selection, thread); burst_walk_next(&walk);) ...
 */
typedef struct {
    const Burst *burst;
    Work work;           /* of the whole burst */
    int64_t selected_ns; /* the sum of the parts */
    COLUMN(Part) parts;  /* at least one, in time order */
    const Selection *selection;
    uint32_t thread;

    struct {
        int64_t last_end_ns;
        BurstCursor cursor;
        size_t segment;
        RegionFinder inner, outer;
    } private;
} BurstWalk;

void burst_walk_start(BurstWalk *walk, const Selection *selection, uint32_t thread);
/* The same for a walk that is zeroed, or was used with this selection; cheaper for many threads. */
void burst_walk_restart(BurstWalk *walk, const Selection *selection, uint32_t thread);
/* Walks one of several chunks of the thread, among which its bursts are divided. */
void burst_walk_restart_chunk(BurstWalk *walk, const Selection *selection, uint32_t thread,
                              uint32_t chunk, uint32_t chunk_count);
bool burst_walk_next(BurstWalk *walk);
void burst_walk_clear(BurstWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BurstWalk, burst_walk_clear)

/* The first part of the region that has most of the burst. */
const Part *burst_walk_main_part(const BurstWalk *walk);
