/* The roofs of the roofline plot, each labelled along its line. */
#pragma once

#include "report/projection.h"

enum {
    ROOF_PEAKS_MAX = 3
};

/* The roofs of one plot, in its units. A rate of 0 is absent. */
typedef struct {
    double bandwidths_gbs[LEVEL_COUNT];
    struct {
        double rate;
        char label[80];
    } peaks[ROOF_PEAKS_MAX]; /* the slopes end at the first; the others are dotted */
    bool is_second;          /* drawn dashed, for comparison */
} RoofLines;

/* Over the work of so many threads. Without `roofs`, there is at most the peak of issue. */
RoofLines roof_lines_new(const Projection *projection, const Roofs *roofs, uint32_t threads,
                         bool is_second);
/* Widens a box to the ridges and the peaks. */
void roof_lines_fit(const RoofLines *roofs, Box *box);
/* Shades what no code can reach. */
void roof_lines_shade(const RoofLines *roofs, const Axes *axes, GString *out);
/* Draws the lines, and adds them to the layout. */
void roof_lines_draw(const RoofLines *roofs, const Axes *axes, Layout *layout, GString *out);
/* Call it once all that the labels should avoid is in the layout. */
void roof_lines_label(const RoofLines *roofs, const Axes *axes, Layout *layout, GString *out);

static inline int32_t level_colour(Level level)
{
    return metric_get(METRIC_ROOF)->codes[ROOF_L1 + level].colour;
}
