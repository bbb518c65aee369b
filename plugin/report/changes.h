/* How a run and its regions moved since a baseline, as a sentence and as tables. */
#pragma once

#include "analysis/comparison.h"
#include "base/table.h"

/* What is compared, and by how much the run got shorter. A new string. */
char *changes_summary(const Comparison *comparison, const Roofline *roofline);
/* For people: the total, and then the regions whose time changed most. */
Table *changes_table(const Comparison *comparison, const Roofline *roofline);
/*
 * report_regions with the baseline's columns, for at most so many regions. As many that only the
 * baseline has follow them, with no time. `comparison` may be NULL.
 */
Table *changes_regions(const Comparison *comparison, const Roofline *roofline, size_t regions_max);
/* The baseline's length over the run's. */
double changes_run_speedup(const Comparison *comparison);
