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
    Labeller column_labeller, plane_labeller;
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
} Sheet;

typedef struct {
    const Entry *first, *end;
} Entries;

/* A row's entries in the current plane. */
static Entries entries_of(const Sheet *sheet, uint32_t row)
{
    const Entry *all = sheet->histogram->rows[row].entries.at;
    size_t count = sheet->histogram->rows[row].entries.count;
    if (count == 0)
        return (Entries){0};
    return (Entries){all + search_first(all, count, sizeof *all, pair_key(sheet->plane, 0)),
                     all + search_first(all, count, sizeof *all, pair_key(sheet->plane + 1, 0))};
}

static void sum_plane(Sheet *sheet, uint32_t plane)
{
    const Histogram *histogram = sheet->histogram;
    sheet->plane = plane;
    memset(sheet->column_totals, 0, histogram->columns.count * sizeof(Totals));
    for (uint32_t i = 0; i < histogram->row_count; i++) {
        sheet->row_totals[i] = (Totals){0};
        for (Entries left = entries_of(sheet, i); left.first < left.end; left.first++) {
            totals_add(&sheet->column_totals[(uint32_t)left.first->key], left.first->value);
            totals_add(&sheet->row_totals[i], left.first->value);
        }
    }
}

static double sort_key(const Sheet *sheet, uint32_t column)
{
    const Totals *totals = &sheet->column_totals[column];
    bool is_undefined = sheet->cfg->sort_by == SUMMARY_BALANCE && totals->maximum == 0;
    return is_undefined ? 0 : totals_summary(totals, sheet->cfg->sort_by);
}

static int compare_columns(const void *one, const void *other, void *sheet)
{
    double a = sort_key(sheet, *(const uint32_t *)one),
           b = sort_key(sheet, *(const uint32_t *)other);
    return (a > b) - (a < b);
}

static void rank_columns(Sheet *sheet, uint32_t plane)
{
    uint32_t count = sheet->histogram->columns.count;
    sum_plane(sheet, plane);
    for (uint32_t i = 0; i < count; i++)
        sheet->ranking[i] = i;
    /* This sort is stable. */
    g_qsort_with_data(sheet->ranking, (int)count, sizeof(uint32_t), compare_columns, sheet);
}

static uint32_t sorted_column(const Sheet *sheet, uint32_t place)
{
    const CfgHistogram *cfg = sheet->cfg;
    uint32_t mirrored = sheet->histogram->columns.count - 1 - place;
    if (cfg->sorts)
        return sheet->ranking[cfg->sorts_in_reverse ? place : mirrored];
    return cfg->sorts_in_reverse && !cfg->hides_columns ? mirrored : place;
}

/* With -e alone, Paraver writes as many columns as are not empty, but takes them from the left. */
static uint32_t unhidden_place(const Sheet *sheet, uint32_t index)
{
    const CfgHistogram *cfg = sheet->cfg;
    if (!cfg->hides_columns)
        return index;
    if (cfg->sorts)
        return index +
               (cfg->sorts_in_reverse ? sheet->histogram->columns.count - sheet->shown_count : 0);
    return sheet->shown[cfg->sorts_in_reverse ? sheet->shown_count - 1 - index : index];
}

