#include "roofline/views.h"

#include "run/extrae.h"

/* The views so far. Text goes to the last of them. */
typedef struct {
    GPtrArray *views;
    bool reads_labels;
    GString *out;
    int window_count; /* in the last view */
} Writing;

typedef struct {
    const char *name;
    const char *function, *compose; /* for each thread */
    int64_t type;                   /* of the events that its filter passes; 0 for all */
    const Metric *metric;           /* if those are its values */
    bool is_open;
} Timeline;

static void view_free(void *data)
{
    BundledView *view = data;
    g_free(view->name);
    g_free(view->title);
    g_string_free(view->text, TRUE);
    g_free(view);
}

static void start_view(Writing *writing, const char *name, const char *title, Needs needs,
                       int window_count)
{
    BundledView *view = g_new(BundledView, 1);
    *view = (BundledView){g_strdup(name), g_strdup(title), g_string_new(NULL), needs};
    g_ptr_array_add(writing->views, view);
    writing->out = view->text;
    writing->window_count = 0;
    g_string_printf(view->text,
                    "#ParaverCFG\nConfigFile.Version: 3.4\nConfigFile.NumWindows: %d\n"
                    "ConfigFile.BeginDescription\n%s\nConfigFile.EndDescription\n",
                    window_count, title);
}

static void write_colours(GString *out, const Metric *metric)
{
    if (!metric)
        return;
    if (!metric->codes) {
        g_string_append(out, "window_color_mode window_in_null_gradient_mode\n");
        return;
    }
    g_string_append(out, "window_custom_color_enabled true\nwindow_custom_color_palette ");
    for (unsigned code = 1; code < metric->code_count; code++) {
        int32_t colour = metric->codes[code].colour;
        g_string_append_printf(out, "{%u:%d,%d,%d}%c", code, colour >> 16, colour >> 8 & 0xff,
                               colour & 0xff, code + 1 < metric->code_count ? ',' : '\n');
    }
}

/* Returns the window's number. */
static int start_window(Writing *writing, const char *name, const char *kind)
{
    g_string_append_printf(writing->out,
                           "\n< NEW DISPLAYING WINDOW %s >\nwindow_name %s\nwindow_type %s\n"
                           "window_id %d\n",
                           name, name, kind, ++writing->window_count);
    return writing->window_count;
}

static void write_appearance(GString *out, const Metric *metric, bool is_open)
{
    double maximum = !metric ? 0 : metric->codes ? metric->code_count - 1 : metric->view_maximum;
    g_string_append(out, "window_position_x 400\nwindow_position_y 100\n"
                         "window_width 900\nwindow_height 240\nwindow_comm_lines_enabled false\n"
                         "window_flags_enabled false\nwindow_noncolor_mode true\n");
    write_colours(out, metric);
    g_string_append_printf(
        out,
        "window_units Microseconds\nwindow_maximum_y %d\nwindow_minimum_y 0\n"
        "window_compute_y_max %s\nwindow_level thread\nwindow_scale_relative 1\n"
        "window_end_time_relative 1\nwindow_object appl { 1, { All } }\n"
        "window_begin_time_relative 0\nwindow_open %s\nwindow_drawmode draw_randomnotzero\n"
        "window_drawmode_rows draw_randomnotzero\n",
        (int)MAX(maximum, 1), maximum > 0 ? "false" : "true", is_open ? "true" : "false");
}

/* How a task or a node gets its value from its threads. Only rates add up. */
static const char *combining_function(const Metric *metric)
{
    if (metric && metric->adds_up)
        return "Adding";
    return metric && metric->codes ? "Mode" : "Maximum";
}

static int write_timeline(Writing *writing, Timeline timeline)
{
    const char *above = combining_function(timeline.metric);
    int number = start_window(writing, timeline.name, "single");
    write_appearance(writing->out, timeline.metric, timeline.is_open);
    g_string_append_printf(
        writing->out,
        "window_selected_functions { 14, { {cpu, Active Thd}, {appl, %s}, {task, %s}, "
        "{thread, %s}, {node, %s}, {system, %s}, {workload, %s}, "
        "{from_obj, All}, {to_obj, All}, {tag_msg, All}, {size_msg, All}, {bw_msg, All}, "
        "{evt_type, %s}, {evt_value, All} } }\n"
        "window_compose_functions { 9, { {compose_cpu, As Is}, {compose_appl, As Is}, "
        "{compose_task, As Is}, {compose_thread, %s}, {compose_node, As Is}, "
        "{compose_system, As Is}, {compose_workload, As Is}, {topcompose1, As Is}, "
        "{topcompose2, As Is} } }\n",
        above, above, timeline.function, above, above, above, timeline.type ? "=" : "All",
        timeline.compose);
    if (timeline.type)
        g_string_append_printf(writing->out, "window_filter_module evt_type 1 %d\n",
                               (int)timeline.type);
    return number;
}

static int write_product(Writing *writing, const char *name, int left, int right)
{
    static const Metric any_number;
    int number = start_window(writing, name, "composed");
    g_string_append_printf(writing->out,
                           "window_factors 1 1\nwindow_operation product\n"
                           "window_identifiers %d %d\n",
                           left, right);
    write_appearance(writing->out, &any_number, false);
    return number;
}

static Timeline metric_timeline(const Writing *writing, MetricId id, bool is_open)
{
    const Metric *metric = metric_get(id);
    return (Timeline){metric->function, writing->reads_labels ? "Last Evt Val" : metric->function,
                      "As Is",          writing->reads_labels ? LABEL_FIRST_TYPE + id : 0,
                      metric,           is_open};
}

