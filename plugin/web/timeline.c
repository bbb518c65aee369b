#include "web/timeline.h"

#define OPACITY_LEAST 0.35
#define OPACITY_LEAST_SELECTED 0.6

enum {
    /* A pixel weighs so many colours against each other. */
    CANDIDATES = 8,
    LAYERS_MAX = 32,
    /* A part that fills so many columns goes into a layer. */
    LONG_COLUMNS = 8,
    /* In place of a colour. */
    NOT_SELECTED = 1 << 24,
};

/* Weights are in columns of time. */
typedef struct {
    uint32_t colours[CANDIDATES];
    float weights[CANDIDATES];
    float selected, other;
} Pixel;

/*
 * The long parts of one colour, as the change of weight at each column. Many threads in a row then
 * cost what their parts do, however wide those are.
 */
typedef struct {
    uint32_t colour;
    int64_t *changes;
} Layer;

/* A row of the picture, while its threads are added. */
typedef struct {
    const Timeline *view;
    Pixel *pixels;
    Layer layers[LAYERS_MAX];
    int layer_count;
} PixelRow;

/* A new colour in a full pixel takes over the lightest's weight, so a majority is never lost. */
static inline void pixel_add(Pixel *pixel, uint32_t colour, float weight)
{
    if (colour == NOT_SELECTED) {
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
    pixel->selected += weight;
}

static uint32_t pixel_colour(const Pixel *pixel)
{
    int heaviest = 0;
    for (int i = 1; i < CANDIDATES; i++)
        heaviest = pixel->weights[i] > pixel->weights[heaviest] ? i : heaviest;
    return pixel->selected > 0 ? pixel->colours[heaviest] : COLOUR_UNSELECTED;
}

/* NULL if all are taken. */
static Layer *row_layer(PixelRow *row, uint32_t colour)
{
    for (int i = 0; i < row->layer_count; i++)
        if (row->layers[i].colour == colour)
            return &row->layers[i];
    if (row->layer_count == LAYERS_MAX)
        return NULL;
    row->layers[row->layer_count] = (Layer){colour, g_new0(int64_t, row->view->columns + 1)};
    return &row->layers[row->layer_count++];
}

static void row_flatten(PixelRow *row)
{
    for (Layer *layer = row->layers; layer < row->layers + row->layer_count; layer++) {
        int64_t weight = 0;
        for (uint32_t column = 0; column < row->view->columns; column++)
            if ((weight += layer->changes[column]) > 0)
                pixel_add(&row->pixels[column], layer->colour, (float)weight);
        g_free(layer->changes);
    }
    row->layer_count = 0;
}

static inline void add_to_pixels(PixelRow *row, double from, double to, uint32_t colour)
{
    for (uint32_t column = (uint32_t)from; column < to; column++)
        pixel_add(&row->pixels[column], colour, (float)(MIN(to, column + 1) - MAX(from, column)));
}

static inline void row_add(PixelRow *row, double from, double to, uint32_t colour)
{
    Layer *layer = to - from >= LONG_COLUMNS ? row_layer(row, colour) : NULL;
    if (!layer) {
        add_to_pixels(row, from, to, colour);
        return;
    }
    uint32_t first = (uint32_t)from + 1, end = (uint32_t)to;
    add_to_pixels(row, from, first, colour);
    layer->changes[first]++;
    layer->changes[end]--;
    add_to_pixels(row, end, to, colour);
}

static void add_block(PixelRow *row, const Filter *filter, const Block *block)
{
    const Timeline *view = row->view;
    double columns_per_ns = view->columns / (view->end_ns - view->begin_ns);
    for (const StoredPart *part = block->parts.at; part < block->parts.at + block->parts.count;
         part++) {
        if (filter_time_ns(filter, part) <= 0)
            continue;
        row_add(row, MAX(((double)part->begin_ns - view->begin_ns) * columns_per_ns, 0),
                MIN(((double)part->end_ns - view->begin_ns) * columns_per_ns, view->columns),
                filter_selects(filter, part)
                    ? view->painter->colours[painter_shade(view->painter, part, block->thread)]
                    : NOT_SELECTED);
    }
}

static void draw_row(uint8_t *bytes, uint32_t number, const Timeline *view)
{
    const Store *store = view->filter->store;
    const GArray *threads = view->painter->threads;
    Filter filter = *view->filter;
    filter.scope.begin_ns = (int64_t)view->begin_ns;
    filter.scope.end_ns = (int64_t)view->end_ns;
    g_autofree Pixel *pixels = g_new0(Pixel, view->columns);
    PixelRow row = {view, pixels};
    size_t first = (size_t)threads->len * number / view->rows;
    size_t end = (size_t)threads->len * (number + 1) / view->rows;
    for (size_t i = first; i < end; i++) {
        const size_t *blocks = &store->first_blocks[g_array_index(threads, uint32_t, i)];
        for (size_t block = blocks[0]; block < blocks[1]; block++)
            if (filter_meets_block(&filter, &store->blocks.at[block]))
                add_block(&row, &filter, &store->blocks.at[block]);
    }
    row_flatten(&row);
    for (const Pixel *pixel = pixels; pixel < pixels + view->columns; pixel++, bytes += 4) {
        bool stands_out = filter_has_selection(&filter) && pixel->selected > 0;
        double least = stands_out ? OPACITY_LEAST_SELECTED : OPACITY_LEAST;
        double filled =
            (pixel->selected > 0 ? pixel->selected : pixel->other / 2) / (double)(end - first);
        if (filled <= 0)
            continue;
        uint32_t colour = pixel_colour(pixel);
        bytes[0] = (uint8_t)(colour >> 16);
        bytes[1] = (uint8_t)(colour >> 8);
        bytes[2] = (uint8_t)colour;
        bytes[3] = (uint8_t)((least + (1 - least) * MIN(filled, 1)) * UINT8_MAX);
    }
}

json_t *timeline_json(Timeline timeline)
{
    timeline.rows = MIN(timeline.rows, timeline.painter->threads->len);
    size_t row_bytes = (size_t)timeline.columns * 4;
    g_autofree uint8_t *bytes = g_malloc0(row_bytes * timeline.rows + 1);
#pragma omp parallel for schedule(dynamic) num_threads(store_workers(timeline.filter->store))
    for (uint32_t row = 0; row < timeline.rows; row++)
        draw_row(bytes + row * row_bytes, row, &timeline);
    g_autofree char *text = g_base64_encode(bytes, row_bytes * timeline.rows);
    return json_pack("{s:i, s:i, s:o}", "columns", (int)timeline.columns, "rows",
                     (int)timeline.rows, "pixels", json_string_nocheck(text));
}
