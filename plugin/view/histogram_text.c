/* Each plane is a table of tab-separated cells, with its summaries below. */
#include "view/histogram.h"

#include "base/output.h"
#include "base/sort.h"
#include "view/labels.h"

#include <math.h>

enum {
    BLOCK_CELLS = 40000,
    ZEROS_AT_ONCE = 256,
};

#define NOT_SHOWN UINT32_MAX

typedef struct {
    Pool *pool;
    const Histogram *histogram;
    const CfgHistogram *cfg;
    HistogramStyle style;
    ValueLabels column_labeller, plane_labeller;
    char *zeros;       /* ZEROS_AT_ONCE empty cells */
    size_t zero_bytes; /* of one */
    uint32_t *ranking; /* the columns, by rising summary in the selected plane */

    /* Of the current plane. */
    uint32_t plane;
    Totals *column_totals, *row_totals;
    uint32_t *shown, *summarised; /* the columns above and below the table's foot */
    uint32_t shown_count;
    uint32_t lines_in_block;
    Entry *cells;        /* those with a sample, line after line; a key is the place in the line */
    size_t *line_starts; /* in `cells` */
} TableWriter;

typedef struct {
    const Entry *first, *end;
} Entries;

/* A row's entries in the current plane. */
static Entries entries_of(const TableWriter *table, uint32_t row)
{
    const Entry *all = table->histogram->rows[row].entries.at;
    size_t count = table->histogram->rows[row].entries.count;
    if (count == 0)
        return (Entries){0};
    return (Entries){all + search_first(all, count, sizeof *all, pair_key(table->plane, 0)),
                     all + search_first(all, count, sizeof *all, pair_key(table->plane + 1, 0))};
}

static void sum_plane(TableWriter *table, uint32_t plane)
{
    const Histogram *histogram = table->histogram;
    table->plane = plane;
    memset(table->column_totals, 0, histogram->columns.count * sizeof(Totals));
    for (uint32_t i = 0; i < histogram->row_count; i++) {
        table->row_totals[i] = (Totals){0};
        for (Entries left = entries_of(table, i); left.first < left.end; left.first++) {
            totals_add(&table->column_totals[(uint32_t)left.first->key], left.first->value);
            totals_add(&table->row_totals[i], left.first->value);
        }
    }
}

static double sort_key(const TableWriter *table, uint32_t column)
{
    const Totals *totals = &table->column_totals[column];
    bool is_undefined = table->cfg->sort_by == SUMMARY_BALANCE && totals->maximum == 0;
    return is_undefined ? 0 : totals_summary(totals, table->cfg->sort_by);
}

static int compare_columns(const void *one, const void *other, void *table)
{
    double a = sort_key(table, *(const uint32_t *)one),
           b = sort_key(table, *(const uint32_t *)other);
    return (a > b) - (a < b);
}

static void rank_columns(TableWriter *table, uint32_t plane)
{
    uint32_t count = table->histogram->columns.count;
    sum_plane(table, plane);
    for (uint32_t i = 0; i < count; i++)
        table->ranking[i] = i;
    /* This sort is stable. */
    g_qsort_with_data(table->ranking, (int)count, sizeof(uint32_t), compare_columns, table);
}

static uint32_t sorted_column(const TableWriter *table, uint32_t place)
{
    const CfgHistogram *cfg = table->cfg;
    uint32_t mirrored = table->histogram->columns.count - 1 - place;
    if (cfg->sorts)
        return table->ranking[cfg->sorts_in_reverse ? place : mirrored];
    return cfg->sorts_in_reverse && !cfg->hides_columns ? mirrored : place;
}

/* With -e alone, Paraver writes as many columns as are not empty, but takes them from the left. */
static uint32_t unhidden_place(const TableWriter *table, uint32_t index)
{
    const CfgHistogram *cfg = table->cfg;
    if (!cfg->hides_columns)
        return index;
    if (cfg->sorts)
        return index +
               (cfg->sorts_in_reverse ? table->histogram->columns.count - table->shown_count : 0);
    return table->shown[cfg->sorts_in_reverse ? table->shown_count - 1 - index : index];
}

static void choose_columns(TableWriter *table)
{
    bool hides = table->style.hides_empty_columns || table->cfg->hides_columns;
    table->shown_count = 0;
    for (uint32_t i = 0; i < table->histogram->columns.count; i++)
        if (!hides || table->column_totals[i].sum != 0)
            table->shown[table->shown_count++] = i;
    for (uint32_t i = 0; i < table->shown_count; i++)
        table->summarised[i] = sorted_column(table, unhidden_place(table, i));
    /* Paraver picks the cells of a message statistic in another way than their summaries. */
    for (uint32_t i = 0; i < table->shown_count; i++)
        table->shown[i] = table->cfg->statistic->samples == SAMPLES_TIME
                              ? table->summarised[i]
                              : sorted_column(table, table->shown[i]);
}

