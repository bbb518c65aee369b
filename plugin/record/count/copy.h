/* Writes the copy of a block, of the copier's present kind. */
#pragma once

#include "record/count/copier.h"

/* These return NULL if there is no memory near the block. */
uint8_t *copy_block(Copier *copier, Block *block);
/* The same, and look-ups find the copy from now on. */
uint8_t *copy_block_for_look_ups(Copier *copier, Block *block);

/* Not 0 for each system call that the dispatcher must see first. It has every 16-bit number. */
extern uint8_t watched_system_calls[];
