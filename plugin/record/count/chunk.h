/* Executable memory near the code that it copies, with that code's counters. */
#pragma once

#include "record/count/copier.h"

enum {
    NO_REGISTER = 4, /* %rsp, which is never borrowed */
};

/* Which original address an address in a copy stands for. */
typedef enum {
    MARK_RUN,    /* `original` in the block, and on from there byte for byte */
    MARK_INSIDE, /* `original` in the block */
    MARK_NEXT,   /* the block has run: its end */
    MARK_TARGET, /* the block has run: its target */
    MARK_BEFORE, /* the block has not begun */
    MARK_IN_RAX,
} MarkKind;

/* The program's state at each address of a copy from `offset` up to the next mark. */
typedef struct {
    Block *block;
    uint32_t offset;
    uint16_t original;
    uint8_t kind : 3;
    uint8_t uncounted : 5;         /* passes that have begun, and are not yet in the counter */
    uint8_t first : 4, second : 4; /* the registers whose values are in these slots */
} Mark;

typedef struct {
    uint8_t *begin, *at, *end;
    Mark *marks;
    uint32_t mark_count, mark_max;
} Area;

/* Room for a copy. The stubs are kept apart because each runs only once. */
typedef struct {
    Area code, stubs;
} Areas;

/* Areas that can reach `address`, with so much room for code; NULL if there is no such memory. */
Areas *chunk_find_room(Copier *copier, uintptr_t address, size_t bytes, size_t marks);
bool chunk_has_room(const Areas *areas, size_t bytes, size_t marks);
void chunk_add_counter(Areas *areas, Block *block, Copy *copy);
/* Writes the instruction that must follow each addition to the newest counter. */
void chunk_write_dirtying(Areas *areas);

/* The mark for an address of a copy, and the bytes from it to there. NULL for any other address. */
const Mark *chunks_find_mark(const Copier *copier, uintptr_t address, size_t *bytes_past);

/* Visits the block of each counter that has grown since the last call. Any thread may call it. */
void chunks_visit_grown(const Copier *copier, void (*visit)(Block *block, void *data), void *data);
/* Adds the passes since the last call, times their weights, to the copier's totals. */
void chunks_add_passes(Copier *copier);

/* Whether a 32-bit displacement reaches from anywhere in the chunk that holds `from`. */
bool chunk_reaches(const void *from, uintptr_t to);
