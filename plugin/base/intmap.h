/* A map from 64-bit keys to 32-bit values, for look-ups in inner loops. A zeroed map is empty. */
#pragma once

#include "base/error.h"

#define INTMAP_ABSENT UINT32_MAX

typedef struct {
    int64_t key;
    uint32_t value; /* INTMAP_ABSENT in a free entry */
} IntMapEntry;

typedef struct {
    IntMapEntry *entries;
    size_t capacity, count;
    int shift;
} IntMap;

/* `value` must not be INTMAP_ABSENT. */
void intmap_set(IntMap *map, int64_t key, uint32_t value);
/* Empties the map for another fill. A small one keeps its memory. */
void intmap_restart(IntMap *map);
void intmap_clear(IntMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IntMap, intmap_clear)

/* The key's entry, or the free one where it belongs. The map must have entries. */
static inline IntMapEntry *intmap_entry(const IntMap *map, int64_t key)
{
    size_t at = (uint64_t)key * 0x9e3779b97f4a7c15U >> map->shift;
    while (G_UNLIKELY(map->entries[at].key != key) && map->entries[at].value != INTMAP_ABSENT)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static inline uint32_t intmap_get(const IntMap *map, int64_t key)
{
    return G_LIKELY(map->entries) ? intmap_entry(map, key)->value : INTMAP_ABSENT;
}

/* Gives keys the numbers 0, 1, 2... as they are first met. */
static inline uint32_t intmap_number(IntMap *map, int64_t key)
{
    uint32_t number = intmap_get(map, key);
    if (G_UNLIKELY(number == INTMAP_ABSENT)) {
        number = (uint32_t)map->count;
        intmap_set(map, key, number);
    }
    return number;
}

/* One key for two numbers. */
static inline int64_t pair_key(uint32_t first, uint32_t second)
{
    return (int64_t)((uint64_t)first << 32 | second);
}
