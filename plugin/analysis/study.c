#include "analysis/study.h"

#include "base/quantity.h"
#include "label/points.h"
#include "trace/window_csv.h"

static bool open_window(Study *study, const RooflineOptions *options, GError **error)
{
    if (options->window && options->window_csv)
        return fail_usage(error, "give --window or --window-csv, not both");
    if (options->window) {
        study->private.view = view_window_open(options->window, study->trace, options, error);
        return study->private.view != NULL;
    }
    if (!options->window_csv)
        return true;
    study->window =
        window_csv_read(study->trace->job, options->window_csv, study->trace->header, error);
    return study->window != NULL;
}

Study *study_open(Job *job, const char *path, const RooflineOptions *options, GError **error)
{
    g_autoptr(Study) study = g_new0(Study, 1);
    study->trace = trace_open(job, path, error);
    bool ok = study->trace && roofline_want(study->trace, options, error) &&
              open_window(study, options, error);
    return ok ? g_steal_pointer(&study) : NULL;
}

bool study_load(Study *study, GError **error)
{
    if (!trace_load(study->trace, error))
        return false;
    if (!study->private.view)
        return true;
    study->window = view_window_compute(study->private.view, error);
    g_clear_pointer(&study->private.view, view_free);
    return study->window != NULL;
}

static bool check_selection(const Study *study, const RooflineOptions *options, GError **error)
{
    if (study->roofline->total.bursts > 0)
        return true;
    g_autofree char *length = quantity_time_text((double)study->trace->last_ns);
    return fail(error, "%s: no burst is selected in its %s; widen the filters%s",
                study->trace->path, length,
                options->all_states ? "" : ", or pass --all-states for those that are not Running");
}

bool study_analyse(Study *study, const RooflineOptions *options, GError **error)
{
    if (!study_load(study, error))
        return false;
    study->roofline = roofline_new(study->trace, options, study->window, error);
    return study->roofline && check_selection(study, options, error);
}

Points *study_take_points(Study *study, const RooflineOptions *options, GError **error)
{
    if (!study_load(study, error))
        return NULL;
    study->roofline = roofline_prepare(study->trace, options, study->window, error);
    g_autoptr(Points) points =
        study->roofline && roofline_require_counts(study->roofline, error)
            ? label_take_points(study->roofline, study->trace, options, error)
            : NULL;
    return points && check_selection(study, options, error) ? g_steal_pointer(&points) : NULL;
}

void study_free(Study *study)
{
    g_clear_pointer(&study->roofline, roofline_free);
    g_clear_pointer(&study->private.view, view_free);
    g_clear_pointer(&study->window, window_free);
    g_clear_pointer(&study->trace, trace_free);
    g_free(study);
}
