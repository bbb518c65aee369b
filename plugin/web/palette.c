#include "web/palette.h"

/* Neighbours differ in lightness as well as hue. */
static const uint32_t distinct_colours[COLOURS_DISTINCT] = {
    0x3b6fd4, 0xf08c1a, 0x1fa37a, 0xd9434e, 0x8d5fd3,
    0x8c6239, 0xe377b5, 0x22b5d1, 0xa3b019, 0x33415c,
};

json_t *colour_json(uint32_t colour)
{
    g_autofree char *text = g_strdup_printf("#%06x", colour);
    return json_string(text);
}

uint32_t colour_between(uint32_t from, uint32_t to, double fraction)
{
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double channel = (from >> shift & 0xff) * (1 - fraction) + (to >> shift & 0xff) * fraction;
        colour |= (uint32_t)(channel + 0.5) << shift;
    }
    return colour;
}

uint32_t colour_nth(uint64_t n)
{
    uint32_t colour = distinct_colours[n % COLOURS_DISTINCT];
    return n < COLOURS_DISTINCT ? colour : colour_between(colour, 0xd8dce2, 0.55);
}

void palette_add_regions(Palette *palette, const Roofline *roofline)
{
    for (size_t i = 0; i < roofline->regions.count; i++) {
        int64_t key = roofline->regions.at[i].key;
        int32_t given = grouping_region_colour(&roofline->selection->grouping, key);
        if (intmap_get(&palette->colours, key) == INTMAP_ABSENT)
            intmap_set(&palette->colours, key,
                       given >= 0 ? (uint32_t)given : colour_nth(palette->colours.count));
    }
}

uint32_t palette_colour(const Palette *palette, int64_t region)
{
    uint32_t colour = intmap_get(&palette->colours, region);
    return colour == INTMAP_ABSENT ? COLOUR_NO_VALUE : colour;
}
