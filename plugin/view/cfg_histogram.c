/* The keys of a histogram. Of several in a file, paramedir writes only the last. */
#include "view/cfg_parser.h"

void histogram_start(Parser *parser)
{
    const Preferences *preferences = parser->preferences;
    g_clear_pointer(&parser->cfg->histogram, histogram_release);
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

static bool covers(const CfgWindow *coarse, const CfgWindow *fine)
{
    return !fine || (level_finest(coarse->level) == level_finest(fine->level) &&
                     coarse->level <= fine->level);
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
    if (!covers(histogram->data, control) || !covers(control, histogram->planes.window))
        return fail_at(parser->error, parser->file->path, histogram->line,
                       "the levels of the histogram's data, control and 3D windows must be the "
                       "same, or ever finer");
    return true;
}

void histogram_release(CfgHistogram *histogram)
{
    g_clear_pointer(&histogram->rows, g_array_unref);
    g_free(histogram);
}

static bool parse_control(Parser *parser)
{
    return take_window(parser, parser->cfg->windows->len, &parser->cfg->histogram->columns.window);
}

static bool parse_data(Parser *parser)
{
    return take_window(parser, parser->cfg->windows->len, &parser->cfg->histogram->data);
}

static bool parse_third(Parser *parser)
{
    return take_window(parser, parser->cfg->windows->len, &parser->cfg->histogram->planes.window);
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
