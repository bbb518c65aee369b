/* Colours, as 0xRRGGBB, for things that have none of their own. */
#pragma once

#include "roofline/roofline.h"

#include <jansson.h>

enum {
    COLOURS_DISTINCT = 10,
    COLOUR_NO_VALUE = 0xb4b9c0,
};

/* After the distinct colours come paler ones, so that the first stand out. */
uint32_t colour_nth(uint64_t n);
uint32_t colour_between(uint32_t from, uint32_t to, double fraction);
/* "#rrggbb", as a new reference. */
json_t *colour_json(uint32_t colour);

/* A region gets a colour when it is first met, and keeps it under any filter. Starts zeroed. */
typedef struct {
    IntMap colours;
} Palette;

/* Meets the roofline's regions, the longest first. */
void palette_add_regions(Palette *palette, const Roofline *roofline);
uint32_t palette_colour(const Palette *palette, int64_t region);
