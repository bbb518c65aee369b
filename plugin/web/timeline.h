/* The timeline under the plot: when and on which threads the stored bursts ran. */
#pragma once

#include "web/paint.h"

enum {
    TIMELINE_COLUMNS_MAX = 4096,
    TIMELINE_ROWS_MAX = 512,
};

typedef struct {
    const Filter *filter;
    const Painter *painter;
    double begin_ns, end_ns;
    uint32_t columns, rows; /* with fewer rows than threads, neighbours share a row */
} Timeline;

/*
 * {columns, rows, pixels}: rows from the top, and red, green, blue and opacity, in base 64. A pixel
 * with any selected time shows that, so no selected burst is too short to see.
 */
json_t *timeline_json(Timeline timeline);
