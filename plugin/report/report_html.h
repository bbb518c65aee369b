/* The page of `report --html`: findings, the plot, the regions, the POP summary and the profile. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/findings.h"

/* Before the load. */
MUST_CHECK bool report_html_want(Trace *trace, const RooflineOptions *options, GError **error);
/* Adds what takes more than the roofline's walk: the worst slowdown, if any work repeats. */
void report_complete_findings(Findings *findings, const RooflineOptions *options);
/* `comparison` may be NULL, and `plot` empty. A section that the trace cannot give says why. */
MUST_CHECK bool report_html(const Findings *findings, const Comparison *comparison,
                            const RooflineOptions *options, const char *plot, GString *page,
                            GError **error);
