/*
 * The code with which a tracing copy writes out its addresses. Each pass writes the Traced's
 * address; then %rcx if the block repeats; then each access's address, and a gather's indices after
 * that.
 */
#pragma once

#include "record/count/emit.h"

enum {
    TRACING_INDEX_WORDS = 8,
    /* The buffer ends at a multiple of this, and has as much again to spare for the last pass. */
    TRACING_SPARE_BYTES = 1 << 16,
};

typedef struct {
    Emitter *out;
    Traced *traced;
    int accesses, words; /* so far */
    bool has_fixed_places;
} Tracing;

/* Begins the copy of the decoded block. False if there is nothing to trace. */
bool tracing_begin(Tracing *tracing, Emitter *out, Copier *copier, Block *block);
/* Goes before each instruction. It leaves no register borrowed that the instruction uses. */
void tracing_add(Tracing *tracing, const Instruction *instruction, const Instruction *last);
