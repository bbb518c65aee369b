/* Finds the fields and lines of trace text, 64 bytes at a time, and converts the fields. */
#pragma once

#include "base/vector.h"

typedef struct {
    int32_t *field_ends; /* the offset of each ':' and newline; [0] is -1 */
    uint32_t *numbers;   /* of the field that follows each of those; see trace/digits.h */
    uint32_t *line_ends; /* where each newline is in field_ends */
    /* The lines that are anything but numbers of 1 to 19 digits between colons, then UINT32_MAX. */
    uint32_t *odd_lines;
    uint32_t line_count;
    size_t capacity;
} Index;

/* `index` is zeroed or used. The text ends in a newline; 64 bytes on either side can be read. */
void index_build(Index *index, const char *text, size_t length, VectorPath path);
void index_clear(Index *index);
