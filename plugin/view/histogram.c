#include "view/histogram.h"

#include "base/sort.h"
#include "view/share.h"
#include "view/traffic.h"

/* In place of a column: the cell that sums a row's plane. */
#define WHOLE_ROW UINT32_MAX

typedef struct {
    int64_t key;
    Cell cell;
} KeyedCell;

/* One row, while it is filled. */
typedef struct {
    const Histogram *histogram;
    const Statistic *statistic;
    Pool *pool;
    Period period;
    CellUnits units;

    IntMap places; /* in `cells` */
    COLUMN(KeyedCell) cells;
    Traffic traffic;
    size_t counted_traffic;
} Filling;

static inline Cell *cell_at(Filling *filling, uint32_t plane, uint32_t column)
{
    int64_t key = pair_key(plane, column);
    uint32_t place = intmap_number(&filling->places, key);
    if (G_UNLIKELY(place == filling->cells.count))
        column_push(filling->pool, &filling->cells, (KeyedCell){key});
    return &filling->cells.at[place].cell;
}

static inline void add_time(Filling *filling, uint32_t plane, Sample sample)
{
    uint32_t column = axis_bin(&filling->histogram->columns, sample.control);
    if (column == AXIS_OUTSIDE)
        return;
    filling->statistic->add(cell_at(filling, plane, column), sample, &filling->units);
    if (!filling->statistic->finish)
        filling->statistic->add(cell_at(filling, plane, WHOLE_ROW), sample, &filling->units);
}

/* Counts the messages that have been passed by `now`. Any message makes its partner's cell. */
static void add_traffic(Filling *filling, uint32_t plane, double now)
{
    const View *view = filling->histogram->view;
    for (; filling->counted_traffic < filling->traffic.count; filling->counted_traffic++) {
        const Passing *passing = &filling->traffic.at[filling->counted_traffic];
        if (ticks_of(view->trace, passing->step_begin_ns) > now)
            return;
        const Message *message = passing->message;
        uint32_t partner =
            filter_object(view->trace->header, view->timeline.window->level,
                          passing->is_receive ? message->sender : message->receiver,
                          passing->is_receive ? message->sender_cpu : message->receiver_cpu);
        Cell *cell = cell_at(filling, plane, MIN(partner, filling->histogram->columns.count - 1));
        if (passing->is_receive == (filling->statistic->samples == SAMPLES_RECEIVES))
            filling->statistic->add(cell, (Sample){.value = (double)message->size},
                                    &filling->units);
    }
}

/* Goes through the stretches in which none of the three changes. `third` is NULL in 2D. */
static void sweep(Filling *filling, const Step *control, const Step *data, const Step *third)
{
    bool of_time = filling->statistic->samples == SAMPLES_TIME;
    double now = filling->period.begin;
    while (now < filling->period.end) {
        while (step_end(control) <= now)
            control++;
        while (step_end(data) <= now)
            data++;
        double end = MIN(MIN(step_end(control), step_end(data)), filling->period.end);
        uint32_t plane = 0;
        if (third) {
            while (step_end(third) <= now)
                third++;
            end = MIN(end, step_end(third));
            plane = axis_bin(&filling->histogram->planes, third->value);
        }
        if (plane != AXIS_OUTSIDE && of_time)
            add_time(filling, plane, (Sample){end - now, control->value, data->value});
        else if (plane != AXIS_OUTSIDE)
            add_traffic(filling, plane, now);
        now = end;
    }
}

static void finish_row(Filling *filling, HistogramRow *row)
{
    column_reserve(filling->pool, &row->entries, filling->cells.count);
    for (size_t i = 0; i < filling->cells.count; i++) {
        KeyedCell keyed = filling->cells.at[i];
        if ((uint32_t)keyed.key == WHOLE_ROW)
            continue;
        double value = filling->statistic->finish
                           ? filling->statistic->finish(&keyed.cell, &filling->units)
                           : keyed.cell.sum * 100 /
                                 cell_at(filling, (uint32_t)(keyed.key >> 32), WHOLE_ROW)->sum;
        row->entries.at[row->entries.count++] = (Entry){keyed.key, value};
    }
    sort_by_time(filling->pool, row->entries.at, row->entries.count, sizeof(Entry));
    intmap_clear(&filling->places);
    column_clear(&filling->cells);
    column_clear(&filling->traffic);
}

/* Paraver pairs every thread or CPU with the first object of a coarser window. */
static uint32_t paired_object(const Header *header, ObjectLevel level, uint32_t object,
                              ObjectLevel coarser)
{
    if (level_object_count(header, level) == level_object_count(header, coarser))
        return object;
    return level == level_finest(level) ? 0 : level_ancestor(header, level, object, coarser);
}

/* Whether Paraver steps through the 3D window first. It then loses sight of messages. */
static bool planes_lead(const CfgHistogram *histogram)
{
    const CfgWindow *control = histogram->columns.window, *third = histogram->planes.window;
    return third && third != control &&
           (control == histogram->data || control->level < third->level);
}

static Filling filling_new(const Histogram *histogram)
{
    const View *view = histogram->view;
    const Header *header = view->trace->header;
    Period period = view_period(view, view->histogram->period);
    return (Filling){histogram, view->histogram->statistic, view->trace->job->pool, period,
                     (CellUnits){conversion_to(header, view->timeline.window->unit),
                                 conversion_to(header, view->data.window->unit),
                                 period.end - period.begin}};
}

