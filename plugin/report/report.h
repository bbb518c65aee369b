/* A roofline as facts and tables, which text, CSV, JSON, HTML and the page all show. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/findings.h"
#include "base/facts.h"
#include "base/table.h"
#include "roofline/roofline.h"

/* Which trace, filters, counters and roofs, and how much of the time was measured. */
Facts *report_facts(const Findings *findings, const RooflineOptions *options);

/* The total and then the regions, in at most `rows_max` rows, and the count of the rest. */
Table *report_top_regions(const Roofline *roofline, size_t rows_max);
/* One more row for such a table; and only the cell with a region's name and marks. */
void report_add_region(Table *table, const Roofline *roofline, const Region *region);
void report_add_name(Table *table, const Region *region);
/* What the columns and the marks on the first `rows_max` rows mean. `breakdown` may be NULL. */
Facts *report_notes(const Roofline *roofline, const Roofline *breakdown, size_t rows_max);
/* "Inside main, by sampled function", as a new string. The findings must have a breakdown. */
char *report_breakdown_heading(const Findings *findings);

/* The document of --format json, with at most so many regions of each list. `comparison` may be
 * NULL. */
json_t *report_json(const Findings *findings, const Comparison *comparison, size_t regions_max,
                    size_t breakdown_max);
