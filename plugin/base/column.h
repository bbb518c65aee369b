/* A typed, growing array in a pool. A zeroed column is empty. */
#pragma once

#include "base/pool.h"

#include <string.h>

#define COLUMN(Type)                                                                               \
    struct {                                                                                       \
        typeof(Type) *at;                                                                          \
        size_t count, capacity;                                                                    \
    }

/* Sets the room for items; `items` must be at least the count. */
#define column_resize(pool, column, items)                                                         \
    ((column)->capacity = (items),                                                                 \
     (column)->at = pool_resize(pool, (column)->at, (column)->count * sizeof *(column)->at,        \
                                (column)->capacity * sizeof *(column)->at))

/* Makes room for `more` items after the last. */
#define column_reserve(pool, column, more)                                                         \
    (G_UNLIKELY((column)->count + (more) > (column)->capacity)                                     \
         ? (void)column_resize(pool, column, MAX((column)->count + (more), 2 * (column)->count))   \
         : (void)0)

#define column_push(pool, column, ...)                                                             \
    (column_reserve(pool, column, 1), (column)->at[(column)->count++] = (__VA_ARGS__))

/* Fills the empty column `to` with the items of `from`, and no room for more. */
#define column_copy(pool, to, from)                                                                \
    ((from)->count > 0 ? (void)memcpy(column_resize(pool, to, (from)->count), (from)->at,          \
                                      (from)->count * sizeof *(to)->at)                            \
                       : (void)0,                                                                  \
     (to)->count = (from)->count)

/* Empties the column, with room for `most` items and for slightly larger fills to come. */
#define column_restart(pool, column, most)                                                         \
    ((column)->count = 0, (most) > (column)->capacity                                              \
                              ? (void)column_resize(pool, column, (most) + (most) / 4)             \
                              : (void)0)

#define column_clear(column)                                                                       \
    (pool_release((column)->at), (column)->at = NULL, (column)->count = (column)->capacity = 0)
