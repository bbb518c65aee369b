#include "web/cloud.h"

#include "base/escape.h"

#include <inttypes.h>

#define CELL_PIXELS 4.5

enum {
    POINTS_MAX = 2500,
    FEW_POINTS = 200,   /* up to so many are drawn larger */
    PARTS_PER_CELL = 4, /* each worker has cells of its own, so it needs so many to be worth it */
    CELLS_ACROSS_MAX = 600,
};

typedef enum {
    STATUS_SHOWN,
    STATUS_OUTSIDE,
    STATUS_NO_WORK,
    STATUS_UNMEASURED,
    STATUS_COUNT,
} PointStatus;

typedef struct {
    size_t points;
    double time_ns;
} PointSum;

/* Colours are weighted by time. */
typedef struct {
    double red, green, blue, selected_ns, other_ns;
} Cell;

typedef struct {
    const StoredPart *first; /* that the filter takes */
    uint32_t thread;
    uint32_t colour; /* of its longest selected part */
    int64_t time_ns, longest_selected_ns;
} ShownPoint;

/* Its sums are of whole numbers, so the way in which workers share the blocks changes no digit. */
struct Cloud {
    const Filter *filter;
    const Painter *painter;
    Box view;
    uint32_t columns, rows;
    PointSum sums[STATUS_COUNT], selected;
    int64_t selected_begin_ns, selected_end_ns;
    bool *selected_threads;
    Box bounds; /* of the points outside the view */
    double *shade_ns;
    Cell *cells;
    ShownPoint shown[POINTS_MAX]; /* the first of those in view */
};

static Cloud *cloud_start(const Cloud *model)
{
    const Store *store = model->filter->store;
    Cloud *cloud = g_new(Cloud, 1);
    *cloud = (Cloud){model->filter,
                     model->painter,
                     model->view,
                     model->columns,
                     model->rows,
                     .selected_begin_ns = INT64_MAX,
                     .selected_threads = g_new0(bool, store->roofline->trace->header->thread_count),
                     BOX_EMPTY,
                     g_new0(double, model->painter->shade_count),
                     g_new0(Cell, (size_t)model->columns * model->rows)};
    return cloud;
}

void cloud_free(Cloud *cloud)
{
    g_free(cloud->selected_threads);
    g_free(cloud->shade_ns);
    g_free(cloud->cells);
    g_free(cloud);
}

static inline void cell_add(Cell *cell, double time_ns, uint32_t colour, bool is_selected)
{
    if (!is_selected) {
        cell->other_ns += time_ns;
        return;
    }
    cell->selected_ns += time_ns;
    cell->red += time_ns * (colour >> 16);
    cell->green += time_ns * (colour >> 8 & 0xff);
    cell->blue += time_ns * (colour & 0xff);
}

static inline void note_selected(Cloud *cloud, const StoredPart *part, int64_t time_ns, bool is_new)
{
    int64_t begin_ns = MAX(part->begin_ns, cloud->filter->scope.begin_ns);
    cloud->selected.points += is_new;
    cloud->selected.time_ns += (double)time_ns;
    cloud->selected_begin_ns = MIN(cloud->selected_begin_ns, begin_ns);
    cloud->selected_end_ns = MAX(cloud->selected_end_ns, begin_ns + time_ns);
}

static inline void note_shown(ShownPoint *point, const StoredPart *part, uint32_t thread,
                              int64_t time_ns, uint32_t colour, bool is_new, bool is_selected)
{
    if (is_new)
        *point = (ShownPoint){part, thread, COLOUR_UNSELECTED};
    point->time_ns += time_ns;
    if (is_selected && time_ns > point->longest_selected_ns) {
        point->longest_selected_ns = time_ns;
        point->colour = colour;
    }
}

