#include "report/variance_plot.h"

#include "base/quantity.h"
#include "report/svg.h"

enum {
    FONT = 12,
    LEFT = 90,
    TOP = 36,
    RIGHT = 40,
    FOOT = 76,
    CELL_WIDTH = 8,
    MAP_WIDTH = CELL_WIDTH * VARIANCE_PERIODS,
    MAP_HEIGHT_MAX = 512,
    ROWS_MAX = 256,
    ROW_HEIGHT_MAX = 22,
    LABEL_HEIGHT = 15,
    TIME_TICKS = 5,
    KEY_WIDTH = 88,
};

/* One hue that darkens, so that it reads in grey and without colour vision. */
static const struct {
    double below;
    const char *colour, *label;
} shades[] = {
    {1.05, "#fff3e3", "under 1.05"}, {1.1, "#fddcb5", "to 1.1"}, {1.2, "#fdb871", "to 1.2"},
    {1.5, "#f0802f", "to 1.5"},      {2, "#c24a08", "to 2"},     {INFINITY, "#6b2004", "over 2"},
};

enum {
    NO_SHADE = -1
};

typedef struct {
    const Variance *variance;
    uint32_t threads_per_row, rows;
    int row_height;
} HeatMap;

/* A row of several threads shows the slowest, which an average would hide. */
static int shade_of_cell(const HeatMap *map, uint32_t row, int period)
{
    uint32_t first = row * map->threads_per_row;
    uint32_t end = MIN(first + map->threads_per_row, map->variance->trace->header->thread_count);
    double slowdown = 0;
    for (uint32_t i = first; i < end; i++)
        slowdown = fmax(slowdown, timing_slowdown(variance_cells(map->variance, i)[period]));
    int shade = 0;
    while (shade + 1 < (int)G_N_ELEMENTS(shades) && slowdown >= shades[shade].below)
        shade++;
    return slowdown > 0 ? shade : NO_SHADE;
}

static void draw_box(int left, int top, int width, int height, const char *fill, GString *out)
{
    g_string_append_printf(out,
                           "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                           left, top, width, height, fill);
}

static void draw_row(const HeatMap *map, uint32_t row, GString *out)
{
    int top = TOP + (int)row * map->row_height;
    for (int first = 0, end = 0; first < VARIANCE_PERIODS; first = end) {
        int shade = shade_of_cell(map, row, first);
        while (++end < VARIANCE_PERIODS && shade_of_cell(map, row, end) == shade)
            continue;
        if (shade != NO_SHADE)
            draw_box(LEFT + first * CELL_WIDTH, top, (end - first) * CELL_WIDTH, map->row_height,
                     shades[shade].colour, out);
    }
    if ((int)row % ((LABEL_HEIGHT - 1) / map->row_height + 1) == 0) {
        char name[THREAD_NAME_BYTES];
        *header_print_thread(map->variance->trace->header, name, row * map->threads_per_row, '.') =
            '\0';
        svg_text(out, LEFT - 6, top + map->row_height / 2.0 + 4, FONT, "text-anchor=\"end\"", name);
    }
}

static void draw_foot(const Variance *variance, int bottom, GString *out)
{
    for (int period = 0; period <= VARIANCE_PERIODS; period += VARIANCE_PERIODS / TIME_TICKS) {
        int x = LEFT + period * CELL_WIDTH;
        g_autofree char *time =
            quantity_time_text((double)variance_periods(variance, 0, period - 1).end_ns);
        svg_line(out, x, bottom, x, bottom + 5, "stroke=\"" SVG_INK "\"");
        svg_text(out, x, bottom + 19, FONT, "text-anchor=\"middle\"", time);
    }
    for (int i = 0; i <= (int)G_N_ELEMENTS(shades); i++) {
        bool is_shade = i < (int)G_N_ELEMENTS(shades);
        int x = LEFT + i * KEY_WIDTH;
        draw_box(x, bottom + 42, 14, 14, is_shade ? shades[i].colour : SVG_GRID, out);
        svg_text(out, x + 19, bottom + 53, FONT, "",
                 is_shade ? shades[i].label : "nothing to compare");
    }
}

void variance_plot(const Variance *variance, GString *out)
{
    static const char title[] = "Slowdown against the best time for the same work, by thread";
    uint32_t threads = variance->trace->header->thread_count;
    HeatMap map = {variance, (threads - 1) / ROWS_MAX + 1};
    map.rows = (threads - 1) / map.threads_per_row + 1;
    map.row_height = MIN(MAP_HEIGHT_MAX / (int)map.rows, ROW_HEIGHT_MAX);
    int height = (int)map.rows * map.row_height;
    svg_begin(out, LEFT + MAP_WIDTH + RIGHT, TOP + height + FOOT, title);
    svg_text(out, LEFT, TOP - 12, FONT + 1, "font-weight=\"bold\"", title);
    g_string_append(out, "<g shape-rendering=\"crispEdges\">\n");
    draw_box(LEFT, TOP, MAP_WIDTH, height, SVG_GRID, out);
    for (uint32_t row = 0; row < map.rows; row++)
        draw_row(&map, row, out);
    g_string_append(out, "</g>\n");
    draw_foot(variance, TOP + height, out);
    svg_end(out);
}
