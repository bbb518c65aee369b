/* For a column that is a buffer, filled again and again. */
#pragma once

#include "base/column.h"

/* Empties the column, with room for `most` items and for slightly larger fills to come. */
#define column_restart(pool, column, most)                                                         \
    ((column)->count = 0, (most) > (column)->capacity                                              \
                              ? (void)column_resize(pool, column, (most) + (most) / 4)             \
                              : (void)0)
