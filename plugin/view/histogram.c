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
} RowCells;

static inline Cell *cell_at(RowCells *row_cells, uint32_t plane, uint32_t column)
{
    int64_t key = pair_key(plane, column);
    uint32_t place = intmap_number(&row_cells->places, key);
    if (G_UNLIKELY(place == row_cells->cells.count))
        column_push(row_cells->pool, &row_cells->cells, (KeyedCell){key});
    return &row_cells->cells.at[place].cell;
}

static inline void add_time(RowCells *row_cells, uint32_t plane, Sample sample)
{
    uint32_t column = axis_bin(&row_cells->histogram->columns, sample.control);
    if (column == AXIS_OUTSIDE)
        return;
    row_cells->statistic->add(cell_at(row_cells, plane, column), sample, &row_cells->units);
    if (!row_cells->statistic->finish)
        row_cells->statistic->add(cell_at(row_cells, plane, WHOLE_ROW), sample, &row_cells->units);
}

/* Counts the messages that have been passed by `now`. Any message makes its partner's cell. */
static void add_traffic(RowCells *row_cells, uint32_t plane, double now)
{
    const View *view = row_cells->histogram->view;
    for (; row_cells->counted_traffic < row_cells->traffic.count; row_cells->counted_traffic++) {
        const CountedMessage *counted = &row_cells->traffic.at[row_cells->counted_traffic];
        if (ticks_of(view->trace, counted->step_begin_ns) > now)
            return;
        const Message *message = counted->message;
        uint32_t partner =
            filter_object(view->trace->header, view->timeline.window->level,
                          counted->is_receive ? message->sender : message->receiver,
                          counted->is_receive ? message->sender_cpu : message->receiver_cpu);
        Cell *cell =
            cell_at(row_cells, plane, MIN(partner, row_cells->histogram->columns.count - 1));
        if (counted->is_receive == (row_cells->statistic->samples == SAMPLES_RECEIVES))
            row_cells->statistic->add(cell, (Sample){.value = (double)message->size},
                                      &row_cells->units);
    }
}

/* Goes through the stretches in which none of the three changes. `third` is NULL in 2D. */
static void sweep(RowCells *row_cells, const Step *control, const Step *data, const Step *third)
{
    bool of_time = row_cells->statistic->samples == SAMPLES_TIME;
    double now = row_cells->period.begin;
    while (now < row_cells->period.end) {
        while (step_end(control) <= now)
            control++;
        while (step_end(data) <= now)
            data++;
        double end = MIN(MIN(step_end(control), step_end(data)), row_cells->period.end);
        uint32_t plane = 0;
        if (third) {
            while (step_end(third) <= now)
                third++;
            end = MIN(end, step_end(third));
            plane = axis_bin(&row_cells->histogram->planes, third->value);
        }
        if (plane != AXIS_OUTSIDE && of_time)
            add_time(row_cells, plane, (Sample){end - now, control->value, data->value});
        else if (plane != AXIS_OUTSIDE)
            add_traffic(row_cells, plane, now);
        now = end;
    }
}

static void finish_row(RowCells *row_cells, HistogramRow *row)
{
    column_reserve(row_cells->pool, &row->entries, row_cells->cells.count);
    for (size_t i = 0; i < row_cells->cells.count; i++) {
        KeyedCell keyed = row_cells->cells.at[i];
        if ((uint32_t)keyed.key == WHOLE_ROW)
            continue;
        double value = row_cells->statistic->finish
                           ? row_cells->statistic->finish(&keyed.cell, &row_cells->units)
                           : keyed.cell.sum * 100 /
                                 cell_at(row_cells, (uint32_t)(keyed.key >> 32), WHOLE_ROW)->sum;
        row->entries.at[row->entries.count++] = (Entry){keyed.key, value};
    }
    sort_by_time(row_cells->pool, row->entries.at, row->entries.count, sizeof(Entry));
    intmap_clear(&row_cells->places);
    column_clear(&row_cells->cells);
    column_clear(&row_cells->traffic);
}

/* Paraver pairs every thread or CPU with the first object of a coarser window. */
static uint32_t paired_object(const Header *header, ObjectLevel level, uint32_t object,
                              ObjectLevel coarser)
{
    if (level_object_count(header, level) == level_object_count(header, coarser))
        return object;
    return level == level_finest(level) ? 0 : level_ancestor(header, level, object, coarser);
}

/* Whether Paraver steps through the 3D window first. It then counts no messages. */
static bool planes_lead(const CfgHistogram *histogram)
{
    const CfgWindow *control = histogram->columns.window, *third = histogram->planes.window;
    return third && third != control &&
           (control == histogram->data || control->level < third->level);
}

static RowCells row_cells_new(const Histogram *histogram)
{
    const View *view = histogram->view;
    const Header *header = view->trace->header;
    Period period = view_period(view, view->histogram->period);
    return (RowCells){histogram, view->histogram->statistic, view->trace->job->pool, period,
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
    RowCells row_cells = row_cells_new(histogram);
    uint32_t first = histogram->rows[index].object, object = first;
    ObjectLevel level = view->timeline.window->level;
    if (view->planes.top)
        object = paired_object(header, view->planes.window->level, first, level);
    if (row_cells.statistic->samples != SAMPLES_TIME && !planes_lead(view->histogram)) {
        traffic_collect(evaluator, view->timeline.top, object, row_cells.period,
                        &row_cells.traffic);
        sort_by_time(row_cells.pool, row_cells.traffic.at, row_cells.traffic.count,
                     sizeof(CountedMessage));
    }
    double from = row_cells.period.begin;
    const Series *control = evaluate(evaluator, view->timeline.top, object, from);
    const Series *values =
        evaluate(evaluator, view->data.top,
                 paired_object(header, level, object, view->data.top->level), from);
    const Series *third =
        view->planes.top ? evaluate(evaluator, view->planes.top, first, from) : NULL;
    sweep(&row_cells, control->at, values->at, third ? third->at : NULL);
    series_release(control);
    series_release(values);
    series_release(third);
    finish_row(&row_cells, &histogram->rows[index]);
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
