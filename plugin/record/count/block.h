/* Finds and weighs the program's basic blocks. */
#pragma once

#include "record/count/copier.h"

/* NULL if no block begins there yet. */
Block *block_find(const Copier *copier, uintptr_t address);

/* Finds or makes it. One with no instructions stands for native code. NULL if there is no memory.
 */
Block *block_get(Copier *copier, Range *range, uintptr_t address);

/* Fills the copier's `body` with the block's instructions, if it does not hold them already. */
void block_decode(Copier *copier, const Block *block);

bool block_is_counted(const Block *block);

static inline bool block_loops(const Block *block)
{
    return block->exits == (COUNT_EXIT_NEXT | COUNT_EXIT_TARGET) && block->target == block->address;
}

static inline uint64_t block_plain_passes(const Block *block)
{
    return block->copies[COPY_PLAIN].counter ? *block->copies[COPY_PLAIN].counter : 0;
}

/* In one pass. */
static inline double block_bytes_moved(const Block *block)
{
    return (double)block->weights[COUNT_BYTES] / COUNT_WEIGHT_ONE;
}
