/* A metric over time, looked up by Paraver's records. Safe from several threads. */
#pragma once

#include "paraver/module/kernel.h"
#include "view/series.h"

/* Without threads, all is 0. */
typedef struct {
    const Series *threads;
    uint32_t thread_count;
    uint32_t trace_number; /* never that of another trace, as an address may be */
} Values;

/* The value from the record's time on. */
double values_at(const Values *values, KRecord *record);
/* True for one event of each counter reading. */
bool values_change_at(const Values *values, KRecord *event);
