/* Stable sorting of records by time, within the job's memory. */
#pragma once

#include "base/pool.h"

/* Sorts items that begin with an int64_t. Nearly sorted input takes nearly linear time. */
void sort_by_time(Pool *pool, void *items, size_t count, size_t item_bytes);