static void format_bound(GString *text, const Preferences *preferences, double bound)
{
    if (!preferences->scientific) {
        label_number(text, bound, preferences->histogram_decimals);
        return;
    }
    char format[16], digits[PRINT_BYTES_MAX];
    g_snprintf(format, sizeof format, "%%.%de",
               MIN(preferences->histogram_decimals, PRINT_DECIMALS_MAX));
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, format, bound));
}

static void format_bin(GString *text, const ValueLabels *value_labels, const Axis *axis,
                       uint32_t bin)
{
    const View *view = value_labels->view;
    double low = bin * axis->delta + axis->minimum, high = low + axis->delta;
    if (axis->delta != 1 || axis->minimum != trunc(axis->minimum)) {
        format_bound(g_string_append_c(text, '['), &view->preferences, low);
        format_bound(g_string_append(text, ".."), &view->preferences, MIN(high, axis->maximum));
        g_string_append_c(text, high >= axis->maximum ? ']' : ')');
        return;
    }
    size_t start = text->len;
    label_value(text, value_labels, low);
    const char *open = strchr(text->str + start, '['), *close = strrchr(text->str + start, ']');
    if (value_labels->timeline.meaning == MEANS_EVENT_VALUE && view->histogram->short_labels &&
        open && close)
        g_string_erase(text, open - text->str, close > open ? close - open + 1 : -1);
}

/* A table has a line for each row, or if it is vertical for each column. */
static uint32_t count_along(const TableWriter *table, bool rows)
{
    return rows ? table->histogram->row_count : table->shown_count;
}

static void format_heading(GString *text, const TableWriter *table, bool of_row, uint32_t index)
{
    const Histogram *histogram = table->histogram;
    if (of_row || table->cfg->statistic->samples != SAMPLES_TIME)
        label_object(text, histogram->view->trace, table->cfg->columns.window->level,
                     of_row ? histogram->rows[index].named_object : table->shown[index]);
    else
        format_bin(text, &table->column_labeller, &histogram->columns, table->shown[index]);
    g_string_append_c(text, '\t');
}

static void format_cell(GString *text, const TableWriter *table, double value)
{
    char *out =
        label_print_plain(text_reserve(text, PRINT_BYTES_MAX + 1), value, table->style.decimals);
    *out++ = '\t';
    text_commit(text, out);
}

/* Most cells of a large table are empty. */
static void format_zeros(GString *text, const TableWriter *table, size_t count)
{
    for (size_t now; (now = MIN(count, ZEROS_AT_ONCE)) > 0; count -= now) {
        size_t bytes = now * table->zero_bytes;
        text_commit(text, mempcpy(text_reserve(text, bytes), table->zeros, bytes));
    }
}

static void format_line(GString *text, const TableWriter *table, uint32_t line)
{
    Entry *cells = table->cells + table->line_starts[line];
    size_t count = table->line_starts[line + 1] - table->line_starts[line], done = 0;
    sort_by_time(table->pool, cells, count, sizeof *cells);
    format_heading(text, table, table->cfg->horizontal, line);
    for (size_t i = 0; i < count; done = (size_t)cells[i++].key + 1) {
        format_zeros(text, table, (size_t)cells[i].key - done);
        format_cell(text, table, cells[i].value);
    }
    format_zeros(text, table, count_along(table, !table->cfg->horizontal) - done);
    g_string_append_c(text, '\n');
}

static void format_head(GString *text, const TableWriter *table)
{
    if (table->histogram->planes.count > 1) {
        format_bin(text, &table->plane_labeller, &table->histogram->planes, table->plane);
        g_string_append_c(text, '\n');
    }
    g_string_append_c(text, '\t');
    for (uint32_t i = 0; i < count_along(table, !table->cfg->horizontal); i++)
        format_heading(text, table, !table->cfg->horizontal, i);
    g_string_append_c(text, '\n');
}

static void format_foot(GString *text, const TableWriter *table)
{
    static const char *const names[SUMMARY_COUNT] = {"Total",   "Average", "Maximum",
                                                     "Minimum", "StDev",   "Avg/Max"};
    bool horizontal = table->cfg->horizontal;
    for (Summary summary = 0; summary < SUMMARY_COUNT; summary++) {
        g_string_append_printf(text, "\n%s\t", names[summary]);
        for (uint32_t i = 0; i < count_along(table, !horizontal); i++)
            format_cell(text, table,
                        totals_summary(horizontal ? &table->column_totals[table->summarised[i]]
                                                  : &table->row_totals[i],
                                       summary));
    }
    g_string_append(text, "\n\n");
}

