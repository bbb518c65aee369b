#include "web/api.h"

#include "base/bundle.h"
#include "base/escape.h"
#include "label/label.h"
#include "paraver/run_menu.h"
#include "trace/window_csv.h"

#define SELECTION_WINDOW "carm_selection"

enum {
    SELECTION_COLOUR = 0xd9434e
};

/* Adds a stretch of a burst, with its rates. */
static void add_stretch(const Points *points, const BurstWalk *walk, int64_t begin_ns,
                        int64_t end_ns)
{
    Point point = burst_point(walk);
    double share = (double)(end_ns - begin_ns) / point.duration_ns;
    point.flops *= share;
    point.bytes *= share;
    point.moves *= share;
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++)
        point.amounts[amount] *= share;
    points_add(points, &points->threads[walk->thread], begin_ns, end_ns, &point);
}

/* A window shows just the time that is taken; a label belongs to its whole burst. */
static void add_burst(const Points *points, const BurstWalk *walk, bool is_whole)
{
    if (is_whole) {
        add_stretch(points, walk, walk->burst->begin_ns, walk->burst->end_ns);
        return;
    }
    const Part *parts = walk->parts.at;
    for (size_t first = 0, last = 0; first < walk->parts.count; first = ++last) {
        while (last + 1 < walk->parts.count &&
               parts[last + 1].begin_ns == parts[last].begin_ns + parts[last].duration_ns)
            last++;
        add_stretch(points, walk, parts[first].begin_ns,
                    parts[last].begin_ns + parts[last].duration_ns);
    }
}

/* The bursts that pass the filters and, if `only_selected`, are selected; and their count. */
static Points *points_of_query(Session *session, Query *query, bool only_selected, bool are_whole,
                               size_t *count, GError **error)
{
    g_auto(Filter) filter = {0};
    const Results *results = session_results(session, query, &filter, error);
    if (!results)
        return NULL;
    const Store *store = filter.store;
    g_autoptr(Points) points = points_new_empty(results->roofline);
    size_t taken = 0;
#pragma omp parallel for schedule(dynamic) num_threads(store_workers(store)) reduction(+ : taken)
    for (uint32_t thread = 0; thread < points->thread_count; thread++) {
        g_auto(StoredWalk) stored = {0};
        for (size_t i = store->first_blocks[thread]; i < store->first_blocks[thread + 1]; i++) {
            if (!filter_meets_block(&filter, &store->blocks.at[i]))
                continue;
            stored_walk_restart(&stored, &filter, &store->blocks.at[i], only_selected);
            for (; stored_walk_next(&stored); taken++)
                add_burst(points, &stored.walk, are_whole);
        }
    }
    *count = taken;
    if (taken == 0)
        fail(error, "no burst is selected, so nothing was written");
    return taken > 0 && pool_check(session->job->pool, error) ? g_steal_pointer(&points) : NULL;
}

static void format_selected(GString *text, const Points *points, uint32_t thread, size_t index,
                            const void *data G_GNUC_UNUSED)
{
    const BurstPoint *burst = &points->threads[thread].bursts.at[index];
    window_csv_add_row(text, points->roofline->trace->header, thread,
                       (Segment){burst->begin_ns, burst->end_ns, 1});
}

static bool save_selection(const Points *points, const char *folder, GPtrArray *written,
                           GError **error)
{
    const Trace *trace = points->roofline->trace;
    g_autofree char *path = window_csv_choose_path(folder, SELECTION_WINDOW, trace->path);
    g_autofree char *legend_path = window_csv_sibling_path(path, ".legend.csv");
    g_autoptr(GString) header = g_string_new(NULL), legend = g_string_new(NULL);
    window_csv_add_header(header, trace->path, false, 1, 1);
    window_csv_add_legend(legend, 1, "Selected", SELECTION_COLOUR);
    g_ptr_array_add(written, g_strdup(path));
    g_autoptr(Bundle) files = bundle_new(trace->job);
    Output *output = bundle_open(files, path, REPLACE_OWN, error);
    return output && output_write(output, header->str, header->len, error) &&
           points_write(points, output, format_selected, NULL, error) &&
           bundle_add(files, legend_path, REPLACE_OWN, legend->str, legend->len, error) &&
           bundle_commit(files, error);
}

static json_t *announce(const Session *session, const GPtrArray *written, size_t bursts, bool opens)
{
    json_t *paths = json_array();
    for (unsigned i = 0; i < written->len; i++) {
        g_autofree char *whole = run_menu_link(written->pdata[i]);
        json_array_append_new(paths, escape_json_text(whole));
        session->settings.on_file(whole, opens);
    }
    return json_pack("{s:o, s:I}", "written", paths, "bursts", (json_int_t)bursts);
}

json_t *api_send(Session *session, Query *query, GError **error)
{
    const char *name = query_text(query, "window"), *trace_path = session->study->trace->path;
    bool is_selection = g_strcmp0(name, SELECTION_WINDOW) == 0;
    size_t bursts;
    g_autoptr(Points) points = points_of_query(session, query, is_selection, false, &bursts, error);
    if (!points)
        return NULL;
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *beside = label_default_path(trace_path);
    g_autofree char *folder = g_path_get_dirname(beside);
    bool ok = is_selection ? save_selection(points, folder, written, error)
                           : label_save_csv(points, name, folder, written, error);
    return ok ? announce(session, written, bursts, name != NULL) : NULL;
}

json_t *api_label(Session *session, Query *query, GError **error)
{
    bool only_selected = query_text(query, "selection") != NULL;
    size_t bursts;
    g_autoptr(Points) points = points_of_query(session, query, only_selected, true, &bursts, error);
    if (!points)
        return NULL;
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *usual = label_default_path(session->study->trace->path);
    g_autofree char *path = trace_sibling_path(usual, only_selected ? ".selection.prv" : ".prv");
    return label_save(points, path, 0, written, error) ? announce(session, written, bursts, false)
                                                       : NULL;
}
