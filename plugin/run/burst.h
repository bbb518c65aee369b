/*
 * The bursts of a thread: the intervals between its consecutive counter readings. In a trace
 * without counters they are its states, and the gaps between those.
 */
#pragma once

#include "run/counters.h"

typedef struct {
    int64_t begin_ns, end_ns;
    int64_t running_ns;     /* of it, in state 1; all of it in a thread without states */
    bool is_counted;        /* some counter has a value for it, if none of `counts` */
    bool has_small_counts;  /* all are known to fit in 32 bits */
    CounterMask impossible; /* left out of `counts`, since no core could count so much */
    Counts counts;
} Burst;

/* The counters that a reading starts with, for as long as each comes once and has 32 bits. */
typedef struct {
    unsigned count;
    uint16_t heads[COUNTERS_MAX]; /* the first two bytes of each event */
    uint8_t roles[COUNTERS_MAX];
    CounterMask present;
} ReadingLayout;

typedef struct {
    Burst burst;
    const Event *counts_first, *counts_end; /* events of its reading that are all counters */
    size_t first_line;        /* no later than the first event line after the burst's begin */
    int64_t running_until_ns; /* where the last Running state that began in or before it ends */

    struct {
        const Counters *counters;
        const Thread *thread;
        bool all_states, has_readings;
        size_t line, state;
        int64_t from_ns, end_ns; /* the end is that of the thread's data */
        int64_t markers_from_ns; /* later readings are the cutter's */
        ReadingLayout layout;
        CounterMask totals_known;
        double totals[COUNTERS_MAX];
    } private;
} BurstCursor;

/*
 * The first burst will be the first that ends after `from_ns`, which is below INT64_MAX. Without
 * `all_states`, only bursts that are mostly Running are given.
 */
void burst_cursor_start(BurstCursor *cursor, const Counters *counters, uint32_t thread,
                        int64_t from_ns, bool all_states);
/* Moves `cursor->burst` on to the next burst, measured or not; false after the last. */
bool burst_next(BurstCursor *cursor);

/* For a cursor over all states whose `running_ns` does not matter: spares it the earlier states. */
static inline void burst_cursor_ignore_states(BurstCursor *cursor)
{
    cursor->private.state = cursor->private.thread->states.count;
}

static inline bool burst_is_running(const Burst *burst)
{
    return burst->running_ns > burst->end_ns - burst->begin_ns - burst->running_ns;
}

/* The threads that did the burst's work: more than 1 for a threaded library call. */
uint32_t burst_threads(const Counters *counters, const Burst *burst);
