#include "roofline/views.h"

#include "trace/extrae.h"

typedef struct {
    const char *name;
    int64_t type;
    const char *compose;  /* applied to each thread's value */
    const Metric *metric; /* NULL for a window of Extrae's events */
    bool is_open;
} Timeline;

static void view_free(void *data)
{
    BundledView *view = data;
    g_free(view->name);
    g_string_free(view->text, TRUE);
    g_free(view);
}

static GString *view_add(GPtrArray *views, const char *name, bool needs_roofs, int window_count,
                         const char *description)
{
    BundledView *view = g_new(BundledView, 1);
    *view = (BundledView){g_strdup(name), g_string_new(NULL), needs_roofs};
    g_ptr_array_add(views, view);
    g_string_printf(view->text,
                    "#ParaverCFG\nConfigFile.Version: 3.4\nConfigFile.NumWindows: %d\n"
                    "ConfigFile.BeginDescription\n%s\nConfigFile.EndDescription\n",
                    window_count, description);
    return view->text;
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

static void write_timeline(GString *out, int id, Timeline timeline)
{
    double maximum = timeline.metric ? timeline.metric->view_maximum : 0;
    g_string_append_printf(out,
                           "\n< NEW DISPLAYING WINDOW %s >\nwindow_name %s\nwindow_type single\n"
                           "window_id %d\nwindow_position_x 400\nwindow_position_y 100\n"
                           "window_width 900\nwindow_height 240\nwindow_comm_lines_enabled false\n"
                           "window_flags_enabled false\nwindow_noncolor_mode true\n",
                           timeline.name, timeline.name, id);
    write_colours(out, timeline.metric);
    g_string_append_printf(
        out,
        "window_units Microseconds\nwindow_maximum_y %d\nwindow_minimum_y 0\n"
        "window_compute_y_max %s\nwindow_level thread\nwindow_scale_relative 1\n"
        "window_end_time_relative 1\nwindow_object appl { 1, { All } }\n"
        "window_begin_time_relative 0\nwindow_open %s\nwindow_drawmode draw_randomnotzero\n"
        "window_drawmode_rows draw_randomnotzero\n"
        "window_selected_functions { 14, { {cpu, Active Thd}, {appl, Adding}, {task, Adding}, "
        "{thread, Last Evt Val}, {node, Adding}, {system, Adding}, {workload, Adding}, "
        "{from_obj, All}, {to_obj, All}, {tag_msg, All}, {size_msg, All}, {bw_msg, All}, "
        "{evt_type, =}, {evt_value, All} } }\n"
        "window_compose_functions { 9, { {compose_cpu, As Is}, {compose_appl, As Is}, "
        "{compose_task, As Is}, {compose_thread, %s}, {compose_node, As Is}, "
        "{compose_system, As Is}, {compose_workload, As Is}, {topcompose1, As Is}, "
        "{topcompose2, As Is} } }\n"
        "window_filter_module evt_type 1 %d\n",
        (int)MAX(maximum, 1), maximum > 0 ? "false" : "true", timeline.is_open ? "true" : "false",
        timeline.compose, (int)timeline.type);
}

static Timeline metric_timeline(MetricId id, bool is_open)
{
    return (Timeline){metric_get(id)->function, LABEL_FIRST_TYPE + id, "As Is", metric_get(id),
                      is_open};
}

/* Window 1 is the roof. */
static void write_roof_table(GString *out, const char *name)
{
    g_string_append_printf(
        out,
        "\n< NEW ANALYZER2D >\nAnalyzer2D.Name: %s\nAnalyzer2D.X: 400\nAnalyzer2D.Y: 380\n"
        "Analyzer2D.Width: 900\nAnalyzer2D.Height: 400\nAnalyzer2D.ControlWindow: 1\n"
        "Analyzer2D.DataWindow: 1\nAnalyzer2D.Accumulator: Semantic\nAnalyzer2D.Statistic: Time\n"
        "Analyzer2D.CalculateAll: True\nAnalyzer2D.HideCols: True\n"
        "Analyzer2D.HorizVert: Horizontal\nAnalyzer2D.Color: True\n"
        "Analyzer2D.SemanticColor: True\nAnalyzer2D.Zoom: Disabled\nAnalyzer2D.SortCols: False\n"
        "Analyzer2D.AnalysisLimits: Alltrace\nAnalyzer2D.ComputeYScale: False\n"
        "Analyzer2D.Minimum: 1\nAnalyzer2D.Maximum: %d\nAnalyzer2D.Delta: 1\n"
        "Analyzer2D.ComputeGradient: True\n",
        name, ROOF_CODE_COUNT - 1);
}

static void add_tables(GPtrArray *views)
{
    GString *text =
        view_add(views, "roof_by_thread", true, 1, "Each thread's time under each roof");
    write_timeline(text, 1, metric_timeline(METRIC_ROOF, false));
    write_roof_table(text, "Time per roof");

    text = view_add(views, "roof_by_function", true, 2,
                    "Each thread's time under each roof, with one plane for each user function");
    write_timeline(text, 1, metric_timeline(METRIC_ROOF, false));
    write_timeline(text, 2, (Timeline){"User function", EVENT_USER_FUNCTION, "Stacked Val"});
    write_roof_table(text, "Time per roof and function");
    g_string_append(text, "Analyzer2D.3D_ControlWindow: 2\nAnalyzer3D.ComputeYScale: True\n"
                          "Analyzer2D.3D_Minimum: 1\nAnalyzer2D.3D_Maximum: 1\n"
                          "Analyzer2D.3D_Delta: 1\nAnalyzer2D.3D_FixedValue: 1\n");
}

GPtrArray *views_for_labels(void)
{
    GPtrArray *views = g_ptr_array_new_with_free_func(view_free);
    for (MetricId id = 0; id < METRIC_COUNT; id++) {
        const Metric *metric = metric_get(id);
        write_timeline(view_add(views, metric->key, metric->needs_roofs, 1, metric->title), 1,
                       metric_timeline(id, true));
    }
    add_tables(views);
    return views;
}
