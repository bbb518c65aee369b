#include "web/api.h"

#include "base/escape.h"
#include "paraver/run_menu.h"
#include "web/timeline.h"

json_t *thread_name_json(const Header *header, uint32_t thread)
{
    char name[THREAD_NAME_BYTES];
    return json_stringn(name, (size_t)(header_print_thread(header, name, thread, '.') - name));
}

static json_t *groupings_json(const Session *session)
{
    json_t *list = json_array();
    const char *given = session->settings.options->by;
    for (const Grouping *named = groupings_named(); named->name; named++) {
        given = g_strcmp0(given, named->name) == 0 ? NULL : given;
        if (grouping_is_possible(named, session->study->trace, session->study->window))
            json_array_append_new(list, json_pack("[s, s]", named->name, named->title));
    }
    if (given)
        json_array_append_new(
            list, json_pack("[o, o]", escape_json_text(given), escape_json_text(given)));
    return list;
}

static json_t *cause_colours_json(void)
{
    const Code *codes = metric_get(METRIC_CAUSE)->codes;
    json_t *colours = json_object();
    for (Cause cause = CAUSE_UNMEASURED + 1; cause < CAUSE_COUNT; cause++)
        json_object_set_new(colours, codes[cause].key, colour_json((uint32_t)codes[cause].colour));
    return colours;
}

static json_t *plots_json(const Counters *counters)
{
    json_t *names = json_array();
    for (PlotKind kind = 0; kind < PLOT_KIND_COUNT; kind++)
        if (plot_kind_is_possible(kind, counters))
            json_array_append_new(names, json_string(plot_kind_name(kind)));
    return names;
}

static json_t *file_name_json(const char *path)
{
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;
    return escape_json_text(name);
}

json_t *api_setup(Session *session, Query *query G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    const Trace *trace = session->study->trace;
    const Window *window = session->study->window;
    json_t *machines = json_array();
    for (unsigned i = 0; i < session->machines.names->len; i++)
        json_array_append_new(machines, json_string(session->machines.names->pdata[i]));
    return json_pack(
        "{s:o, s:o, s:o, s:I, s:I, s:o, s:o, s:o, s:o, s:b, s:O}", "trace",
        file_name_json(trace->path), "baseline", file_name_json(session->settings.baseline_path),
        "window", escape_json_text(window ? window->name : NULL), "last_ns",
        (json_int_t)trace->last_ns, "offset_ns", (json_int_t)trace->header->cut_offset_ns,
        "machines", machines, "groupings", groupings_json(session), "cause_colours",
        cause_colours_json(), "plots", plots_json(session_stored_roofline(session)->counters),
        "syncs", session->sync_path != NULL, "arguments", session->first_arguments);
}

json_t *api_timeline(Session *session, Query *query, GError **error)
{
    const Trace *trace = session->study->trace;
    double span[2] = {0, (double)MAX(trace->last_ns, 1)}, columns = 1000, rows = 64;
    g_auto(Filter) filter = {0};
    if (!query_numbers(query, "span", span, 2, error) ||
        !query_number(query, "columns", 1, TIMELINE_COLUMNS_MAX, &columns, error) ||
        !query_number(query, "rows", 1, TIMELINE_ROWS_MAX, &rows, error) ||
        !session_filter(session, query, &filter, error))
        return NULL;
    if (span[0] < 0 || span[1] - span[0] < 1 || span[1] > QUERY_TIME_NS_MAX) {
        fail_usage(error, "span takes a begin and a later end, in nanoseconds");
        return NULL;
    }
    g_autoptr(Painter) painter =
        painter_new(&filter, query_text(query, "colour"), &session->palette);
    json_t *timeline = timeline_json((Timeline){&filter, painter, floor(span[0]), floor(span[1]),
                                                (uint32_t)columns, (uint32_t)rows});
    json_t *names = json_array();
    for (unsigned i = 0; i < painter->threads->len; i += MAX(painter->threads->len - 1, 1))
        json_array_append_new(
            names, thread_name_json(trace->header, g_array_index(painter->threads, uint32_t, i)));
    json_object_set_new(timeline, "outer_threads", names);
    return timeline;
}

json_t *api_sync(Session *session, Query *query G_GNUC_UNUSED, GError **error)
{
    g_autofree char *stamp = session->sync_path ? run_menu_sync_stamp(session->sync_path) : NULL;
    int64_t begin_ns, end_ns;
    if (!stamp)
        return json_pack("{s:n}", "stamp");
    if (!run_menu_read_sync(session->job, session->sync_path, &begin_ns, &end_ns, error))
        return NULL;
    return json_pack("{s:s, s:I, s:I}", "stamp", stamp, "begin_ns", (json_int_t)begin_ns, "end_ns",
                     (json_int_t)end_ns);
}
