#include "web/strip.h"

#include "web/raster.h"

#define OPACITY_LEAST 0.35
#define OPACITY_LEAST_PICKED 0.6

enum {
    /* A pixel weighs so many colours against each other. */
    CANDIDATES = ROOF_CODE_COUNT,
    LAYERS_MAX = 32,
    /* A dot that fills so many columns goes into a layer. */
    LONG_COLUMNS = 8,
    LAYER_ONE = 1 << 24,
    /* In place of a colour. */
    NOT_PICKED = 1 << 24,
};

/* Weights are in columns of time. */
typedef struct {
    uint32_t colours[CANDIDATES];
    float weights[CANDIDATES];
    float picked, other;
} Pixel;

/*
 * The long dots of one colour, as the change of weight at each column. Many threads in a row then
 * cost what their dots do, however wide those are. Fixed point lets a weight fall back to 0.
 */
typedef struct {
    uint32_t colour;
    int64_t *changes;
} Layer;

/* A row of the picture, while its threads are added. */
typedef struct {
    const StripView *view;
    Pixel *pixels;
    Layer layers[LAYERS_MAX];
    int layer_count;
} Band;

/* A new colour in a full pixel takes over the lightest's weight, so a majority is never lost. */
static inline void pixel_add(Pixel *pixel, uint32_t colour, float weight)
{
    if (colour == NOT_PICKED) {
        pixel->other += weight;
        return;
    }
    int slot = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        if (pixel->colours[i] == colour) {
            slot = i;
            break;
        }
        slot = pixel->weights[i] < pixel->weights[slot] ? i : slot;
    }
    pixel->colours[slot] = colour;
    pixel->weights[slot] += weight;
    pixel->picked += weight;
}

static uint32_t pixel_colour(const Pixel *pixel)
{
    int heaviest = 0;
    for (int i = 1; i < CANDIDATES; i++)
        heaviest = pixel->weights[i] > pixel->weights[heaviest] ? i : heaviest;
    return pixel->picked > 0 ? pixel->colours[heaviest] : COLOUR_UNPICKED;
}

/* NULL if all are taken. */
static Layer *band_layer(Band *band, uint32_t colour)
{
    for (int i = 0; i < band->layer_count; i++)
        if (band->layers[i].colour == colour)
            return &band->layers[i];
    if (band->layer_count == LAYERS_MAX)
        return NULL;
    band->layers[band->layer_count] = (Layer){colour, g_new0(int64_t, band->view->columns + 1)};
    return &band->layers[band->layer_count++];
}

static void band_flatten(Band *band)
{
    for (Layer *layer = band->layers; layer < band->layers + band->layer_count; layer++) {
        int64_t weight = 0;
        for (uint32_t column = 0; column < band->view->columns; column++)
            if ((weight += layer->changes[column]) > 0)
                pixel_add(&band->pixels[column], layer->colour, (float)weight / LAYER_ONE);
        g_free(layer->changes);
    }
    band->layer_count = 0;
}

static inline void add_to_pixels(Band *band, double from, double to, uint32_t colour, float filled)
{
    for (uint32_t column = (uint32_t)from; column < to; column++)
        pixel_add(&band->pixels[column], colour,
                  filled * (float)(MIN(to, column + 1) - MAX(from, column)));
}

static inline void band_add(Band *band, double from, double to, uint32_t colour, float filled)
{
    Layer *layer = to - from >= LONG_COLUMNS ? band_layer(band, colour) : NULL;
    if (!layer) {
        add_to_pixels(band, from, to, colour, filled);
        return;
    }
    uint32_t first = (uint32_t)from + 1, end = (uint32_t)to;
    int64_t weight = MAX((int64_t)(filled * LAYER_ONE), 1);
    add_to_pixels(band, from, first, colour, filled);
    layer->changes[first] += weight;
    layer->changes[end] -= weight;
    add_to_pixels(band, end, to, colour, filled);
}

static void add_thread(Band *band, const Dots *dots, uint32_t thread)
{
    const StripView *view = band->view;
    const Code *roofs = metric_get(METRIC_ROOF)->codes;
    const Dot *dot = dots_at_time(dots, thread, (int64_t)view->begin_ns);
    const Dot *end = dot ? dots->threads[thread].at + dots->threads[thread].count : NULL;
    double columns_per_ns = view->columns / (view->end_ns - view->begin_ns);
    for (; dot != end && (double)dot->begin_ns < view->end_ns; dot++) {
        double from = MAX(((double)dot->begin_ns - view->begin_ns) * columns_per_ns, 0);
        double to = MIN(((double)dot->end_ns - view->begin_ns) * columns_per_ns, view->columns);
        uint32_t colour = !pick_takes(&view->pick, dot) ? NOT_PICKED
                          : view->by_roof               ? (uint32_t)roofs[dot->roof].colour
                                                        : dot->colour;
        band_add(band, from, to, colour, dot->time_ns / (float)(dot->end_ns - dot->begin_ns));
    }
}

static void draw_row(Raster *raster, uint32_t row, const Dots *dots, const StripView *view)
{
    g_autofree Pixel *pixels = g_new0(Pixel, view->columns);
    Band band = {view, pixels};
    uint32_t first = (uint32_t)(dots->lanes.count * row / raster->rows);
    uint32_t end = (uint32_t)(dots->lanes.count * (row + 1) / raster->rows);
    for (uint32_t lane = first; lane < end; lane++)
        add_thread(&band, dots, dots->lanes.at[lane]);
    band_flatten(&band);
    for (uint32_t column = 0; column < view->columns; column++) {
        const Pixel *pixel = &pixels[column];
        bool stands_out = pick_is_set(&view->pick) && pixel->picked > 0;
        double least = stands_out ? OPACITY_LEAST_PICKED : OPACITY_LEAST;
        double filled = (pixel->picked > 0 ? pixel->picked : pixel->other / 2) / (end - first);
        if (filled > 0)
            raster_set(raster, (size_t)row * view->columns + column, pixel_colour(pixel),
                       least + (1 - least) * MIN(filled, 1));
    }
}

json_t *strip_json(const Dots *dots, const StripView *view, const Job *job)
{
    Raster raster = raster_new(view->columns, (uint32_t)MIN(view->rows, dots->lanes.count));
#pragma omp parallel for schedule(dynamic) num_threads(job_workers_for(job, dots->count))
    for (uint32_t row = 0; row < raster.rows; row++)
        draw_row(&raster, row, dots, view);
    return raster_to_json(&raster);
}
