/* A roofline as facts and tables, which text, CSV, JSON, HTML and the page all show. */
#pragma once

#include "analysis/findings.h"
#include "base/facts.h"
#include "base/table.h"
#include "roofline/roofline.h"

/* Which trace, filters, counters and roofs, and how much of the time was measured. */
Facts *report_facts(const Findings *findings, const RooflineOptions *options);

/* The total, then the regions. With a baseline, CSV and JSON gain its columns. */
Table *report_regions(const Roofline *roofline, const Roofline *baseline);
/* For people: only the first `rows_max` rows of that, and the count of the rest. */
Table *report_top_regions(const Roofline *roofline, size_t rows_max);
/* For people: how the total and each region moved. */
Table *report_changes(const Roofline *roofline, const Roofline *baseline);
/* What the columns and the marks on the first `rows_max` rows mean. `breakdown` may be NULL. */
Facts *report_notes(const Roofline *roofline, const Roofline *breakdown, size_t rows_max);
/* "Inside main, by sampled function", as a new string. The findings must have a breakdown. */
char *report_breakdown_heading(const Findings *findings);

/* The document of --format json. `baseline` may be NULL. */
json_t *report_json(const Findings *findings, const Roofline *baseline);

/* A new table from names to the Regions of a roofline. */
GHashTable *report_index_regions(const Roofline *roofline);
