#include "base/intmap.h"

#include <string.h>

/* Small maps are kept sparse, so that a look-up rarely takes a second step. */
enum {
    FIRST_CAPACITY_LOG2 = 6,
    SPARSE_CAPACITY_MAX = 4096,
    KEPT_CAPACITY_MAX = 1024, /* wiping more would cost more than most fills do */
};

static void intmap_grow(IntMap *map)
{
    IntMap old = *map;
    map->shift = old.entries ? old.shift - 1 : 64 - FIRST_CAPACITY_LOG2;
    map->capacity = (size_t)1 << (64 - map->shift);
    map->entries = g_new(IntMapEntry, map->capacity);
    memset(map->entries, 0xff, map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value != INTMAP_ABSENT)
            *intmap_entry(map, old.entries[i].key) = old.entries[i];
    g_free(old.entries);
}

void intmap_set(IntMap *map, int64_t key, uint32_t value)
{
    if (map->count * (map->capacity < SPARSE_CAPACITY_MAX ? 32 : 2) >= map->capacity)
        intmap_grow(map);
    IntMapEntry *entry = intmap_entry(map, key);
    map->count += entry->value == INTMAP_ABSENT;
    *entry = (IntMapEntry){key, value};
}

void intmap_clear(IntMap *map)
{
    g_free(map->entries);
    *map = (IntMap){0};
}

void intmap_restart(IntMap *map)
{
    if (map->capacity > KEPT_CAPACITY_MAX)
        intmap_clear(map);
    for (size_t i = 0; i < map->capacity; i++)
        map->entries[i].value = INTMAP_ABSENT;
    map->count = 0;
}
