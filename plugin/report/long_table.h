/* report's CSV and JSON, written a block of regions at a time so that they need little memory. */
#pragma once

#include "base/output.h"
#include "report/report.h"

/* `format` is not text. `comparison` may be NULL. */
MUST_CHECK bool long_table_write(const Findings *findings, const Comparison *comparison,
                                 Format format, Output *output, GError **error);
