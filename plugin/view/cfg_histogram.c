/* The keys of a histogram. Of several in a file, paramedir writes only the last. */
#include "view/cfg_parser.h"

void histogram_start(Parser *parser)
{
    const Preferences *preferences = parser->preferences;
    g_clear_pointer(&parser->earlier_histogram, histogram_release);
    parser->earlier_histogram = parser->cfg->histogram;
    parser->cfg->histogram = g_new(CfgHistogram, 1);
    *parser->cfg->histogram = (CfgHistogram){
        .line = parser->file->line,
        .columns = {.fits = preferences->fits_columns, .maximum = 1, .delta = 1},
        .planes = {.fits = preferences->fits_planes, .maximum = 1, .delta = 1},
        .period = CFG_WHOLE_TRACE,
        .fits_to_zero = preferences->fits_columns_to_zero,
        .horizontal = preferences->horizontal,
        .hides_columns = !preferences->shows_empty_columns,
        .short_labels = preferences->short_labels,
        .sort_by = SUMMARY_AVERAGE,
    };
}

bool histogram_finish(Parser *parser)
{
    CfgHistogram *histogram = parser->cfg->histogram;
    const CfgWindow *control = histogram->columns.window;
    if (!control || !histogram->statistic)
        return fail_at(parser->error, parser->file->path, histogram->line,
                       "a histogram needs Analyzer2D.ControlWindow and Analyzer2D.Statistic");
    if (!histogram->data)
        histogram->data = control;
    return true;
}

void histogram_release(CfgHistogram *histogram)
{
    g_clear_pointer(&histogram->rows, g_array_unref);
    g_free(histogram);
}

static bool is_derived_from(const CfgWindow *window, const CfgWindow *ancestor)
{
    for (int i = 0; i < 2 && window->parents[i]; i++)
        if (window->parents[i] == ancestor || is_derived_from(window->parents[i], ancestor))
            return true;
    return false;
}

/* Why Paraver does not put two windows in one histogram, or NULL. Either may be NULL. */
static const char *conflict(const CfgWindow *coarse, const CfgWindow *fine)
{
    if (!coarse || !fine)
        return NULL;
    if (level_finest(coarse->level) != level_finest(fine->level) || coarse->level > fine->level)
        return "the levels of its data, control and 3D windows are not the same or ever finer";
    return is_derived_from(coarse, fine) || is_derived_from(fine, coarse)
               ? "one of its windows is derived from another"
               : NULL;
}

const char *cfg_histogram_conflict(const CfgHistogram *histogram)
{
    const char *cause = conflict(histogram->data, histogram->columns.window);
    cause = cause ? cause : conflict(histogram->columns.window, histogram->planes.window);
    return cause ? cause : conflict(histogram->data, histogram->planes.window);
}

/* Paraver ships views with such conflicts. It shows what comes before the histogram. */
static bool take_member(Parser *parser, const CfgWindow **member)
{
    const CfgHistogram *histogram = parser->cfg->histogram;
    if (!take_window(parser, parser->cfg->windows->len, member))
        return false;
    const char *cause = cfg_histogram_conflict(histogram);
    if (!cause)
        return true;
    job_note(parser->trace->job,
             "%s:%" G_GUINT64_FORMAT
             ": like Paraver, left out this histogram and the rest of the file: %s",
             parser->file->path, parser->file->line, cause);
    histogram_release(parser->cfg->histogram);
    parser->cfg->histogram = g_steal_pointer(&parser->earlier_histogram);
    parser->has_stopped = true;
    return true;
}

static bool parse_control(Parser *parser)
{
    return take_member(parser, &parser->cfg->histogram->columns.window);
}

static bool parse_data(Parser *parser)
{
    return take_member(parser, &parser->cfg->histogram->data);
}

static bool parse_third(Parser *parser)
{
    return take_member(parser, &parser->cfg->histogram->planes.window);
}

static bool parse_statistic(Parser *parser)
{
    const char *name = take_text(parser, "");
    parser->cfg->histogram->statistic = statistic_find(name);
    return parser->cfg->histogram->statistic || parser_fail(parser, "unknown statistic '%s'", name);
}

static bool parse_orientation(Parser *parser)
{
    int choice;
    if (!take_choice(parser, (const char *const[]){"Horizontal", "Vertical", NULL}, &choice))
        return false;
    parser->cfg->histogram->horizontal = choice == 0;
    return true;
}

