/* Look-ups in what sort_by_time has sorted. */
#pragma once

#include <stdint.h>
#include <string.h>

/* The index of the first item whose leading int64_t is at least `key`; `count` if there is none. */
static inline size_t search_first(const void *items, size_t count, size_t item_bytes, int64_t key)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int64_t found;
        memcpy(&found, (const char *)items + middle * item_bytes, sizeof found);
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
