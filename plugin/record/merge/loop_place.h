/* Where a loop stands in the source, from debug information. */
#pragma once

#include "record/merge/units.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t begin, end; /* as in the object's file */
} CodeRange;

typedef struct {
    const char *function, *file; /* NULL if unknown */
    int line;
} SourcePlace;

#ifdef HAVE_DW
/* The function is given only if the loop's was inlined. There is at least one range. */
SourcePlace loop_place_find(GArray *units, const CodeRange *ranges, size_t count);
#endif
