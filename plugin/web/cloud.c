#include "web/cloud.h"

#include "base/escape.h"
#include "web/palette.h"
#include "web/raster.h"

/* A cell's opacity falls with the logarithm of its time, but any time at all stays visible. */
#define OPACITY_DECADES 5.0
#define OPACITY_LEAST 0.28

enum {
    DOTS_PER_CELL = 4
};

typedef enum {
    FATE_SHOWN,
    FATE_OUTSIDE,
    FATE_NO_FLOPS,
    FATE_UNMEASURED,
    FATE_COUNT,
} Fate;

typedef struct {
    size_t dots;
    double time_ns;
} DotSum;

/* Colours are weighted by time. */
typedef struct {
    double red, green, blue, picked_ns, other_ns;
} Cell;

typedef struct {
    const Dot *dot;
    uint32_t thread;
} Mark;

/* Its sums are of whole numbers, so the way in which workers share the dots changes no digit. */
typedef struct {
    const CloudView *view;
    DotSum fates[FATE_COUNT], picked;
    int64_t picked_begin_ns, picked_end_ns;
    float least_x, most_x, least_y, most_y;
    Cell *cells;
    Mark marks[CLOUD_POINTS_MAX]; /* the first of those that are shown */
} Cloud;

static inline double shown_x(const Dot *dot, double right_edge)
{
    return dot->x < DOT_X_INFINITE ? dot->x : right_edge;
}

static inline void amount_add(DotSum *amount, const Dot *dot)
{
    amount->dots++;
    amount->time_ns += dot->time_ns;
}

static inline void cell_add(Cell *cell, const Dot *dot, bool is_picked)
{
    double time_ns = dot->time_ns;
    if (!is_picked) {
        cell->other_ns += time_ns;
        return;
    }
    cell->picked_ns += time_ns;
    cell->red += time_ns * (dot->colour >> 16);
    cell->green += time_ns * (dot->colour >> 8 & 0xff);
    cell->blue += time_ns * (dot->colour & 0xff);
}

static inline void note_bounds(Cloud *cloud, const Dot *dot)
{
    cloud->least_y = MIN(cloud->least_y, dot->y);
    cloud->most_y = MAX(cloud->most_y, dot->y);
    if (dot->x < DOT_X_INFINITE) {
        cloud->least_x = MIN(cloud->least_x, dot->x);
        cloud->most_x = MAX(cloud->most_x, dot->x);
    }
}

static Cloud *cloud_new(const CloudView *view, Pool *pool)
{
    Cloud *cloud = g_new0(Cloud, 1);
    cloud->view = view;
    cloud->cells = pool_array0(pool, Cell, (size_t)view->columns * view->rows);
    cloud->picked_begin_ns = INT64_MAX;
    cloud->least_x = cloud->least_y = INFINITY;
    cloud->most_x = cloud->most_y = -INFINITY;
    return cloud;
}

static void cloud_free(Cloud *cloud)
{
    pool_release(cloud->cells);
    g_free(cloud);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cloud, cloud_free)

static void add_run(Cloud *cloud, DotRun run)
{
    const CloudView view = *cloud->view;
    double columns_per_x = view.columns / (view.box.x.high - view.box.x.low);
    double rows_per_y = view.rows / (view.box.y.high - view.box.y.low);
    for (const Dot *dot = run.at; dot < run.at + run.count; dot++) {
        bool is_picked = pick_takes(&view.pick, dot);
        if (is_picked && pick_is_set(&view.pick)) {
            amount_add(&cloud->picked, dot);
            cloud->picked_begin_ns = MIN(cloud->picked_begin_ns, dot->begin_ns);
            cloud->picked_end_ns = MAX(cloud->picked_end_ns, dot->end_ns);
        }
        if (isnan(dot->y)) {
            amount_add(&cloud->fates[dot->gflops == 0 ? FATE_NO_FLOPS : FATE_UNMEASURED], dot);
            continue;
        }
        note_bounds(cloud, dot);
        double x = shown_x(dot, view.box.x.high);
        if (!box_contains(&view.box, x, dot->y)) {
            amount_add(&cloud->fates[FATE_OUTSIDE], dot);
            continue;
        }
        if (cloud->fates[FATE_SHOWN].dots < CLOUD_POINTS_MAX)
            cloud->marks[cloud->fates[FATE_SHOWN].dots] = (Mark){dot, run.thread};
        amount_add(&cloud->fates[FATE_SHOWN], dot);
        uint32_t column = MIN((uint32_t)((x - view.box.x.low) * columns_per_x), view.columns - 1);
        uint32_t row = MIN((uint32_t)((view.box.y.high - dot->y) * rows_per_y), view.rows - 1);
        cell_add(&cloud->cells[(size_t)row * view.columns + column], dot, is_picked);
    }
}

