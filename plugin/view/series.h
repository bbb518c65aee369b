/* One object's value over time: what every operator takes and gives. */
#pragma once

#include "base/column.h"
/* Times are in ticks, the trace file's unit, and real, because Paraver's are. */
typedef struct {
    double begin, value;
} Step;

/*
 * A step ends where the next begins, and may have no length. The last begins at the trace's end and
 * stands for all that would follow. `at[count]` exists too, and gives it that same end.
 */
typedef COLUMN(Step) Series;

static inline double step_end(const Step *step)
{
    return step[1].begin;
}

static inline double step_length(const Step *step)
{
    return step[1].begin - step->begin;
}

static inline const Step *series_last(const Series *series)
{
    return series->at + series->count - 1;
}

/* Call it after the last step is added. */
static inline void series_close(Pool *pool, Series *series)
{
    column_reserve(pool, series, 1);
    series->at[series->count] = series->at[series->count - 1];
}

static inline void series_set_zero(Pool *pool, Series *series, double trace_end)
{
    column_restart(pool, series, 3);
    series->at[series->count++] = (Step){0};
    series->at[series->count++] = (Step){trace_end};
    series_close(pool, series);
}
