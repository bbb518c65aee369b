/* A model of a core's data caches: least recently used lines go first, and a store allocates. */
#pragma once

#include "record/count/counts.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CACHE_LINE_SHIFT = 6,
    CACHE_PAGE_SHIFT = 12,
    CACHE_DIRTY = 1, /* in a way, below the line's number */
    /* L3 is modelled for one page in so many. Whole pages keep every stride in the sample. */
    CACHE_L3_SAMPLING = 8,
    /* A touch is far if its line has not had one within the last so many bytes of far touches. */
    CACHE_FAR_BYTES = 4 << 20,
};

/*
 * What the model counts, in lines: a Traffic's kinds, and then these. Only far touches can miss L3.
 * A short window can count them, but only a warm L3 tells which of them do miss.
 */
enum {
    CACHE_FAR = COUNT_TRAFFIC_KINDS,
    CACHE_FAR_MISSES,
    CACHE_FAR_WRITES, /* the first store after a far touch */
    CACHE_KINDS,
};

typedef struct {
    size_t bytes; /* 0 if the CPU has no such level */
    unsigned ways, cpus;
} CacheShape;

typedef struct {
    uint32_t *ways; /* of each set, the last used first */
    uint32_t set_count, way_count;
} CacheLevel;

/* Bytes since L3 was emptied. */
typedef struct {
    uint64_t far, filled; /* the second are those far touches that found a way empty */
} CacheProgress;

typedef struct {
    CacheLevel levels[COUNT_CACHE_LEVELS];
    uint32_t all_l3_sets;
    CacheProgress l3;
    bool all_fits; /* the program has no more memory than L3, so nothing misses it */
} Caches;

/* This machine's, from sysfs. False if it does not tell. */
bool cache_shapes_read(CacheShape *shapes);

/* False if there is no memory. */
bool caches_start(Caches *caches, const CacheShape *shapes);
/* Empties L3, and leaves the model the share of one of so many threads. */
void caches_empty_l3(Caches *caches, unsigned threads);
bool caches_have_full_l3(const Caches *caches);

/* These add to the CACHE_KINDS of `lines`. The second is for an address that is sampled. */
void caches_touch_line(Caches *caches, uint64_t line, bool writes, uint64_t *lines);
void caches_touch_l3(Caches *caches, uint64_t address, bool writes, uint64_t *lines);

/* The golden ratio spreads the pages of an array evenly over the sample, and over the sets. */
static inline uint64_t cache_hash_page(uint64_t address)
{
    return (address >> CACHE_PAGE_SHIFT) * 0x9e3779b97f4a7c15;
}

static inline bool cache_l3_samples(uint64_t address)
{
    return cache_hash_page(address) <= UINT64_MAX / CACHE_L3_SAMPLING;
}

static inline void caches_touch(Caches *caches, uint64_t address, unsigned bytes, bool writes,
                                uint64_t *lines)
{
    const CacheLevel *l1 = &caches->levels[0];
    uint64_t line = address >> CACHE_LINE_SHIFT, last = (address + bytes - 1) >> CACHE_LINE_SHIFT;
    uint32_t newest = l1->ways[(line & (l1->set_count - 1)) * l1->way_count];
    if ((newest | !writes) != ((uint32_t)line << 1 | CACHE_DIRTY))
        caches_touch_line(caches, line, writes, lines);
    if (last != line)
        caches_touch_line(caches, last, writes, lines);
}
