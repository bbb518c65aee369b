/* A picture for the page: rows from the top, four bytes a pixel (red, green, blue, opacity). */
#pragma once

#include "base/error.h"

#include <jansson.h>

enum {
    RASTER_SIDE_MAX = 2048,
    /* Of dots that a pick leaves out. */
    COLOUR_UNPICKED = 0xc5cad1,
};

typedef struct {
    uint32_t columns, rows;
    uint8_t *pixels;
} Raster;

/* A clear picture. */
static inline Raster raster_new(uint32_t columns, uint32_t rows)
{
    return (Raster){columns, rows, g_malloc0((size_t)columns * rows * 4)};
}

static inline void raster_set(Raster *raster, size_t pixel, uint32_t colour, double opacity)
{
    uint8_t *at = raster->pixels + 4 * pixel;
    at[0] = (uint8_t)(colour >> 16);
    at[1] = (uint8_t)(colour >> 8);
    at[2] = (uint8_t)colour;
    at[3] = (uint8_t)(opacity * UINT8_MAX);
}

/* Frees the pixels, and returns them as {columns, rows, pixels}, in base 64. */
static inline json_t *raster_to_json(Raster *raster)
{
    g_autofree char *text =
        g_base64_encode(raster->pixels, (size_t)raster->columns * raster->rows * 4);
    g_clear_pointer(&raster->pixels, g_free);
    return json_pack("{s:i, s:i, s:o}", "columns", (int)raster->columns, "rows", (int)raster->rows,
                     "pixels", json_string_nocheck(text));
}
