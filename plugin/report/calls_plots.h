/* The pictures of library calls. Each appends SVG, or nothing if there are no such calls. */
#pragma once

#include "analysis/calls_groups.h"

/* Bars of each group's share of the calls and of the time. */
void calls_plot_shares(const Calls *calls, CallKey key, const char *prefix, const char *title,
                       GString *out);

/* For each GEMM routine, heat maps of the shapes of its three matrices, by calls and by time. */
void calls_plot_gemm(const Calls *calls, GString *out);
