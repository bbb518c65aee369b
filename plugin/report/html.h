/* A self-contained HTML page. Tables come from base/table.h, facts from base/facts.h. */
#pragma once

#include "base/error.h"

/* Every text is escaped. The title is also the first heading. */
void html_begin(GString *out, const char *title);
void html_heading(GString *out, const char *text);
void html_paragraph(GString *out, const char *text);
void html_end(GString *out);