static void amount_merge(DotSum *amount, DotSum other)
{
    amount->dots += other.dots;
    amount->time_ns += other.time_ns;
}

static void cloud_merge(Cloud *cloud, const Cloud *other)
{
    size_t marked = cloud->fates[FATE_SHOWN].dots, more = other->fates[FATE_SHOWN].dots;
    if (marked + more <= CLOUD_POINTS_MAX)
        memcpy(cloud->marks + marked, other->marks, more * sizeof(Mark));
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
        amount_merge(&cloud->fates[fate], other->fates[fate]);
    amount_merge(&cloud->picked, other->picked);
    cloud->picked_begin_ns = MIN(cloud->picked_begin_ns, other->picked_begin_ns);
    cloud->picked_end_ns = MAX(cloud->picked_end_ns, other->picked_end_ns);
    cloud->least_x = MIN(cloud->least_x, other->least_x);
    cloud->least_y = MIN(cloud->least_y, other->least_y);
    cloud->most_x = MAX(cloud->most_x, other->most_x);
    cloud->most_y = MAX(cloud->most_y, other->most_y);
    for (size_t i = 0; i < (size_t)cloud->view->columns * cloud->view->rows; i++) {
        Cell *cell = &cloud->cells[i], from = other->cells[i];
        *cell = (Cell){cell->red + from.red, cell->green + from.green, cell->blue + from.blue,
                       cell->picked_ns + from.picked_ns, cell->other_ns + from.other_ns};
    }
}

/* Each worker has cells of its own, so it is worth starting for several dots a cell. */
static int workers_for(const Dots *dots, const CloudView *view, const Job *job)
{
    size_t most = dots->count / ((size_t)view->columns * view->rows * DOTS_PER_CELL) + 1;
    return (int)MIN(most, (size_t)job_workers_for(job, dots->count));
}

static Cloud *cloud_of_dots(const Dots *dots, const CloudView *view, const Job *job)
{
    Cloud *cloud = NULL;
#pragma omp parallel num_threads(workers_for(dots, view, job))
    {
        g_autoptr(Cloud) own = cloud_new(view, job->pool);
#pragma omp for schedule(dynamic, dots_chunk(dots, job)) nowait
        for (size_t i = 0; i < dots->runs.count; i++)
            add_run(own, dots->runs.at[i]);
#pragma omp critical(cloud_merge)
        if (cloud)
            cloud_merge(cloud, own);
        else
            cloud = g_steal_pointer(&own);
    }
    return cloud;
}

static uint32_t cell_colour(const Cell *cell)
{
    if (cell->picked_ns == 0)
        return COLOUR_UNPICKED;
    return (uint32_t)(cell->red / cell->picked_ns + 0.5) << 16 |
           (uint32_t)(cell->green / cell->picked_ns + 0.5) << 8 |
           (uint32_t)(cell->blue / cell->picked_ns + 0.5);
}

static json_t *density_json(const Cloud *cloud)
{
    Raster raster = raster_new(cloud->view->columns, cloud->view->rows);
    size_t count = (size_t)raster.columns * raster.rows;
    double most_picked_ns = 0, most_other_ns = 0;
    for (size_t i = 0; i < count; i++) {
        most_picked_ns = MAX(most_picked_ns, cloud->cells[i].picked_ns);
        most_other_ns = MAX(most_other_ns, cloud->cells[i].other_ns);
    }
    for (size_t i = 0; i < count; i++) {
        const Cell *cell = &cloud->cells[i];
        if (cell->picked_ns + cell->other_ns == 0)
            continue;
        double share =
            cell->picked_ns > 0 ? cell->picked_ns / most_picked_ns : cell->other_ns / most_other_ns;
        double strength = MAX(1 + log10(share) / OPACITY_DECADES, 0);
        raster_set(&raster, i, cell_colour(cell), OPACITY_LEAST + (1 - OPACITY_LEAST) * strength);
    }
    return raster_to_json(&raster);
}

