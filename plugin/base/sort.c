#include "base/sort.h"

#include <string.h>

static inline int64_t time_of(const char *item)
{
    int64_t time;
    memcpy(&time, item, sizeof time);
    return time;
}

/* Merges the sorted ranges [left, right) and [right, end). */
static void merge(char *left, char *right, const char *end, size_t item_bytes, char *spare)
{
    while (left < right && time_of(left) <= time_of(right))
        left += item_bytes;
    const char *spare_end = mempcpy(spare, left, (size_t)(right - left));
    for (; spare < spare_end; left += item_bytes) {
        char **from = right < end && time_of(right) < time_of(spare) ? &right : &spare;
        memcpy(left, *from, item_bytes);
        *from += item_bytes;
    }
}

static void merge_sort(char *items, size_t count, size_t item_bytes, char *spare)
{
    if (count < 2)
        return;
    char *middle = items + count / 2 * item_bytes;
    merge_sort(items, count / 2, item_bytes, spare);
    merge_sort(middle, count - count / 2, item_bytes, spare);
    if (time_of(middle) < time_of(middle - item_bytes))
        merge(items, middle, items + count * item_bytes, item_bytes, spare);
}

void sort_by_time(Pool *pool, void *items, size_t count, size_t item_bytes)
{
    const char *first = items;
    size_t sorted = 1;
    while (sorted < count &&
           time_of(first + (sorted - 1) * item_bytes) <= time_of(first + sorted * item_bytes))
        pool_trim_at_step(pool, ++sorted);
    if (sorted >= count)
        return;
    pool_auto char *spare = pool_alloc(pool, count / 2 * item_bytes);
    merge_sort(items, count, item_bytes, spare);
}
