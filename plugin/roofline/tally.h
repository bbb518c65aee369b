/* Exact sums over bursts, one row a region. The order of adding makes no difference. */
#pragma once

#include "base/exact.h"
#include "roofline/selection.h"

typedef enum {
    SUM_BURSTS,
    SUM_NS,
    SUM_WAITING_NS,      /* not in state 1 */
    SUM_SHARED_NS,       /* in bursts that other regions have a part of */
    SUM_COMPLETE_NS,     /* in bursts that have every summed counter */
    SUM_BYTES,           /* of the bursts that have bytes... */
    SUM_MOVES,           /* ...and their loads and stores */
    SUM_EXTRA_THREAD_NS, /* time x the threads beyond one that a library used */
    SUM_LEAST_BYTES_NS,  /* in bursts whose bytes are a lower bound */
    /* Then for each counter: its count, and the time of the incomplete bursts that have it. */
    SUM_COUNTERS,
} Sum;

typedef struct {
    Pool *pool;
    size_t row_length;
    IntMap rows;
    COLUMN(int64_t) regions;
    COLUMN(Exact) sums;
    uint32_t most_threads;
} Tally;

void tally_init(Tally *tally, const Selection *selection);
void tally_clear(Tally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

/* Adds the picker's current burst to the rows of its regions. */
void tally_add(Tally *tally, const Picker *picker);
/* Adds a worker's own tally. Workers may call it at once. */
void tally_merge(Tally *tally, const Tally *other);
/* Adds all selected bursts of the trace, in parallel and over all ranks. */
void tally_add_selection(Tally *tally, const Selection *selection);

static inline const Exact *tally_row(const Tally *tally, size_t row)
{
    return tally->sums.at + row * tally->row_length;
}
