/* Stable sorting of records by time, and searching them, within the job's memory. */
#pragma once

#include "base/pool.h"

#include <string.h>

/* Sorts items that begin with an int64_t. Nearly sorted input takes nearly linear time. */
void sort_by_time(Pool *pool, void *items, size_t count, size_t item_bytes);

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
