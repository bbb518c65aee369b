/* The stored bursts in a view of the plot: as points if they are few, or else as a density. */
#pragma once

#include "report/roofline_plot.h"
#include "web/paint.h"

typedef struct Cloud Cloud;

/* One pass over what the filter takes. The filter and the painter must outlive the result. */
Cloud *cloud_new(const Filter *filter, const Painter *painter, Box view, const PlotStyle *style);
void cloud_free(Cloud *cloud);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cloud, cloud_free)

/* `roofline` has the regions of what the filter takes. */
void cloud_explain(Cloud *cloud, const Roofline *roofline, PlotLegend *legend);
/* Between plot_begin and plot_end. */
void cloud_draw(Cloud *cloud, Plot *plot, GString *out);
/* Accounts for every point (in view, outside it, without work, or not measured) and the selection.
 */
json_t *cloud_json(const Cloud *cloud);
