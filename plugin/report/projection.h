/* Which roofline is drawn, and where a burst or a region lies on it. */
#pragma once

#include "report/axes.h"
#include "roofline/roofline.h"

typedef enum {
    PLOT_FLOPS,        /* the CARM */
    PLOT_INSTRUCTIONS, /* the instruction roofline of Ding and Williams */
    PLOT_KIND_COUNT,
} PlotKind;

/* Work a second against work a byte. Where no bytes are counted, against a burst's duration. */
typedef struct {
    PlotKind kind;    /* PLOT_KIND_COUNT if the trace counts no work, and so has no plot */
    unsigned levels;  /* one bit for each level whose bytes are counted */
    Level main_level; /* at which bursts and discs lie; LEVEL_COUNT if none is counted */
    const Model *model;
} Projection;

/* "flops" or "instructions" */
const char *plot_kind_name(PlotKind kind);
/* NULL is PLOT_KIND_COUNT, for the trace's default. Fails with a usage error. */
MUST_CHECK bool plot_kind_parse(const char *name, PlotKind *kind, GError **error);
bool plot_kind_is_possible(PlotKind kind, const Counters *counters);

/* Of the kind if that is possible, and otherwise of the first that is. */
Projection projection_new(const Roofline *roofline, PlotKind kind);

/* NaN if it is not counted. */
double projection_work(const Projection *projection, const Point *point);
/* Of a point that sums so many bursts. Both are NaN if it has no place. */
LogPoint projection_place(const Projection *projection, const Point *point, double bursts,
                          Level level);

static inline LogPoint projection_of_region(const Projection *projection, const Region *region)
{
    return projection_place(projection, &region->point, region->bursts, projection->main_level);
}

/* The counted level whose use is highest; LEVEL_COUNT without roofs. */
Level projection_nearest_level(const Projection *projection, const Verdict *verdict);

/* "GFLOP/s" or "GIPS"; and the titles of the axes, of which the first is a new string. */
const char *projection_rate_unit(const Projection *projection);
char *projection_x_title(const Projection *projection);
const char *projection_y_title(const Projection *projection);
