/*
 * The loops of a counted recording, as regions. Code in no loop is in its function's region, and
 * loops with one name, such as a vector loop and its remainder, are one region.
 */
#pragma once

#include "record/merge/flow.h"
#include "record/merge/symbols.h"

typedef struct {
    uint32_t block;
    int64_t passes, window_passes;
} BlockPasses;

/* One thread's passes since those before. */
typedef struct {
    int64_t time_ns; /* on the node's clock */
    size_t first, end;
    size_t next; /* of the same thread, + 1; or 0 */
} PassReport;

typedef struct {
    double counts[COUNT_KINDS], window_instructions;
} LoopCounts;

typedef struct {
    double bytes, modelled_bytes;
    double trips, trips_passes; /* for each entry, of the machine's loop with the most passes */
    LoopCounts sum;             /* while a report is added up */
    bool is_in_sum;
} LoopRegion;

/* A zeroed one is empty. */
typedef struct {
    Flow flow;
    COLUMN(BlockPasses) passes;
    COLUMN(PassReport) reports;
    COLUMN(struct {
        uint32_t object;
        uint64_t address;
    }) samples; /* in the copy, each address once */
    IntMap sampled;

    /* Set by loops_name. Only regions that were sampled have a name, and so a value. */
    ValueNames names;
    uint32_t *block_values;
    LoopRegion *regions; /* by value */
} Loops;

void loops_add_sample(Loops *loops, Pool *pool, uint32_t object, uint64_t address);
/* After all threads' blocks, passes and samples. */
void loops_name(Loops *loops, Symbols *symbols);
/* After that: the value of the region of a sample in the copy; 0 if its block is not known. */
uint32_t loops_find(const Loops *loops, uint32_t object, uint64_t address);
/* The value for a sample that no block accounts for. */
uint32_t loops_add_uncounted(Loops *loops, Symbols *symbols, uint32_t object, uint64_t address);

typedef void LoopVisitor(void *data, uint32_t value, const LoopRegion *region);
/* Gives each region of a report, with its `sum`. */
void loops_add_up(Loops *loops, const PassReport *report, LoopVisitor *visit, void *data);
void loops_clear(Loops *loops);
