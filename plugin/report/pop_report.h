/* The POP metrics as text and tables. */
#pragma once

#include "analysis/pop.h"
#include "base/facts.h"
#include "base/table.h"

typedef enum {
    GRADE_NONE, /* not an efficiency, or no value */
    GRADE_GOOD,
    GRADE_FAIR,
    GRADE_POOR,
    GRADE_COUNT,
} Grade;

Grade pop_grade(const PopColumn *column, PopMetricId id);
/* "95.2%", "1.872" or "-", as a new string. */
char *pop_value_text(const PopColumn *column, PopMetricId id);
/* What the columns' labels count. */
const char *pop_label_title(const Pop *pop);

/* The indented table. `coloured` adds a terminal's escape codes. */
void pop_write_text(const Pop *pop, bool coloured, GString *out);
/* The largest loss, the runs, and their notes. */
Facts *pop_facts(const Pop *pop);
/* One row a run, with every metric. */
Table *pop_runs_table(const Pop *pop);
Table *pop_threads_table(const Pop *pop);
json_t *pop_json(const Pop *pop);
