/* Gives keys the numbers 0, 1, 2... as they are first met. */
#pragma once

#include "base/intmap.h"

static inline uint32_t intmap_number(IntMap *map, int64_t key)
{
    uint32_t number = intmap_get(map, key);
    if (G_UNLIKELY(number == INTMAP_ABSENT)) {
        number = (uint32_t)map->count;
        intmap_set(map, key, number);
    }
    return number;
}

/* One key for two such numbers. */
static inline int64_t pair_key(uint32_t first, uint32_t second)
{
    return (int64_t)((uint64_t)first << 32 | second);
}
