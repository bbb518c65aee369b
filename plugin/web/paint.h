/* The colours of stored bursts, and the legend that explains them. */
#pragma once

#include "report/plot_legend.h"
#include "web/filter.h"
#include "web/palette.h"

typedef enum {
    COLOUR_BY_CAUSE,
    COLOUR_BY_REGION,
    COLOUR_BY_ROOF,
    COLOUR_BY_DISTANCE,
    COLOUR_BY_WINDOW,
    COLOUR_BY_TIME,
    COLOUR_BY_THREAD,
    COLOUR_BY_PRECISION,
    COLOUR_BY_ISA,
    COLOUR_BY_LOADS,
    COLOUR_BY_COUNT,
} ColourBy;

enum {
    COLOUR_UNSELECTED = 0xc5cad1
};

/* The name in a query: "roof". */
const char *colour_by_name(ColourBy by);
/* Whether the trace, its roofs and its window tell it. */
bool colour_by_is_possible(ColourBy by, const Roofline *roofline);

/* A shade is a category, such as a cause, or a step of a ramp. */
typedef struct {
    const Store *store;
    ColourBy by;
    bool is_ramp;
    uint32_t shade_count;
    uint32_t *colours;       /* of each shade */
    GArray *threads;         /* that the filter takes */
    uint32_t *thread_shades; /* for each thread of the trace */
} Painter;

/* A name that is NULL, or that this trace cannot give, is the colouring that tells most. */
Painter *painter_new(const Filter *filter, const char *name, const Palette *palette);
void painter_free(Painter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Painter, painter_free)

static inline uint32_t painter_shade(const Painter *painter, const StoredPart *part,
                                     uint32_t thread)
{
    const Store *store = painter->store;
    switch (painter->by) {
    case COLOUR_BY_CAUSE:
        return part->cause;
    case COLOUR_BY_REGION:
        return part->region;
    case COLOUR_BY_ROOF:
        return part->roof;
    case COLOUR_BY_DISTANCE:
        return part->distance;
    case COLOUR_BY_WINDOW:
        return part->window;
    case COLOUR_BY_TIME:
        return ramp_step(
            (((double)part->begin_ns + (double)part->end_ns) / 2 - (double)store->begin_ns) /
            (double)(store->end_ns - store->begin_ns));
    case COLOUR_BY_THREAD:
        return painter->thread_shades[thread];
    case COLOUR_BY_PRECISION:
        return part->precision;
    case COLOUR_BY_ISA:
        return part->isa;
    default:
        return part->load_share;
    }
}

/* `times_ns` has the time of each shade. */
void painter_explain(const Painter *painter, const double *times_ns, PlotLegend *legend);