static void add_block(Cloud *cloud, const Block *block)
{
    /* Copies, which the compiler can keep in registers. */
    const Filter filter = *cloud->filter;
    const Painter painter = *cloud->painter;
    const Box view = cloud->view;
    uint32_t columns = cloud->columns, rows = cloud->rows;
    double columns_per_x = columns / (view.x.high - view.x.low);
    double rows_per_y = rows / (view.y.high - view.y.low);
    bool is_new = true, is_newly_selected = true;
    for (const StoredPart *part = block->parts.at, *end = part + block->parts.count; part < end;
         part++) {
        is_new |= part->flags & PART_STARTS_POINT;
        is_newly_selected |= part->flags & PART_STARTS_POINT;
        int64_t time_ns = filter_time_ns(&filter, part);
        if (time_ns <= 0)
            continue;
        uint32_t shade = painter_shade(&painter, part, block->thread);
        bool is_selected = filter_selects(&filter, part);
        cloud->shade_ns[shade] += (double)time_ns;
        if (is_selected && filter_has_selection(&filter)) {
            note_selected(cloud, part, time_ns, is_newly_selected);
            cloud->selected_threads[block->thread] = true;
            is_newly_selected = false;
        }
        double x = part->x >= LOG_INFINITE ? view.x.high : part->x;
        PointStatus status = box_contains(&view, x, part->y)  ? STATUS_SHOWN
                             : !isnan(part->y)                ? STATUS_OUTSIDE
                             : part->flags & PART_HAS_NO_WORK ? STATUS_NO_WORK
                                                              : STATUS_UNMEASURED;
        size_t points = cloud->sums[status].points += is_new;
        cloud->sums[status].time_ns += (double)time_ns;
        if (status == STATUS_SHOWN) {
            uint32_t column = MIN((uint32_t)((x - view.x.low) * columns_per_x), columns - 1);
            uint32_t row = MIN((uint32_t)((view.y.high - part->y) * rows_per_y), rows - 1);
            cell_add(&cloud->cells[row * columns + column], (double)time_ns, painter.colours[shade],
                     is_selected);
            if (points <= POINTS_MAX)
                note_shown(&cloud->shown[points - 1], part, block->thread, time_ns,
                           painter.colours[shade], is_new, is_selected);
        } else if (status == STATUS_OUTSIDE) {
            box_include(&cloud->bounds, (LogPoint){part->x, part->y});
        }
        is_new = false;
    }
}

static void sum_merge(PointSum *sum, PointSum other)
{
    sum->points += other.points;
    sum->time_ns += other.time_ns;
}

static void cloud_merge(Cloud *cloud, const Cloud *other)
{
    size_t had = cloud->sums[STATUS_SHOWN].points, more = other->sums[STATUS_SHOWN].points;
    if (had + more <= POINTS_MAX)
        memcpy(cloud->shown + had, other->shown, more * sizeof(ShownPoint));
    for (PointStatus status = 0; status < STATUS_COUNT; status++)
        sum_merge(&cloud->sums[status], other->sums[status]);
    sum_merge(&cloud->selected, other->selected);
    cloud->selected_begin_ns = MIN(cloud->selected_begin_ns, other->selected_begin_ns);
    cloud->selected_end_ns = MAX(cloud->selected_end_ns, other->selected_end_ns);
    for (uint32_t i = 0; i < cloud->filter->store->roofline->trace->header->thread_count; i++)
        cloud->selected_threads[i] |= other->selected_threads[i];
    box_include(&cloud->bounds, (LogPoint){other->bounds.x.low, other->bounds.y.low});
    box_include(&cloud->bounds, (LogPoint){other->bounds.x.high, other->bounds.y.high});
    for (uint32_t shade = 0; shade < cloud->painter->shade_count; shade++)
        cloud->shade_ns[shade] += other->shade_ns[shade];
    for (size_t i = 0; i < (size_t)cloud->columns * cloud->rows; i++) {
        Cell *cell = &cloud->cells[i], from = other->cells[i];
        *cell = (Cell){cell->red + from.red, cell->green + from.green, cell->blue + from.blue,
                       cell->selected_ns + from.selected_ns, cell->other_ns + from.other_ns};
    }
}