/* A window of something else about the bursts of a metric. */
static int write_composed(Writing *writing, MetricId id, const char *name, const char *compose)
{
    Timeline timeline = metric_timeline(writing, id, false);
    return write_timeline(writing, (Timeline){name, timeline.function, compose, timeline.type});
}

/* Its columns are left to the caller. */
static void start_table(GString *out, const char *name, int control, int data,
                        const char *statistic)
{
    g_string_append_printf(
        out,
        "\n< NEW ANALYZER2D >\nAnalyzer2D.Name: %s\nAnalyzer2D.X: 400\nAnalyzer2D.Y: 380\n"
        "Analyzer2D.Width: 900\nAnalyzer2D.Height: 400\nAnalyzer2D.ControlWindow: %d\n"
        "Analyzer2D.DataWindow: %d\nAnalyzer2D.Accumulator: Semantic\nAnalyzer2D.Statistic: %s\n"
        "Analyzer2D.CalculateAll: True\nAnalyzer2D.HorizVert: Horizontal\n"
        "Analyzer2D.Color: True\nAnalyzer2D.SortCols: False\nAnalyzer2D.AnalysisLimits: Alltrace\n"
        "Analyzer2D.ComputeGradient: True\n",
        name, control, data, statistic);
}

static void write_time_table(GString *out, const char *name, MetricId id, int window)
{
    start_table(out, name, window, window, "Time");
    g_string_append_printf(out,
                           "Analyzer2D.HideCols: True\nAnalyzer2D.Zoom: Disabled\n"
                           "Analyzer2D.SemanticColor: True\nAnalyzer2D.ComputeYScale: False\n"
                           "Analyzer2D.Minimum: 1\nAnalyzer2D.Maximum: %u\nAnalyzer2D.Delta: 1\n",
                           metric_get(id)->code_count - 1);
}

/* `id` is of a metric with codes. */
static void add_time_by_thread(Writing *writing, MetricId id)
{
    const Metric *metric = metric_get(id);
    g_autofree char *name = g_strconcat(metric->key, "_by_thread", NULL);
    g_autofree char *table = g_strconcat("Time per ", metric->key, NULL);
    g_autofree char *title = g_strconcat(table, ", by thread", NULL);
    start_view(writing, name, title, metric->needs, 1);
    write_time_table(writing->out, table, id,
                     write_timeline(writing, metric_timeline(writing, id, false)));
}

static void add_time_by_function(Writing *writing, MetricId id)
{
    const Metric *metric = metric_get(id);
    g_autofree char *name = g_strconcat(metric->key, "_by_function", NULL);
    g_autofree char *table = g_strconcat("Time per ", metric->key, " and function", NULL);
    g_autofree char *title = g_strconcat("Time per ", metric->key, ", by user function", NULL);
    start_view(writing, name, title, metric->needs | NEEDS_USER_FUNCTIONS, 2);
    int codes = write_timeline(writing, metric_timeline(writing, id, false));
    int function = write_timeline(
        writing, (Timeline){"User function", "Last Evt Val", "Stacked Val", EVENT_USER_FUNCTION});
    write_time_table(writing->out, table, id, codes);
    g_string_append_printf(writing->out,
                           "Analyzer2D.3D_ControlWindow: %d\nAnalyzer3D.ComputeYScale: True\n"
                           "Analyzer2D.3D_Minimum: 1\nAnalyzer2D.3D_Maximum: 1\n"
                           "Analyzer2D.3D_Delta: 1\nAnalyzer2D.3D_FixedValue: 1\n",
                           function);
}

static void add_distance_by_duration(Writing *writing)
{
    start_view(writing, "distance_by_duration", "Mean distance, by burst duration",
               metric_get(METRIC_DISTANCE)->needs, 4);
    int distance = write_timeline(writing, metric_timeline(writing, METRIC_DISTANCE, false));
    int any = write_composed(writing, METRIC_DISTANCE, "Duration of any burst", "Burst Time");
    int placed = write_composed(writing, METRIC_DISTANCE, "Has a distance", "Sign");
    int duration = write_product(writing, "Burst duration", any, placed);
    start_table(writing->out, "Distance against duration", duration, distance, "Average value");
    g_string_append(writing->out, "Analyzer2D.HideCols: False\nAnalyzer2D.Zoom: Enabled\n"
                                  "Analyzer2D.ComputeYScale: True\n");
}

static GPtrArray *make_views(bool reads_labels)
{
    Writing writing = {g_ptr_array_new_with_free_func(view_free), reads_labels};
    /* The menu starts with those that any trace has. */
    for (int i = 0; i < METRIC_LABEL_COUNT; i++) {
        MetricId id = (METRIC_CAUSE + i) % METRIC_LABEL_COUNT;
        const Metric *metric = metric_get(id);
        start_view(&writing, metric->key, metric->title, metric->needs, 1);
        write_timeline(&writing, metric_timeline(&writing, id, true));
        if (id == METRIC_CAUSE || id == METRIC_ROOF) {
            add_time_by_thread(&writing, id);
            add_time_by_function(&writing, id);
        }
    }
    add_distance_by_duration(&writing);
    return writing.views;
}

GPtrArray *views_for_labels(void)
{
    return make_views(true);
}

GPtrArray *views_for_functions(void)
{
    return make_views(false);
}
