#include "web/api.h"

#include "base/escape.h"
#include "paraver/run_menu.h"
#include "report/causes.h"
#include "web/cloud.h"
#include "web/raster.h"
#include "web/strip.h"

#define TIME_NS_MAX 0x1p62

static json_t *thread_name_json(const Header *header, uint32_t thread)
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

static json_t *roof_codes_json(void)
{
    const Metric *metric = metric_get(METRIC_ROOF);
    json_t *codes = json_array();
    for (const Code *code = metric->codes; code < metric->codes + metric->code_count; code++)
        json_array_append_new(codes, json_pack("{s:s, s:o}", "label", code->name, "colour",
                                               colour_json((uint32_t)code->colour)));
    return codes;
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
        "{s:o, s:o, s:o, s:I, s:I, s:o, s:o, s:o, s:b, s:O}", "trace", file_name_json(trace->path),
        "baseline", file_name_json(session->settings.baseline_path), "window",
        escape_json_text(window ? window->name : NULL), "last_ns", (json_int_t)trace->last_ns,
        "offset_ns", (json_int_t)trace->header->cut_offset_ns, "machines", machines, "groupings",
        groupings_json(session), "roof_codes", roof_codes_json(), "syncs",
        session->sync_path != NULL, "arguments", session->first_arguments);
}

json_t *api_timeline(Session *session, Query *query, GError **error)
{
    const Trace *trace = session->study->trace;
    double span[2] = {0, (double)MAX(trace->last_ns, 1)}, columns = 1000, rows = 64;
    StripView view;
    if (!query_numbers(query, "span", span, 2, error) ||
        !query_number(query, "columns", 1, 2 * RASTER_SIDE_MAX, &columns, error) ||
        !query_number(query, "rows", 1, RASTER_SIDE_MAX / 4.0, &rows, error) ||
        !pick_parse(&view.pick, query, error))
        return NULL;
    if (span[0] < 0 || span[1] - span[0] < 1 || span[1] > TIME_NS_MAX) {
        fail_usage(error, "span takes a begin and a later end, in nanoseconds");
        return NULL;
    }
    const Scene *scene = session_scene(session, query, error);
    if (!scene)
        return NULL;
    bool by_roof = scene->roofline->roofs && !query_text(query, "plot-colours");
    view = (StripView){span[0], span[1], (uint32_t)columns, (uint32_t)rows, by_roof, view.pick};
    const Dots *dots = &scene->dots;
    return json_pack("{s:o, s:b, s:o, s:o}", "raster", strip_json(dots, &view, session->job),
                     "by_roof", by_roof, "first_thread",
                     thread_name_json(trace->header, dots->lanes.at[0]), "last_thread",
                     thread_name_json(trace->header, dots->lanes.at[dots->lanes.count - 1]));
}

static json_t *shares_json(const Region *region)
{
    json_t *isas = json_object(), *precisions = json_object();
    for (Isa isa = 0; isa < ISA_COUNT; isa++)
        if (region->isa_shares[isa] > 0)
            json_object_set_new(isas, isa_name(isa), escape_json_number(region->isa_shares[isa]));
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        if (region->precision_shares[precision] > 0)
            json_object_set_new(precisions, precision_name(precision),
                                escape_json_number(region->precision_shares[precision]));
    return json_pack("{s:o, s:o}", "isas", isas, "precisions", precisions);
}

static json_t *window_value_json(const Window *window, double value)
{
    if (!window)
        return json_null();
    const LegendEntry *entry = window_find_legend(window, value);
    return json_pack("{s:o, s:o}", "value", escape_json_number(value), "label",
                     escape_json_text(entry ? entry->label : NULL));
}

static json_t *dot_json(const Dot *dot, const Roofline *roofline, uint32_t thread)
{
    Region region;
    double window_value;
    dot_describe(dot, roofline, thread, &region, &window_value);
    g_autofree char *name = grouping_region_name(&roofline->selection->grouping, dot->region);
    json_t *details = json_pack(
        "{s:o, s:i, s:I, s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:o}", "thread",
        thread_name_json(roofline->trace->header, thread), "thread_index", (int)thread, "begin_ns",
        (json_int_t)dot->begin_ns, "end_ns", (json_int_t)dot->end_ns, "time_ns",
        escape_json_number(region.time_ns), "bursts", escape_json_number(region.bursts), "x",
        escape_json_number(dot->x), "y", escape_json_number(dot->y), "region",
        escape_json_text(name), "shares", shares_json(&region), "window",
        window_value_json(roofline->selection->window, window_value), "estimate",
        region.is_estimate, "limit",
        escape_json_text(cause_words(&region.verdict, &roofline->model)));
    for (MetricId id = 0; id < METRIC_COUNT; id++)
        json_object_set_new(details, metric_get(id)->key,
                            escape_json_number(region.verdict.at[id]));
    return details;
}

json_t *api_dot(Session *session, Query *query, GError **error)
{
    Box near, view = {.x.high = DOT_X_INFINITE};
    double index = 0, down = NAN, at_ns = 0;
    if (!query_box(query, "near", &near, error) || !query_box(query, "view", &view, error) ||
        !query_number(query, "thread", 0, session->study->trace->header->thread_count - 1, &index,
                      error) ||
        !query_number(query, "down", 0, 1, &down, error) ||
        !query_number(query, "at", 0, TIME_NS_MAX, &at_ns, error))
        return NULL;
    const Scene *scene = session_scene(session, query, error);
    if (!scene)
        return NULL;
    size_t lanes = scene->dots.lanes.count;
    uint32_t thread = isnan(down)
                          ? (uint32_t)index
                          : scene->dots.lanes.at[MIN((size_t)(down * (double)lanes), lanes - 1)];
    bool is_in_plot = query_text(query, "near") != NULL;
    const Dot *dot = is_in_plot ? cloud_find(&scene->dots, &near, view.x.high, &thread)
                                : dots_at_time(&scene->dots, thread, (int64_t)at_ns);
    bool is_there = dot && (is_in_plot || dot->begin_ns <= (int64_t)at_ns);
    return json_pack("{s:o}", "dot",
                     is_there ? dot_json(dot, scene->roofline, thread) : json_null());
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