static bool parse_sort_criterion(Parser *parser)
{
    static const char *const names[] = {"Total", "Average", "Maximum", "Minimum",
                                        "Stdev", "Avg/Max", "Custom",  NULL};
    int choice;
    if (!take_choice(parser, names, &choice))
        return false;
    if (choice < SUMMARY_COUNT)
        parser->cfg->histogram->sort_by = choice;
    else
        parser->cfg->histogram->sorts = false;
    return true;
}

static bool parse_limits(Parser *parser)
{
    CfgHistogram *histogram = parser->cfg->histogram;
    int choice;
    if (!take_choice(parser, (const char *const[]){"Allwindow", "Alltrace", "Region", NULL},
                     &choice))
        return false;
    if (choice == 0 && !histogram->columns.window)
        return parser_fail(parser, "no Analyzer2D.ControlWindow comes before it");
    histogram->period = choice == 0 ? histogram->columns.window->period : CFG_WHOLE_TRACE;
    return true;
}

static bool parse_synchronize(Parser *parser)
{
    return take_sync_group(parser, &parser->cfg->histogram->period);
}

static bool parse_column_count(Parser *parser)
{
    return take_count(parser, &parser->cfg->histogram->column_count);
}

static bool parse_selected_plane(Parser *parser)
{
    parser->cfg->histogram->has_selected_plane = true;
    return take_number(parser, &parser->cfg->histogram->selected_plane);
}

/* "All", or "0,1,5" */
static bool parse_rows(Parser *parser)
{
    CfgHistogram *histogram = parser->cfg->histogram;
    const CfgWindow *control = histogram->columns.window;
    if (!control)
        return parser_fail(parser, "no Analyzer2D.ControlWindow comes before it");
    g_clear_pointer(&histogram->rows, g_array_unref);
    histogram->rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    bool all = take_separators(parser) && g_str_has_prefix(parser->rest, "All");
    uint32_t count = level_object_count(parser->trace->header, control->level);
    for (uint32_t row = 0; all ? row < count : take_separators(parser); row++) {
        if (!all && !take_count(parser, &row))
            return false;
        g_array_append_val(histogram->rows, row);
    }
    return true;
}

#define FLAG(member) .flag = offsetof(CfgHistogram, member)
#define NUMBER(member) .number = offsetof(CfgHistogram, member)

const Key histogram_keys[] = {
    {"Analyzer2D.ControlWindow:", parse_control},
    {"Analyzer2D.DataWindow:", parse_data},
    {"Analyzer2D.Statistic:", parse_statistic},
    {"Analyzer2D.HideCols:", FLAG(hides_columns)},
    {"Analyzer2D.HorizVert:", parse_orientation},
    {"Analyzer2D.SortCols:", FLAG(sorts)},
    {"Analyzer2D.SortCriteria:", parse_sort_criterion},
    {"Analyzer2D.SortReverse:", FLAG(sorts_in_reverse)},
    {"Analyzer2D.ShortHeaderLabels:", FLAG(short_labels)},
    {"Analyzer2D.AnalysisLimits:", parse_limits},
    {"Analyzer2D.Synchronize:", parse_synchronize},
    {"Analyzer2D.Objects:", parse_rows},
    {"Analyzer2D.ComputeYScale:", FLAG(columns.fits)},
    {"Analyzer2D.ComputeYScaleZero:", FLAG(fits_to_zero)},
    {"Analyzer2D.Minimum:", NUMBER(columns.minimum)},
    {"Analyzer2D.Maximum:", NUMBER(columns.maximum)},
    {"Analyzer2D.Delta:", NUMBER(columns.delta)},
    {"Analyzer2D.UseFixedDelta:", FLAG(has_fixed_delta)},
    {"Analyzer2D.NumColumns:", parse_column_count},
    {"Analyzer2D.3D_ControlWindow:", parse_third},
    {"Analyzer3D.ComputeYScale:", FLAG(planes.fits)},
    {"Analyzer2D.3D_Minimum:", NUMBER(planes.minimum)},
    {"Analyzer2D.3D_Maximum:", NUMBER(planes.maximum)},
    {"Analyzer2D.3D_Delta:", NUMBER(planes.delta)},
    {"Analyzer2D.3D_FixedValue:", parse_selected_plane},
    {0},
};
