/* paramedir's views. All that can be refused is refused before the first file is written. */
#include "cli/paramedir.h"

#include "view/histogram.h"
#include "view/timeline.h"

#include <stdio.h>

enum {
    UNPREFERRED_DECIMALS = 10
};

typedef struct {
    const ViewRequest *request;
    View *view;
    Histogram *histogram;
} Order;

static void order_clear(void *data)
{
    Order *order = data;
    g_clear_pointer(&order->histogram, histogram_free);
    g_clear_pointer(&order->view, view_free);
}

static bool order_prepare(Order *order, GError **error)
{
    if (!view_prepare(order->view, error))
        return false;
    if (!order->view->applies || !order->view->histogram)
        return true;
    order->histogram = histogram_compute(order->view, error);
    return order->histogram != NULL;
}

/* As it is given, or else the view's own name; a timeline's has ".csv" in it. */
static char *output_path(const Order *order)
{
    const char *given = order->request->output_path;
    g_autofree char *name =
        given ? g_strdup(given) : g_path_get_basename(order->request->view_path);
    if (!given)
        name[strlen(name) - strlen(".cfg")] = '\0';
    return g_strconcat(name, order->histogram || strstr(name, ".csv") ? "" : ".csv", NULL);
}

static bool order_write(const Order *order, const Job *job, const ViewCall *call, GError **error)
{
    if (order->view->remark)
        printf("%s: %s%s\n", order->request->view_path, order->view->remark,
               order->view->applies ? "" : " File creation aborted.");
    if (!order->view->applies)
        return true;
    g_autofree char *path = output_path(order);
    if (order->histogram) {
        HistogramStyle style = {call->hide_empty_columns, call->selected_plane_only,
                                call->ignore_preferred_precision
                                    ? UNPREFERRED_DECIMALS
                                    : order->view->preferences.histogram_decimals};
        return histogram_write(order->histogram, job, path, style, error);
    }
    TimelineStyle style = {call->many_files, call->trace_units};
    if (!timeline_write(order->view, job, path, style, error))
        return false;
    printf(call->many_files ? "%s_* files written.\n" : "%s file written.\n", path);
    return true;
}

static bool load(Trace *trace, GError **error)
{
    trace->wants.only_placed = true;
    if (!trace_load(trace, error))
        return false;
    if (trace->misplaced_count > 0)
        job_note(trace->job,
                 "%s: like Paraver, left out the records whose CPU is not on their task's node "
                 "(%" G_GUINT64_FORMAT ")",
                 trace->path, trace->misplaced_count);
    return true;
}

bool paramedir_run_views(Job *job, const ViewCall *call, GError **error)
{
    Preferences preferences = preferences_read(job);
    g_autoptr(Trace) trace = trace_open(job, call->trace_path, error);
    if (!trace)
        return false;
    g_autoptr(GArray) list = g_array_new(FALSE, TRUE, sizeof(Order));
    g_array_set_clear_func(list, order_clear);
    Order *orders = (Order *)g_array_set_size(list, (unsigned)call->request_count)->data;
    for (size_t i = 0; i < call->request_count; i++) {
        orders[i].request = &call->requests[i];
        orders[i].view =
            view_open(call->requests[i].view_path, trace, &preferences, NULL, VIEW_RESULT, error);
        if (!orders[i].view)
            return false;
    }
    if (call->many_files)
        trace->wants.split = SPLIT_NOTHING;
    if (!load(trace, error))
        return false;
    for (size_t i = 0; i < call->request_count; i++)
        if (!order_prepare(&orders[i], error))
            return false;
    /* A file is written in many small runs, each of which would fill a progress bar. */
    Job unwatched = *job;
    unwatched.on_progress = NULL;
    for (size_t i = 0; i < call->request_count; i++)
        if (!order_write(&orders[i], &unwatched, call, error))
            return false;
    return true;
}
