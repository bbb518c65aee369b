/* The blocks of machine code that a recording ran, and the loops that their branches make. */
#pragma once

#include "base/column.h"
#include "base/intmap.h"
#include "record/count/counts.h"

#define FLOW_NONE UINT32_MAX

/*
 * A block may run on into another that ends with it. Its own part is what lies before that one, so
 * the parts do not overlap, and each is in one loop.
 */
typedef struct {
    uint32_t object;
    uint64_t address, end, target; /* as in the object's file; the end is 0 until it is described */
    unsigned exits;                /* CountExits */
    double weights[COUNT_KINDS];   /* of a pass through all of it */
    double passes, modelled_passes, modelled_lines[COUNT_TRAFFIC_KINDS];

    /* Set by flow_find_loops. */
    uint32_t runs_into; /* a block, or FLOW_NONE */
    uint32_t loop; /* the first block of the innermost loop that holds its part, or FLOW_NONE */
    uint32_t next_in_loop; /* from its first block on; or FLOW_NONE */
    double part_passes;
    double entries; /* of the loop that it is the first block of; 0 if that is not known */
} FlowBlock;

/* A zeroed one is empty. */
typedef struct {
    COLUMN(FlowBlock) blocks;
    IntMap numbers;
    uint32_t *by_address;
} Flow;

/* The number of the block at an address, which is added if it is new. */
uint32_t flow_add_block(Flow *flow, Pool *pool, uint32_t object, uint64_t address);
/* After the last block. It also turns what the cache model saw into weights. */
void flow_find_loops(Flow *flow);
/* After that: the block whose part holds an address, or FLOW_NONE. */
uint32_t flow_find_part(const Flow *flow, uint32_t object, uint64_t address);
/* The weight of a pass through a block's part, as the pass through `entered` reaches it. */
double flow_part_weight(const Flow *flow, const FlowBlock *entered, const FlowBlock *part,
                        CountKind kind);
void flow_clear(Flow *flow);

/* One number for an address of any object. Addresses in a file are far below 2^44. */
static inline int64_t flow_key(uint32_t object, uint64_t address)
{
    return (int64_t)((uint64_t)object << 44 ^ address);
}

static inline const FlowBlock *flow_next_part(const Flow *flow, const FlowBlock *part)
{
    return part->runs_into == FLOW_NONE ? NULL : &flow->blocks.at[part->runs_into];
}
