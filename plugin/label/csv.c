#include "label/csv.h"

#include "base/ranks.h"
#include "trace/window_csv.h"

typedef struct {
    const char *name;
    MetricId metric;
    bool is_proximity; /* 1 / distance, at most 1 */
} CsvWindow;

static const CsvWindow windows[] = {
    {"carm_roofs", METRIC_ROOF},
    {"carm_roofline_region", METRIC_BOUND},
    {"carm_gflops", METRIC_GFLOPS},
    {"carm_ai", METRIC_INTENSITY},
    {"carm_ldst_percent", METRIC_LOAD_PERCENT},
    {"carm_dp_percent", METRIC_DOUBLE_PERCENT},
    {"carm_rel_l1", METRIC_DISTANCE_L1, true},
    {"carm_rel_l2", METRIC_DISTANCE_L2, true},
    {"carm_rel_l3", METRIC_DISTANCE_L3, true},
    {"carm_rel_dram", METRIC_DISTANCE_DRAM, true},
    {"carm_cause", METRIC_CAUSE},
    {"carm_headroom", METRIC_HEADROOM},
    {NULL},
};

static double window_value(const CsvWindow *window, const Points *points, uint32_t thread,
                           size_t burst)
{
    Point point;
    points_get(points, thread, burst, &point);
    Verdict verdict;
    metrics_compute(&point, &points->roofline->model, &verdict);
    double value = verdict.at[window->metric];
    return metric_for_paraver(window->is_proximity ? 1 / MAX(1, value) : value);
}

static void format_row(GString *text, const Points *points, uint32_t thread, size_t index,
                       const void *window)
{
    const BurstPoint *burst = &points->threads[thread].bursts.at[index];
    window_csv_add_row(
        text, points->roofline->trace->header, thread,
        (Segment){burst->begin_ns, burst->end_ns, window_value(window, points, thread, index)});
}

static double largest_value(const CsvWindow *window, const Points *points)
{
    double largest = 0;
#pragma omp parallel for schedule(dynamic) reduction(max                                           \
                                                     : largest)                                    \
    num_threads(selection_workers(points->roofline->selection))
    for (uint32_t thread = 0; thread < points->thread_count; thread++)
        for (size_t i = 0; i < points->threads[thread].bursts.count; i++) {
            double value = window_value(window, points, thread, i);
            largest = MAX(largest, value);
        }
    g_autoptr(Parcels) all = ranks_share(points->roofline->trace->job, &largest, sizeof largest);
    for (int rank = 0; rank < all->count; rank++)
        for (double value; parcel_take(&all->at[rank], &value, sizeof value);)
            largest = MAX(largest, value);
    return largest;
}

static bool add_legend(Bundle *files, const Metric *metric, unsigned last, const char *window_path,
                       GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *path = window_csv_sibling_path(window_path, ".legend.csv");
    for (unsigned code = 1; code <= last; code++)
        window_csv_add_legend(text, (int)code, metric->codes[code].name,
                              metric->codes[code].colour);
    return bundle_add(files, path, REPLACE_OWN, text->str, text->len, error);
}

static bool add_window(const Points *points, const CsvWindow *window, const char *path,
                       Bundle *files, GError **error)
{
    const Metric *metric = metric_get(window->metric);
    unsigned last_code = metric->code_count - 1;
    Output *output = bundle_open(files, path, REPLACE_OWN, error);
    if (!output)
        return false;
    g_autoptr(GString) header = g_string_new(NULL);
    window_csv_add_header(header, points->roofline->trace->path, !metric->codes,
                          metric->codes ? 1 : 0,
                          metric->codes ? last_code : largest_value(window, points));
    return output_write(output, header->str, header->len, error) &&
           points_write(points, output, format_row, window, error) &&
           (!metric->codes || add_legend(files, metric, last_code, path, error));
}

bool label_csv_add(const Points *points, const char *name, const char *folder, Bundle *files,
                   GPtrArray *written, GError **error)
{
    const Trace *trace = points->roofline->trace;
    bool found = false, is_renamed = false;
    for (const CsvWindow *window = windows; window->name; window++) {
        if ((name && strcmp(name, window->name) != 0) ||
            !roofline_has_metric(points->roofline, window->metric))
            continue;
        g_autofree char *path = window_csv_choose_path(folder, window->name, trace->path);
        if (!add_window(points, window, path, files, error))
            return false;
        g_autofree char *file = g_path_get_basename(path);
        if (!is_renamed && (is_renamed = !g_str_has_prefix(file, window->name)))
            job_note(trace->job, "%s.csv is another trace's or your own, so this one is %s",
                     window->name, file);
        g_ptr_array_add(written, g_steal_pointer(&path));
        found = true;
    }
    return found ||
           fail(error, "there is no window '%s'%s", name,
                points->roofline->roofs ? " for this trace" : " for this trace without roofs");
}

GPtrArray *label_csv_roof_paths(const char *folder, const char *trace_path)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const CsvWindow *window = windows; window->name; window++) {
        g_autofree char *path = window_csv_choose_path(folder, window->name, trace_path);
        if (metric_get(window->metric)->needs & NEEDS_ROOFS && window_csv_is_of(path, trace_path)) {
            g_ptr_array_add(paths, window_csv_sibling_path(path, ".legend.csv"));
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    return paths;
}
