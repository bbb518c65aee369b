/* The plot of `report`. Its bursts are a grey density, which takes one walk and little memory. */
#pragma once

#include "analysis/findings.h"
#include "report/roofline_plot.h"

/*
 * Appends the SVG. PLOT_KIND_COUNT is the trace's default, and `comparison` may be NULL. Fails if
 * the trace does not count that work. All MPI ranks must call it.
 */
MUST_CHECK bool report_plot(const Findings *findings, const Comparison *comparison, PlotKind kind,
                            GString *out, GError **error);