static void choose_columns(Sheet *sheet)
{
    bool hides = sheet->style.hides_empty_columns || sheet->cfg->hides_columns;
    sheet->shown_count = 0;
    for (uint32_t i = 0; i < sheet->histogram->columns.count; i++)
        if (!hides || sheet->column_totals[i].sum != 0)
            sheet->shown[sheet->shown_count++] = i;
    for (uint32_t i = 0; i < sheet->shown_count; i++)
        sheet->summarised[i] = sorted_column(sheet, unhidden_place(sheet, i));
    /* Paraver picks the cells of a message statistic in another way than their summaries. */
    for (uint32_t i = 0; i < sheet->shown_count; i++)
        sheet->shown[i] = sheet->cfg->statistic->samples == SAMPLES_TIME
                              ? sheet->summarised[i]
                              : sorted_column(sheet, sheet->shown[i]);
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

static void format_bin(GString *text, const Labeller *labeller, const Axis *axis, uint32_t bin)
{
    const View *view = labeller->view;
    double low = bin * axis->delta + axis->minimum, high = low + axis->delta;
    if (axis->delta != 1 || axis->minimum != trunc(axis->minimum)) {
        format_bound(g_string_append_c(text, '['), &view->preferences, low);
        format_bound(g_string_append(text, ".."), &view->preferences, MIN(high, axis->maximum));
        g_string_append_c(text, high >= axis->maximum ? ']' : ')');
        return;
    }
    size_t start = text->len;
    label_value(text, labeller, low);
    const char *open = strchr(text->str + start, '['), *close = strrchr(text->str + start, ']');
    if (labeller->timeline.meaning == MEANS_EVENT_VALUE && view->histogram->short_labels && open &&
        close)
        g_string_erase(text, open - text->str, close > open ? close - open + 1 : -1);
}

/* A table has a line for each row, or if it is vertical for each column. */
static uint32_t count_along(const Sheet *sheet, bool rows)
{
    return rows ? sheet->histogram->row_count : sheet->shown_count;
}

static void format_heading(GString *text, const Sheet *sheet, bool of_row, uint32_t index)
{
    const Histogram *histogram = sheet->histogram;
    if (of_row || sheet->cfg->statistic->samples != SAMPLES_TIME)
        label_object(text, histogram->view->trace, sheet->cfg->columns.window->level,
                     of_row ? histogram->rows[index].named_object : sheet->shown[index]);
    else
        format_bin(text, &sheet->column_labeller, &histogram->columns, sheet->shown[index]);
    g_string_append_c(text, '\t');
}

static void format_cell(GString *text, const Sheet *sheet, double value)
{
    char *out =
        label_print_plain(text_reserve(text, PRINT_BYTES_MAX + 1), value, sheet->style.decimals);
    *out++ = '\t';
    text_commit(text, out);
}

/* Most cells of a large table are empty. */
static void format_zeros(GString *text, const Sheet *sheet, size_t count)
{
    for (size_t now; (now = MIN(count, ZEROS_AT_ONCE)) > 0; count -= now) {
        size_t bytes = now * sheet->zero_bytes;
        text_commit(text, mempcpy(text_reserve(text, bytes), sheet->zeros, bytes));
    }
}

static void format_line(GString *text, const Sheet *sheet, uint32_t line)
{
    Entry *cells = sheet->cells + sheet->line_starts[line];
    size_t count = sheet->line_starts[line + 1] - sheet->line_starts[line], done = 0;
    sort_by_time(sheet->pool, cells, count, sizeof *cells);
    format_heading(text, sheet, sheet->cfg->horizontal, line);
    for (size_t i = 0; i < count; done = (size_t)cells[i++].key + 1) {
        format_zeros(text, sheet, (size_t)cells[i].key - done);
        format_cell(text, sheet, cells[i].value);
    }
    format_zeros(text, sheet, count_along(sheet, !sheet->cfg->horizontal) - done);
    g_string_append_c(text, '\n');
}

static void format_head(GString *text, const Sheet *sheet)
{
    if (sheet->histogram->planes.count > 1) {
        format_bin(text, &sheet->plane_labeller, &sheet->histogram->planes, sheet->plane);
        g_string_append_c(text, '\n');
    }
    g_string_append_c(text, '\t');
    for (uint32_t i = 0; i < count_along(sheet, !sheet->cfg->horizontal); i++)
        format_heading(text, sheet, !sheet->cfg->horizontal, i);
    g_string_append_c(text, '\n');
}

static void format_foot(GString *text, const Sheet *sheet)
{
    static const char *const names[SUMMARY_COUNT] = {"Total",   "Average", "Maximum",
                                                     "Minimum", "StDev",   "Avg/Max"};
    bool horizontal = sheet->cfg->horizontal;
    for (Summary summary = 0; summary < SUMMARY_COUNT; summary++) {
        g_string_append_printf(text, "\n%s\t", names[summary]);
        for (uint32_t i = 0; i < count_along(sheet, !horizontal); i++)
            format_cell(text, sheet,
                        totals_summary(horizontal ? &sheet->column_totals[sheet->summarised[i]]
                                                  : &sheet->row_totals[i],
                                       summary));
    }
    g_string_append(text, "\n\n");
}

static void format_block(GString *text, size_t number, void *data)
{
    const Sheet *sheet = data;
    bool horizontal = sheet->cfg->horizontal;
    size_t first = number * sheet->lines_in_block, end = first + sheet->lines_in_block;
    if (number == 0)
        format_head(text, sheet);
    for (size_t line = first; line < MIN(end, count_along(sheet, horizontal)); line++)
        format_line(text, sheet, (uint32_t)line);
    if (end > count_along(sheet, horizontal))
        format_foot(text, sheet);
}

/* Takes each shown cell of the plane to its line. Without `sheet->cells`, only counts them. */
static void deal_cells(Sheet *sheet, const uint32_t *places, size_t *line_ends)
{
    bool horizontal = sheet->cfg->horizontal;
    for (uint32_t row = 0; row < sheet->histogram->row_count; row++)
        for (Entries left = entries_of(sheet, row); left.first < left.end; left.first++) {
            uint32_t place = places[(uint32_t)left.first->key];
            if (place == NOT_SHOWN)
                continue;
            size_t at = line_ends[horizontal ? row : place]++;
            if (sheet->cells)
                sheet->cells[at] = (Entry){horizontal ? place : row, left.first->value};
        }
}

static void lay_out_lines(Sheet *sheet)
{
    uint32_t column_count = sheet->histogram->columns.count;
    pool_auto uint32_t *places = pool_array(sheet->pool, uint32_t, column_count);
    for (uint32_t column = 0; column < column_count; column++)
        places[column] = NOT_SHOWN;
    for (uint32_t place = 0; place < sheet->shown_count; place++)
        places[sheet->shown[place]] = place;
    size_t line_count = count_along(sheet, sheet->cfg->horizontal);
    size_t *starts = sheet->line_starts = pool_array0(sheet->pool, size_t, line_count + 2);
    deal_cells(sheet, places, starts + 2);
    for (size_t i = 2; i < line_count + 2; i++)
        starts[i] += starts[i - 1];
    sheet->cells = pool_array(sheet->pool, Entry, starts[line_count + 1]);
    deal_cells(sheet, places, starts + 1);
}

static bool write_plane(Sheet *sheet, Output *output, uint32_t plane, GError **error)
{
    sum_plane(sheet, plane);
    choose_columns(sheet);
    lay_out_lines(sheet);
    sheet->lines_in_block = BLOCK_CELLS / (count_along(sheet, !sheet->cfg->horizontal) + 1) + 1;
    bool ok = output_write_blocks(
        output, count_along(sheet, sheet->cfg->horizontal) / sheet->lines_in_block + 1,
        format_block, sheet, error);
    g_clear_pointer(&sheet->cells, pool_release);
    g_clear_pointer(&sheet->line_starts, pool_release);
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
    g_auto(Labeller) column_labeller = labeller_new(view, view->timeline);
    g_auto(Labeller) plane_labeller = labeller_new(view, view->planes);
    Sheet sheet = {job->pool,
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
        format_cell(zeros, &sheet, 0);
    sheet.zeros = zeros->str;
    sheet.zero_bytes = zeros->len / ZEROS_AT_ONCE;
    uint32_t selected = selected_plane(histogram);
    if (view->histogram->sorts)
        rank_columns(&sheet, selected);
    for (uint32_t plane = 0; plane < histogram->planes.count; plane++)
        if (histogram->plane_is_filled[plane] &&
            (plane == selected || !style.selected_plane_only) &&
            !write_plane(&sheet, output, plane, error))
            return false;
    return output_commit(output, error);
}
