/* Finds the fields and lines of trace text, 64 bytes at a time. It converts nothing. */
#pragma once

#include "base/vector.h"

enum {
    /* So many entries beyond the last of `field_ends` may be read; they are offsets in the text. */
    INDEX_MARGIN_FIELDS = 64
};

/* Set in the end of a line that is anything but numbers of 1 to 19 digits between colons. */
#define INDEX_IRREGULAR 0x80000000U

typedef struct {
    int32_t *field_ends; /* the offset of each ':' and newline; [0] is -1 */
    uint32_t *line_ends; /* where each newline is in field_ends; [0] is 0, and [1] the first */
    uint32_t line_count;

    size_t capacity;
    uint32_t *stray_lines; /* those with a byte that is no digit, colon or newline */
    uint64_t *bit_lists;   /* for list_bits_avx2 */
} Index;

/* `index` is zeroed or used. The text ends in a newline; 64 bytes on either side can be read. */
void index_build(Index *index, const char *text, size_t length, VectorPath path);
void index_clear(Index *index);

static inline bool index_is_irregular(const Index *index, size_t line)
{
    return index->line_ends[line + 1] & INDEX_IRREGULAR;
}