static void format_block(GString *text, size_t number, void *data)
{
    const TableWriter *table = data;
    bool horizontal = table->cfg->horizontal;
    size_t first = number * table->lines_in_block, end = first + table->lines_in_block;
    if (number == 0)
        format_head(text, table);
    for (size_t line = first; line < MIN(end, count_along(table, horizontal)); line++)
        format_line(text, table, (uint32_t)line);
    if (end > count_along(table, horizontal))
        format_foot(text, table);
}

/* Takes each shown cell of the plane to its line. Without `table->cells`, only counts them. */
static void deal_cells(TableWriter *table, const uint32_t *places, size_t *line_ends)
{
    bool horizontal = table->cfg->horizontal;
    for (uint32_t row = 0; row < table->histogram->row_count; row++)
        for (Entries left = entries_of(table, row); left.first < left.end; left.first++) {
            uint32_t place = places[(uint32_t)left.first->key];
            if (place == NOT_SHOWN)
                continue;
            size_t at = line_ends[horizontal ? row : place]++;
            if (table->cells)
                table->cells[at] = (Entry){horizontal ? place : row, left.first->value};
        }
}

static void lay_out_lines(TableWriter *table)
{
    uint32_t column_count = table->histogram->columns.count;
    pool_auto uint32_t *places = pool_array(table->pool, uint32_t, column_count);
    for (uint32_t column = 0; column < column_count; column++)
        places[column] = NOT_SHOWN;
    for (uint32_t place = 0; place < table->shown_count; place++)
        places[table->shown[place]] = place;
    size_t line_count = count_along(table, table->cfg->horizontal);
    size_t *starts = table->line_starts = pool_array0(table->pool, size_t, line_count + 2);
    deal_cells(table, places, starts + 2);
    for (size_t i = 2; i < line_count + 2; i++)
        starts[i] += starts[i - 1];
    table->cells = pool_array(table->pool, Entry, starts[line_count + 1]);
    deal_cells(table, places, starts + 1);
}

static bool write_plane(TableWriter *table, Output *output, uint32_t plane, GError **error)
{
    sum_plane(table, plane);
    choose_columns(table);
    lay_out_lines(table);
    table->lines_in_block = BLOCK_CELLS / (count_along(table, !table->cfg->horizontal) + 1) + 1;
    bool ok = output_write_blocks(
        output, count_along(table, table->cfg->horizontal) / table->lines_in_block + 1,
        format_block, table, error);
    g_clear_pointer(&table->cells, pool_release);
    g_clear_pointer(&table->line_starts, pool_release);
    return ok;
}

/* The filled plane that the view names, or else the first. */
static uint32_t selected_plane(const Histogram *histogram)
{
    const CfgHistogram *cfg = histogram->view->histogram;
    uint32_t selected = UINT32_MAX;
    for (uint32_t i = 0; i < histogram->planes.count; i++) {
        double low = histogram->planes.minimum + histogram->planes.delta * i;
        bool is_named =
            cfg->has_selected_plane && cfg->selected_plane >= low && cfg->selected_plane < low + 1;
        if (histogram->plane_is_filled[i] && (selected == UINT32_MAX || is_named))
            selected = i;
    }
    return selected == UINT32_MAX ? 0 : selected;
}

bool histogram_write(const Histogram *histogram, const Job *job, const char *path,
                     HistogramStyle style, GError **error)
{
    g_autoptr(Output) output = output_open(job, path, error);
    if (!output)
        return false;
    const View *view = histogram->view;
    size_t count = histogram->columns.count;
    pool_auto Totals *totals = pool_array(job->pool, Totals, count + histogram->row_count);
    pool_auto uint32_t *columns = pool_array(job->pool, uint32_t, 3 * count);
    g_auto(ValueLabels) column_labeller = value_labels_new(view, view->timeline);
    g_auto(ValueLabels) plane_labeller = value_labels_new(view, view->planes);
    TableWriter table = {job->pool,
                         histogram,
                         view->histogram,
                         style,
                         column_labeller,
                         plane_labeller,
                         .ranking = columns,
                         .column_totals = totals,
                         .row_totals = totals + count,
                         .shown = columns + count,
                         .summarised = columns + 2 * count};
    g_autoptr(GString) zeros = g_string_new(NULL);
    for (int i = 0; i < ZEROS_AT_ONCE; i++)
        format_cell(zeros, &table, 0);
    table.zeros = zeros->str;
    table.zero_bytes = zeros->len / ZEROS_AT_ONCE;
    uint32_t selected = selected_plane(histogram);
    if (view->histogram->sorts)
        rank_columns(&table, selected);
    for (uint32_t plane = 0; plane < histogram->planes.count; plane++)
        if (histogram->plane_is_filled[plane] &&
            (plane == selected || !style.selected_plane_only) &&
            !write_plane(&table, output, plane, error))
            return false;
    return output_commit(output, error);
}
