#include "web/strip.h"

#include "web/raster.h"

#define OPACITY_LEAST 0.35
#define OPACITY_LEAST_PICKED 0.6

enum {
    /* A pixel weighs so many colours against each other. */
    CANDIDATES = ROOF_CODE_COUNT,
};

/* Weights are in columns of time. */
typedef struct {
    uint32_t colours[CANDIDATES];
    float weights[CANDIDATES];
    float picked, other;
} Pixel;

/* A new colour in a full pixel takes over the lightest's weight, so a majority is never lost. */
static inline void pixel_add(Pixel *pixel, uint32_t colour, float weight)
{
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

static void add_thread(Pixel *pixels, const Dots *dots, uint32_t thread, const StripView *view)
{
    const Code *roofs = metric_get(METRIC_ROOF)->codes;
    const Dot *dot = dots_at_time(dots, thread, (int64_t)view->begin_ns);
    const Dot *end = dot ? dots->threads[thread].at + dots->threads[thread].count : NULL;
    double columns_per_ns = view->columns / (view->end_ns - view->begin_ns);
    for (; dot != end && (double)dot->begin_ns < view->end_ns; dot++) {
        double from = MAX(((double)dot->begin_ns - view->begin_ns) * columns_per_ns, 0);
        double to = MIN(((double)dot->end_ns - view->begin_ns) * columns_per_ns, view->columns);
        float filled = dot->time_ns / (float)(dot->end_ns - dot->begin_ns);
        uint32_t colour = view->by_roof ? (uint32_t)roofs[dot->roof].colour : dot->colour;
        bool is_picked = pick_takes(&view->pick, dot);
        for (uint32_t column = (uint32_t)from; column < to; column++) {
            float weight = filled * (float)(MIN(to, column + 1) - MAX(from, column));
            if (is_picked)
                pixel_add(&pixels[column], colour, weight);
            else
                pixels[column].other += weight;
        }
    }
}

static void draw_row(Raster *raster, uint32_t row, const Dots *dots, const StripView *view)
{
    g_autofree Pixel *pixels = g_new0(Pixel, view->columns);
    uint32_t first = (uint32_t)((uint64_t)dots->thread_count * row / raster->rows);
    uint32_t end = (uint32_t)((uint64_t)dots->thread_count * (row + 1) / raster->rows);
    for (uint32_t thread = first; thread < end; thread++)
        add_thread(pixels, dots, thread, view);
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
    Raster raster = raster_new(view->columns, MIN(view->rows, dots->thread_count));
#pragma omp parallel for schedule(dynamic) num_threads(job_workers_for(job, dots->count))
    for (uint32_t row = 0; row < raster.rows; row++)
        draw_row(&raster, row, dots, view);
    return raster_to_json(&raster);
}