static int compare_marks(const void *a, const void *b)
{
    const Mark *left = a, *right = b;
    if (left->dot->time_ns != right->dot->time_ns)
        return left->dot->time_ns > right->dot->time_ns ? -1 : 1;
    if (left->thread != right->thread)
        return left->thread < right->thread ? -1 : 1;
    return (left->dot > right->dot) - (left->dot < right->dot);
}

/* The longest first. Each is [x, y, time, colour, whether it is picked, thread, begin]. */
static json_t *points_json(Cloud *cloud)
{
    size_t count = cloud->fates[FATE_SHOWN].dots;
    qsort(cloud->marks, count, sizeof(Mark), compare_marks);
    json_t *points = json_array();
    for (const Mark *mark = cloud->marks; mark < cloud->marks + count; mark++) {
        const Dot *dot = mark->dot;
        bool is_picked = pick_takes(&cloud->view->pick, dot);
        json_array_append_new(points,
                              json_pack("[f, f, o, o, b, i, I]", (double)dot->x, (double)dot->y,
                                        escape_json_number(dot->time_ns),
                                        colour_json(is_picked ? dot->colour : COLOUR_UNPICKED),
                                        is_picked, (int)mark->thread, (json_int_t)dot->begin_ns));
    }
    return points;
}

static json_t *amount_json(DotSum amount)
{
    return json_pack("{s:I, s:o}", "dots", (json_int_t)amount.dots, "time_ns",
                     escape_json_number(amount.time_ns));
}

static bool thread_has_picked(const ThreadDots *dots, const Pick *pick)
{
    for (size_t i = 0; i < dots->count; i++)
        if (pick_takes(pick, &dots->at[i]))
            return true;
    return false;
}

static json_t *picked_json(const Cloud *cloud, const Dots *dots)
{
    if (!pick_is_set(&cloud->view->pick))
        return json_null();
    uint32_t threads = 0;
    for (uint32_t thread = 0; thread < dots->thread_count; thread++)
        threads += thread_has_picked(&dots->threads[thread], &cloud->view->pick);
    json_t *picked = amount_json(cloud->picked);
    json_object_set_new(picked, "threads", json_integer(threads));
    json_object_set_new(picked, "begin_ns", json_integer(cloud->picked_begin_ns));
    json_object_set_new(picked, "end_ns", json_integer(cloud->picked_end_ns));
    return picked;
}

json_t *cloud_json(const Dots *dots, const CloudView *view, const Job *job)
{
    g_autoptr(Cloud) cloud = cloud_of_dots(dots, view, job);
    bool is_dense = cloud->fates[FATE_SHOWN].dots > CLOUD_POINTS_MAX;
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:[o, o, o, o], s:o}", "shown",
        amount_json(cloud->fates[FATE_SHOWN]), "outside", amount_json(cloud->fates[FATE_OUTSIDE]),
        "no_flops", amount_json(cloud->fates[FATE_NO_FLOPS]), "unmeasured",
        amount_json(cloud->fates[FATE_UNMEASURED]), "picked", picked_json(cloud, dots), "bounds",
        escape_json_number(cloud->least_x), escape_json_number(cloud->most_x),
        escape_json_number(cloud->least_y), escape_json_number(cloud->most_y),
        is_dense ? "density" : "points", is_dense ? density_json(cloud) : points_json(cloud));
}

const Dot *cloud_find(const Dots *dots, const Box *reach, double right_edge, uint32_t *thread)
{
    /* Dots within one ring around the pointer count as equally near. */
    enum {
        RINGS = 4
    };
    double half_x = (reach->x.high - reach->x.low) / 2, half_y = (reach->y.high - reach->y.low) / 2;
    const Dot *nearest = NULL;
    int nearest_ring = RINGS;
    for (uint32_t i = 0; i < dots->thread_count; i++)
        for (size_t j = 0; j < dots->threads[i].count; j++) {
            const Dot *dot = &dots->threads[i].at[j];
            double x = shown_x(dot, right_edge);
            if (!box_contains(reach, x, dot->y))
                continue;
            int ring = (int)(RINGS * hypot((x - reach->x.low) / half_x - 1,
                                           (dot->y - reach->y.low) / half_y - 1));
            if (ring < nearest_ring ||
                (nearest && ring == nearest_ring && dot->time_ns > nearest->time_ns)) {
                nearest = dot;
                nearest_ring = ring;
                *thread = i;
            }
        }
    return nearest;
}