static uint32_t cells_across(double pixels, const PlotStyle *style)
{
    return (uint32_t)CLAMP(pixels / (CELL_PIXELS * style->point_scale), 1, CELLS_ACROSS_MAX);
}

Cloud *cloud_new(const Filter *filter, const Painter *painter, Box view, const PlotStyle *style)
{
    const Store *store = filter->store;
    /* The frame has about so much of the picture; its size is not known before the legend's. */
    g_autofree Cloud *model = g_new(Cloud, 1);
    *model = (Cloud){filter, painter, view, cells_across(0.87 * style->width, style),
                     cells_across(0.72 * style->height, style)};
    size_t useful = store->part_count / ((size_t)model->columns * model->rows * PARTS_PER_CELL) + 1;
    Cloud *cloud = NULL;
#pragma omp parallel num_threads((int)MIN(useful, (size_t)store_workers(store)))
    {
        g_autoptr(Cloud) own = cloud_start(model);
#pragma omp for schedule(dynamic, store_chunk(store)) nowait
        for (size_t i = 0; i < store->blocks.count; i++)
            if (filter_meets_block(filter, &store->blocks.at[i]))
                add_block(own, &store->blocks.at[i]);
#pragma omp critical(cloud_merge)
        if (cloud)
            cloud_merge(cloud, own);
        else
            cloud = g_steal_pointer(&own);
    }
    return cloud;
}

void cloud_explain(Cloud *cloud, const Roofline *roofline, PlotLegend *legend)
{
    /* A loop's bursts include the time that counting it took, and its region does not. */
    if (cloud->painter->by == COLOUR_BY_REGION && roofline->selection->grouping.has_own_counts) {
        for (uint32_t shade = 0; shade < cloud->painter->shade_count; shade++) {
            cloud->shade_ns[shade] = 0;
            for (size_t i = 0; i < roofline->regions.count; i++)
                if (roofline->regions.at[i].key == cloud->filter->store->region_keys.at[shade])
                    cloud->shade_ns[shade] = roofline->regions.at[i].time_ns;
        }
    }
    painter_explain(cloud->painter, cloud->shade_ns, legend);
}

static uint32_t cell_colour(const Cell *cell)
{
    if (cell->selected_ns == 0)
        return COLOUR_UNSELECTED;
    return (uint32_t)lround(cell->red / cell->selected_ns) << 16 |
           (uint32_t)lround(cell->green / cell->selected_ns) << 8 |
           (uint32_t)lround(cell->blue / cell->selected_ns);
}

static void draw_density(const Cloud *cloud, Plot *plot, GString *out)
{
    uint32_t count = cloud->columns * cloud->rows;
    double most_selected_ns = 0, most_other_ns = 0;
    for (uint32_t i = 0; i < count; i++) {
        most_selected_ns = MAX(most_selected_ns, cloud->cells[i].selected_ns);
        most_other_ns = MAX(most_other_ns, cloud->cells[i].other_ns);
    }
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(DensityCell));
    for (uint32_t i = 0; i < count; i++) {
        const Cell *cell = &cloud->cells[i];
        if (cell->selected_ns + cell->other_ns == 0)
            continue;
        DensityCell drawn = {(int)(i % cloud->columns), (int)(i / cloud->columns),
                             cell_colour(cell),
                             cell->selected_ns > 0 ? cell->selected_ns / most_selected_ns
                                                   : cell->other_ns / most_other_ns};
        g_array_append_val(cells, drawn);
    }
    LogRange x = cloud->view.x, y = cloud->view.y;
    plot_draw_density(plot, cells,
                      (Box){{x.low, x.low + (x.high - x.low) / cloud->columns},
                            {y.high - (y.high - y.low) / cloud->rows, y.high}},
                      out);
}

