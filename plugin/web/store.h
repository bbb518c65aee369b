/*
 * The bursts of a trace, decoded and judged once. A time range, a list of threads and a least
 * duration are then filters over memory, and whole blocks of bursts have their sums ready.
 */
#pragma once

#include "report/projection.h"

enum {
    /* Groups consecutive bursts while the window keeps its value; without one, their region. */
    GROUP_ACCUMULATED = 0,
    /* A value on a ramp of colours is one of its steps, or one of the three after them. */
    RAMP_STEPS = 253,
    RAMP_BELOW = RAMP_STEPS,
    RAMP_ABOVE,
    RAMP_NO_VALUE,
    DISTANCE_OCTAVES = 4, /* the ramp of distances ends here, and is logarithmic */
};

/* A point of the plot is a burst, or a group of bursts. */
typedef enum {
    PART_STARTS_POINT = 1,
    PART_STARTS_BURST = 2,
    PART_ENDS_IN_NAME = 4,
    PART_IS_COUNTED = 8,
    PART_HAS_NO_WORK = 16, /* its point did none of the work that is plotted */
} PartFlags;

/* A Part of a burst, with what its point looks like. */
typedef struct {
    int64_t end_ns, begin_ns; /* the end is first, for search_first */
    int64_t burst_ns;
    float x, y;      /* a LogPoint; both NaN if it has no place */
    uint32_t region; /* an index into the store's `region_keys` */
    uint32_t window; /* a step of a gradient's ramp, or an index into `window_values` */
    uint8_t cause, roof;
    uint8_t distance, load_share; /* steps of a ramp */
    uint8_t isa, precision;       /* that do most of its FLOPs; or their COUNT */
    uint8_t flags;
} StoredPart;

typedef struct {
    int64_t begin_ns, running_ns;
    CounterMask present;
} StoredBurst;

/* Some consecutive points of one thread. */
typedef struct {
    uint32_t thread;
    COLUMN(StoredPart) parts; /* at least one, in time order */
    COLUMN(StoredBurst) bursts;
    /* One for each burst and counter, in the first if all of them are whole and small enough. */
    COLUMN(uint32_t) small_counts;
    COLUMN(double) counts;
    int64_t shortest_ns, longest_ns;
    RegionSums sums; /* of all of it; empty where that would take too much memory */
} Block;

typedef struct {
    Roofline *roofline; /* of all these bursts */
    Projection projection;
    COLUMN(Block) blocks; /* by thread, and then in time order */
    size_t *first_blocks; /* of each thread, and one more for the end */
    size_t part_count;
    COLUMN(int64_t) region_keys; /* those of the roofline come first, in its order */
    COLUMN(double) window_values;
    double known_cause_ns, known_roof_ns; /* the time in points that have one */
    Box extent;                           /* of most of their time */
    int64_t begin_ns, end_ns;             /* of the bursts whose work is counted, or else of all */
} Store;

/* Takes the roofline. `group` is how many bursts make a point. */
Store *store_new(Roofline *roofline, PlotKind kind, uint32_t group);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

/* A new string. */
char *store_region_name(const Store *store, uint32_t region);

static inline const Job *store_job(const Store *store)
{
    return store->roofline->trace->job;
}

/* The workers worth starting for one pass, and how many blocks each takes at a time. */
static inline int store_workers(const Store *store)
{
    return job_workers_for(store_job(store), store->part_count);
}

static inline int store_chunk(const Store *store)
{
    return job_chunk_for(store_job(store), (uint32_t)store->blocks.count);
}

static inline uint8_t ramp_step(double fraction)
{
    return isnan(fraction) ? RAMP_NO_VALUE
                           : (uint8_t)CLAMP(fraction * RAMP_STEPS, 0, RAMP_STEPS - 1);
}

/* Overwrites the regions of the walk's parts, so that all bursts add to row 0. */
void sums_add_as_one_region(RegionSums *sums, BurstWalk *walk);
