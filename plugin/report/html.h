/* A self-contained HTML page. Tables come from base/table.h, facts from base/facts.h. */
#pragma once

#include "base/table.h"
#include "report/findings_text.h"

/* Every text is escaped. The title is also the first heading. */
void html_begin(GString *out, const char *title);
void html_heading(GString *out, const char *text);
void html_paragraph(GString *out, const char *text);
/* Says which of the options leave bursts out, if any do. */
void html_filters(GString *out, const RooflineOptions *options);
/* With a bar as long as its share of the run. */
void html_finding(GString *out, const FindingText *text, double share);
/* At most `rows_max` rows. If there are more than `unfolded`, a click shows the rest. */
void html_table(GString *out, const Table *table, size_t unfolded, size_t rows_max);
/* A section that opens on a click. */
void html_begin_fold(GString *out, const char *heading);
void html_end_fold(GString *out);
void html_end(GString *out);