/* The selected ones last, to lie on top; otherwise the longest first. */
static int compare_points(const void *a, const void *b)
{
    const ShownPoint *left = a, *right = b;
    if ((left->longest_selected_ns > 0) != (right->longest_selected_ns > 0))
        return left->longest_selected_ns > 0 ? 1 : -1;
    if (left->time_ns != right->time_ns)
        return left->time_ns > right->time_ns ? -1 : 1;
    if (left->thread != right->thread)
        return left->thread < right->thread ? -1 : 1;
    return left->first->begin_ns < right->first->begin_ns ? -1 : 1;
}

static void draw_points(Cloud *cloud, Plot *plot, GString *out)
{
    size_t count = cloud->sums[STATUS_SHOWN].points;
    qsort(cloud->shown, count, sizeof(ShownPoint), compare_points);
    int64_t longest_ns = 0;
    for (size_t i = 0; i < count; i++)
        longest_ns = MAX(longest_ns, cloud->shown[i].time_ns);
    double largest = plot->axes.point * (count > FEW_POINTS ? 4 : 6);
    g_string_append_printf(out, "<g class=\"points\" fill-opacity=\"%s\">\n",
                           count > FEW_POINTS ? "0.55" : "0.8");
    for (const ShownPoint *point = cloud->shown; point < cloud->shown + count; point++) {
        Spot spot = axes_spot(&plot->axes, (LogPoint){point->first->x, point->first->y});
        char where[64];
        g_snprintf(where, sizeof where, "data-point=\"%u@%" PRId64 "\"", point->thread,
                   point->first->begin_ns);
        svg_shape(out, SVG_CIRCLE, spot.x, spot.y,
                  largest * (0.45 + 0.55 * sqrt((double)point->time_ns / (double)longest_ns)),
                  (int32_t)point->colour, SVG_NO_COLOUR, where);
        plot_cover(plot, spot);
    }
    g_string_append(out, "</g>\n");
}

void cloud_draw(Cloud *cloud, Plot *plot, GString *out)
{
    if (cloud->sums[STATUS_SHOWN].points > POINTS_MAX)
        draw_density(cloud, plot, out);
    else
        draw_points(cloud, plot, out);
}

static json_t *sum_json(PointSum sum)
{
    return json_pack("{s:I, s:o}", "points", (json_int_t)sum.points, "time_ns",
                     escape_json_number(sum.time_ns));
}

static json_t *selected_json(const Cloud *cloud)
{
    if (!filter_has_selection(cloud->filter))
        return json_null();
    uint32_t threads = 0;
    for (uint32_t i = 0; i < cloud->filter->store->roofline->trace->header->thread_count; i++)
        threads += cloud->selected_threads[i];
    json_t *selected = sum_json(cloud->selected);
    json_object_set_new(selected, "threads", json_integer(threads));
    json_object_set_new(selected, "begin_ns", json_integer(cloud->selected_begin_ns));
    json_object_set_new(selected, "end_ns", json_integer(cloud->selected_end_ns));
    return selected;
}

json_t *cloud_json(const Cloud *cloud)
{
    Box all = cloud->bounds;
    box_include(&all, (LogPoint){cloud->view.x.low, cloud->view.y.low});
    box_include(&all, (LogPoint){cloud->view.x.high, cloud->view.y.high});
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:b}", "shown", sum_json(cloud->sums[STATUS_SHOWN]),
        "outside", sum_json(cloud->sums[STATUS_OUTSIDE]), "no_work",
        sum_json(cloud->sums[STATUS_NO_WORK]), "unmeasured",
        sum_json(cloud->sums[STATUS_UNMEASURED]), "selected", selected_json(cloud), "view_of_all",
        box_json(box_settled(all)), "is_density", cloud->sums[STATUS_SHOWN].points > POINTS_MAX);
}
