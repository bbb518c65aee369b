/* The key to a plot, set in lines like text, so that it covers nothing. */
#pragma once

#include "report/svg.h"

typedef struct PlotLegend PlotLegend;

PlotLegend *plot_legend_new(void);
void plot_legend_free(PlotLegend *legend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlotLegend, plot_legend_free)

/* All texts are copied. A heading starts a group of entries. */
void plot_legend_add_heading(PlotLegend *legend, const char *text);
void plot_legend_add_text(PlotLegend *legend, const char *text);
void plot_legend_add_key(PlotLegend *legend, SvgShape shape, int32_t fill, int32_t rim,
                         const char *text);
/* A bar of colours between two texts. */
void plot_legend_add_ramp(PlotLegend *legend, const uint32_t *colours, size_t count,
                          const char *low, const char *high);
bool plot_legend_has_key(const PlotLegend *legend, SvgShape shape, int32_t fill);

/* Returns its height. With a NULL `out`, it only measures. */
double plot_legend_draw(const PlotLegend *legend, double left, double top, double width,
                        double font, GString *out);
