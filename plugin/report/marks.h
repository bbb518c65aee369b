/* Regions on the roofline plot: a disc, a point for each counted level, and the move since a
 * baseline. */
#pragma once

#include "analysis/comparison.h"
#include "report/plot_legend.h"
#include "report/projection.h"

/* What to mark. All but the first two may be NULL or false. */
typedef struct {
    const Roofline *roofline;
    Projection projection;
    const Roofline *breakdown; /* its regions stand in for the one that it breaks down */
    const Comparison *comparison;
    const IntMap *selected; /* the keys of regions that stand out */
    const IntMap *colours;  /* of regions, by key; otherwise discs have their causes' colours */
    bool has_clear_discs, hides_regions, hides_total;
} MarkedRegions;

typedef enum {
    MARK_REGION,
    MARK_PART, /* of the breakdown */
    MARK_TOTAL,
    MARK_GONE, /* only the baseline has it */
} MarkKind;

typedef struct {
    MarkKind kind;
    const Region *region;
    LogPoint place, before; /* `before` is NaN without a baseline */
    double share;           /* of the time */
    bool is_major;          /* it has a name and its levels, and the view is fitted to it */
    bool is_selected;
} Mark;

/* A new array of Mark, the most important first. */
GArray *marks_choose(const MarkedRegions *regions);
void marks_fit(const MarkedRegions *regions, const GArray *marks, Box *box);
void marks_explain(const MarkedRegions *regions, const GArray *marks, PlotLegend *legend);
/* Where its disc is drawn. */
Stroke mark_disc(const Mark *mark, const Axes *axes);
/* Draws them, and adds them to the layout. */
void marks_draw(const MarkedRegions *regions, const GArray *marks, const Axes *axes, Layout *layout,
                GString *out);
/* Names as many as there is room for. */
void marks_label(const GArray *marks, const Axes *axes, Layout *layout, GString *out);