static void fill_row(Evaluator *evaluator, uint32_t index, void *data)
{
    Histogram *histogram = data;
    const View *view = histogram->view;
    const Header *header = view->trace->header;
    if (!share_has(view->trace, view->timeline.window->level, histogram->rows[index].object))
        return;
    Filling filling = filling_new(histogram);
    uint32_t first = histogram->rows[index].object, object = first;
    ObjectLevel level = view->timeline.window->level;
    if (view->planes.top)
        object = paired_object(header, view->planes.window->level, first, level);
    if (filling.statistic->samples != SAMPLES_TIME && !planes_lead(view->histogram)) {
        traffic_collect(evaluator, view->timeline.top, object, filling.period, &filling.traffic);
        sort_by_time(filling.pool, filling.traffic.at, filling.traffic.count, sizeof(Passing));
    }
    double from = filling.period.begin;
    const Series *control = evaluate(evaluator, view->timeline.top, object, from);
    const Series *values =
        evaluate(evaluator, view->data.top,
                 paired_object(header, level, object, view->data.top->level), from);
    const Series *third =
        view->planes.top ? evaluate(evaluator, view->planes.top, first, from) : NULL;
    sweep(&filling, control->at, values->at, third ? third->at : NULL);
    series_release(control);
    series_release(values);
    series_release(third);
    finish_row(&filling, &histogram->rows[index]);
}

/* The rows that the histogram lists, or else those that its control window selects. */
static GArray *listed_objects(const View *view, bool of_histogram)
{
    const CfgWindow *window = view->timeline.window;
    const GArray *listed = of_histogram ? view->histogram->rows : NULL;
    uint32_t count = level_object_count(view->trace->header, window->level);
    GArray *objects = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; !listed && i < count; i++)
        if (cfg_selects(window, window->level, i))
            g_array_append_val(objects, i);
    for (uint32_t i = 0; listed && i < listed->len && g_array_index(listed, uint32_t, i) < count;
         i++)
        g_array_append_val(objects, g_array_index(listed, uint32_t, i));
    return objects;
}

/* Paraver heeds the histogram's list only if it fits the scale, but always names rows by it. */
static void choose_rows(Histogram *histogram)
{
    const View *view = histogram->view;
    g_autoptr(GArray) objects = listed_objects(view, view->histogram->columns.fits);
    g_autoptr(GArray) named = listed_objects(view, true);
    histogram->rows = g_new0(HistogramRow, objects->len + 1); /* never NULL, even with no rows */
    for (uint32_t i = 0; i < objects->len; i++) {
        uint32_t object = g_array_index(objects, uint32_t, i), row = histogram->row_count;
        if (window_shows(view->timeline.window, view->trace->header, object))
            histogram->rows[histogram->row_count++] = (HistogramRow){
                object, row < named->len ? g_array_index(named, uint32_t, row) : object};
    }
}

static bool check_size(const Histogram *histogram, uint32_t plane_count, GError **error)
{
    if ((double)MAX(histogram->row_count, 1) * histogram->columns.count * plane_count <=
        HISTOGRAM_CELLS_MAX)
        return true;
    return fail_at(error, histogram->view->cfg->path, histogram->view->histogram->line,
                   "the histogram has too many cells: %u rows, %u columns and %u planes, where the "
                   "limit is %d in all; give it a larger delta or a smaller range",
                   histogram->row_count, histogram->columns.count, plane_count,
                   HISTOGRAM_CELLS_MAX);
}

/* Returns how many there are. The one plane of a 2D histogram is always written. */
static uint32_t find_filled_planes(Histogram *histogram)
{
    bool *filled = histogram->plane_is_filled = g_new0(bool, histogram->planes.count);
    uint32_t count = filled[0] = !histogram->view->planes.top;
    for (const HistogramRow *row = histogram->rows; row < histogram->rows + histogram->row_count;
         row++)
        for (size_t i = 0; i < row->entries.count; i++) {
            count += !filled[row->entries.at[i].key >> 32];
            filled[row->entries.at[i].key >> 32] = true;
        }
    return count;
}

Histogram *histogram_compute(const View *view, GError **error)
{
    g_autoptr(Evaluation) evaluation = view_evaluation_new(view);
    g_autoptr(Histogram) histogram = g_new0(Histogram, 1);
    histogram->view = view;
    choose_rows(histogram);
    if (!axes_lay_out(view, evaluation, &histogram->columns, &histogram->planes, error) ||
        !check_size(histogram, 1, error))
        return NULL;
    evaluation_share(evaluation, histogram->row_count, fill_row, histogram);
    share_gather_rows(histogram);
    if (!check_size(histogram, find_filled_planes(histogram), error) ||
        !pool_check(view->trace->job->pool, error))
        return NULL;
    return g_steal_pointer(&histogram);
}

void histogram_free(Histogram *histogram)
{
    for (uint32_t i = 0; i < histogram->row_count; i++)
        column_clear(&histogram->rows[i].entries);
    g_free(histogram->rows);
    g_free(histogram->plane_is_filled);
    g_free(histogram);
}
