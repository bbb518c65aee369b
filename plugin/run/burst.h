/* The bursts of a thread: the intervals between its consecutive counter readings. */
#pragma once

#include "run/counters.h"

enum {
    BURST_NAMES = 2,
    REMEMBERED_SETS = 32,
};

typedef struct {
    int64_t begin_ns, end_ns;
    int64_t running_ns; /* of it, in state 1; all of it in a thread without states */
    /* The values that the cursor's naming slots have at the burst's end; 0 if none. */
    int64_t names[BURST_NAMES];
    Counts counts;
} Burst;

typedef struct {
    Burst burst;

    /* Private. */
    const Counters *counters;
    const Thread *thread;
    int naming_slots[BURST_NAMES];
    size_t line, state;
    size_t skipped_lines; /* which `set` and `sets` do not reflect yet */
    int64_t running_until_ns;
    int64_t markers_from_ns; /* later readings are the cutter's */
    uint64_t set;
    CounterMask sets[REMEMBERED_SETS]; /* the counters seen in each set */
    uint16_t sources[COUNTERS_MAX];    /* the slot that each count of this reading came from */
    CounterMask totals_known;
    double totals[COUNTERS_MAX];
} BurstCursor;

/*
 * The first burst will be the first that ends after `from_ns`, which is below INT64_MAX.
 * `naming_slots` may be NULL, and each of them TRACE_NO_SLOT. Needs the Running states loaded.
 */
void burst_cursor_start(BurstCursor *cursor, const Trace *trace, const Counters *counters,
                        uint32_t thread, const int naming_slots[BURST_NAMES], int64_t from_ns);
/* Moves `cursor->burst` on to the next burst, measured or not; false after the last. */
bool burst_next(BurstCursor *cursor);

static inline bool burst_is_running(const Burst *burst)
{
    return burst->running_ns > burst->end_ns - burst->begin_ns - burst->running_ns;
}

/* The threads that did the burst's work: more than 1 for a threaded library call. */
uint32_t burst_threads(const Counters *counters, const Burst *burst);
