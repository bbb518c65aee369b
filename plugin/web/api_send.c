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

/* A burst belongs to the dot that its selected time lies in; that is the only one it overlaps. */
static void keep_picked(ThreadPoints *points, const Dots *dots, uint32_t thread, const Pick *pick)
{
    size_t kept = 0;
    for (size_t i = 0; i < points->bursts.count; i++)
        if (pick_takes(pick, dots_at_time(dots, thread, points->bursts.at[i].begin_ns)))
            points->bursts.at[kept++] = points->bursts.at[i];
    points->bursts.count = kept;
}

/* The bursts that pass the filters and, if `only_picked`, are singled out. */
static Points *points_of_query(Session *session, Query *query, bool only_picked, GError **error)
{
    Pick pick;
    const Scene *scene =
        pick_parse(&pick, query, error) ? session_scene(session, query, error) : NULL;
    if (!scene)
        return NULL;
    g_autoptr(Points) points = points_new(scene->roofline, false);
    size_t count = 0;
    for (uint32_t thread = 0; thread < points->thread_count; thread++) {
        if (only_picked)
            keep_picked(&points->threads[thread], &scene->dots, thread, &pick);
        count += points->threads[thread].bursts.count;
    }
    if (count == 0)
        fail(error, "no burst is selected, so nothing was written");
    return count > 0 && pool_check(session->job->pool, error) ? g_steal_pointer(&points) : NULL;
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

static json_t *announce(const Session *session, const GPtrArray *written, bool opens)
{
    json_t *paths = json_array();
    for (unsigned i = 0; i < written->len; i++) {
        g_autofree char *whole = run_menu_link(written->pdata[i]);
        json_array_append_new(paths, escape_json_text(whole));
        session->settings.on_file(whole, opens);
    }
    return json_pack("{s:o}", "written", paths);
}

json_t *api_send(Session *session, Query *query, GError **error)
{
    const char *name = query_text(query, "window"), *trace_path = session->study->trace->path;
    bool is_selection = g_strcmp0(name, SELECTION_WINDOW) == 0;
    g_autoptr(Points) points = points_of_query(session, query, is_selection, error);
    if (!points)
        return NULL;
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *beside = label_default_path(trace_path);
    g_autofree char *folder = g_path_get_dirname(beside);
    bool ok = is_selection ? save_selection(points, folder, written, error)
                           : label_save_csv(points, name, folder, written, error);
    return ok ? announce(session, written, name != NULL) : NULL;
}

json_t *api_label(Session *session, Query *query, GError **error)
{
    bool only_picked = query_text(query, "selection") != NULL;
    g_autoptr(Points) points = points_of_query(session, query, only_picked, error);
    if (!points)
        return NULL;
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *usual = label_default_path(session->study->trace->path);
    g_autofree char *path = trace_sibling_path(usual, only_picked ? ".selection.prv" : ".prv");
    return label_save(points, path, 0, written, error) ? announce(session, written, false) : NULL;
}
