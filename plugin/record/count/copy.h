/* Writes the copy of a block, of the copier's present kind. */
#pragma once

#include "record/count/copier.h"

/* These return NULL if there is no memory near the block. */
uint8_t *copy_block(Copier *copier, Block *block);
/* The same, and look-ups find the copy from now on. */
uint8_t *copy_block_for_look_ups(Copier *copier, Block *block);

/* By a call's number. For each that is not 0, the copy first asks the dispatcher. */
typedef struct {
    uint8_t always[1 << 16], in_fine_ticks[1 << 16];
} WatchedCalls;

extern WatchedCalls watched_system_calls;
