/* The colours of dots, and the legend that explains them. */
#pragma once

#include "web/dots.h"
#include "web/palette.h"

typedef enum {
    COLOUR_BY_ROOF,
    COLOUR_BY_REGION,
    COLOUR_BY_DISTANCE,
    COLOUR_BY_WINDOW,
    COLOUR_BY_TIME,
    COLOUR_BY_THREAD,
    COLOUR_BY_PRECISION,
    COLOUR_BY_ISA,
    COLOUR_BY_LOADS,
    COLOUR_BY_COUNT,
} ColourBy;

/* The name in a query: "roof". */
const char *colour_by_name(ColourBy by);
/* What the dots must remember. */
Trait colour_by_trait(ColourBy by);
/* Whether the trace, its roofs and its window tell it. */
bool colour_by_is_possible(ColourBy by, const Roofline *roofline);

/* Sets each dot's roof and colour, and returns the legend. The palette must know the regions. */
json_t *paint_dots(Dots *dots, const Roofline *roofline, ColourBy by, const Palette *palette);
