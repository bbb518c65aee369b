/* A model of a core's data caches: least recently used lines go first, and a store allocates. */
#pragma once

#include "record/count/counts.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CACHE_LINE_SHIFT = 6,
    /* In a way, below the line's number. */
    CACHE_DIRTY = 1,
    CACHE_OLD = 2, /* last touched in an earlier window */
    CACHE_FLAG_BITS = 2,
};

typedef struct {
    size_t bytes; /* 0 if the CPU has no such level */
    unsigned ways, cpus;
} CacheShape;

typedef struct {
    uint32_t *ways; /* of each set, the last used first */
    uint32_t set_count, way_count;
} CacheLevel;

typedef struct {
    CacheLevel levels[COUNT_CACHE_LEVELS];
    uint32_t all_l3_sets;
    /* Of L3 in this window. */
    uint64_t first_touches, evictions;
    bool old_lines_are_gone;
    bool all_fits; /* the program has no more memory than L3, so a line that is new here is old
                      there */
} Caches;

/* This machine's, from sysfs. False if it does not tell. */
bool cache_shapes_read(CacheShape *shapes);

/* False if there is no memory. */
bool caches_start(Caches *caches, const CacheShape *shapes);
/* Goes on after accesses that were not seen, with L3 shared by so many threads. */
void caches_begin_window(Caches *caches, unsigned threads);

/* Adds to `lines`: the misses of each level, then the write-backs. */
void caches_touch_line(Caches *caches, uint64_t line, bool writes, uint64_t *lines);

static inline void caches_touch(Caches *caches, uint64_t address, unsigned bytes, bool writes,
                                uint64_t *lines)
{
    const CacheLevel *l1 = &caches->levels[0];
    uint64_t line = address >> CACHE_LINE_SHIFT, last = (address + bytes - 1) >> CACHE_LINE_SHIFT;
    uint32_t newest = l1->ways[(line & (l1->set_count - 1)) * l1->way_count];
    if ((newest | !writes) != ((uint32_t)line << CACHE_FLAG_BITS | CACHE_DIRTY))
        caches_touch_line(caches, line, writes, lines);
    if (last != line)
        caches_touch_line(caches, last, writes, lines);
}
