/*
 * The roofline as a picture, for the SVG, the HTML report and the page alike. The caller draws the
 * single bursts, since only it has them:
 *
 *     g_autoptr(Plot) plot = plot_new(&regions, &style);
 *     ... add the bursts' colours to plot->legend ...
 *     plot_begin(plot, plot_fitted_view(plot, where_the_bursts_are), out);
 *     ... draw the bursts on plot->axes ...
 *     plot_end(plot, out);
 */
#pragma once

#include "report/marks.h"
#include "report/roof_lines.h"

typedef enum {
    LEGEND_BELOW,
    LEGEND_ABOVE,
    LEGEND_HIDDEN,
} LegendPlace;

typedef struct {
    const char *title;
    double width, height;
    double font_scale, legend_scale, line_scale, point_scale; /* 1 is the usual size */
    LegendPlace legend_place;
    bool has_binary_ticks;
    const Roofs *second_roofs; /* or NULL */
} PlotStyle;

typedef struct {
    MarkedRegions regions;
    PlotStyle style;
    GArray *marks;
    RoofLines roofs[2];
    PlotLegend *legend;

    /* Set by plot_begin. */
    Axes axes;
    Layout *layout;
    IntMap covered; /* squares of the font's size that have bursts */
} Plot;

/* The projection must have a kind. */
Plot *plot_new(const MarkedRegions *regions, const PlotStyle *style);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

/* The smallest view of the bursts, the major regions and the ridges. */
Box plot_fitted_view(const Plot *plot, Box bursts);
void plot_begin(Plot *plot, Box view, GString *out);
/* Asks labels to keep off some bursts. */
void plot_cover(Plot *plot, Spot spot);

/* A cell of a density of bursts. Columns go right, and rows down. */
typedef struct {
    int column, row;
    uint32_t colour;
    double share; /* its time over that of the fullest cell */
} DensityCell;

/* Draws an array of DensityCell. The cell at column 0 and row 0 fills `first`. */
void plot_draw_density(Plot *plot, const GArray *cells, Box first, GString *out);
void plot_end(Plot *plot, GString *out);
