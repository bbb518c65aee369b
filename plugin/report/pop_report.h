/* The POP metrics as text and tables. */
#pragma once

#include "analysis/pop.h"
#include "base/table.h"

typedef enum {
    GRADE_NONE, /* not an efficiency, or no value */
    GRADE_GOOD,
    GRADE_FAIR,
    GRADE_POOR,
    GRADE_COUNT,
} Grade;

/* POP audits look into what is below 80%. */
#define POP_GOOD_MIN 0.8
#define POP_FAIR_MIN 0.6

Grade pop_grade(double efficiency);
Grade pop_value_grade(const PopColumn *column, PopMetricId id);
/* "95.2%", "1.872" or "-", as a new string. */
char *pop_value_text(const PopColumn *column, PopMetricId id);
/* What the columns' labels count. */
const char *pop_label_title(const Pop *pop);

/* Whether a run's regions tell more than the run as a whole. */
static inline bool pop_shows_regions(const PopRun *run)
{
    return run->regions.count > 1 && run->loads.useful.count > 1 && !run->is_lower_bound;
}

/* How many of its regions, the longest first, have 1% of the time. */
size_t pop_count_notable_regions(const PopRun *run, size_t most);

/* `coloured` adds a terminal's escape codes. */
void pop_write_text(const Pop *pop, bool coloured, GString *out);
/* One row a run, with every metric. */
Table *pop_runs_table(const Pop *pop);
Table *pop_threads_table(const Pop *pop);
Table *pop_regions_table(const PopRun *run, size_t rows_max);
/* In pop_json.c. */
json_t *pop_json(const Pop *pop);
