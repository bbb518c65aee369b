#include "web/session.h"

#include "analysis/findings.h"
#include "analysis/pop_run.h"
#include "paraver/run_menu.h"
#include "trace/window_csv.h"

#include <inttypes.h>

enum {
    GROUP_MAX = 1000000000,
};

bool session_options(const Session *session, Query *query, const char *prefix,
                     RooflineOptions *options, GError **error)
{
    options_copy(options, session->settings.options);
    query_take_options(query, prefix, options);
    g_autofree char *argument = g_strconcat(prefix, "machine", NULL);
    const char *name = query_text(query, argument);
    if (!name)
        return true;
    const char *path = machine_list_path(&session->machines, name, error);
    return path && options_set(options, "roofs", path);
}

/* Takes the new key. False if it is the one that was kept. */
static bool key_changes(char **kept, char *key)
{
    g_autofree char *old = *kept;
    *kept = key;
    return g_strcmp0(old, key) != 0;
}

static char *key_of(const RooflineOptions *options, const char *more)
{
    GString *key = g_string_new(more);
    options_write(options, key);
    return g_string_free(key, FALSE);
}

static void results_clear(Session *session)
{
    Results *results = &session->private.results;
    g_clear_pointer(&session->private.results_key, g_free);
    g_clear_pointer(&results->report, json_decref);
    g_clear_pointer(&results->findings, json_decref);
    g_clear_pointer(&results->breakdown, roofline_free);
    g_clear_pointer(&results->roofline, roofline_free);
    options_clear(&results->options);
}

static bool masks(Query *query)
{
    return !query_text(query, "unmasked");
}

/* Its sums come from the filter's stored bursts, or without a filter from the trace. */
static Roofline *make_roofline(const Session *session, Query *query, const RooflineOptions *options,
                               const Filter *filter, GError **error)
{
    const Study *study = session->study;
    g_autoptr(Roofline) roofline = roofline_prepare(study->trace, options, study->window, error);
    if (!roofline)
        return NULL;
    roofline->selection->window_masks = masks(query);
    g_auto(RegionSums) sums;
    region_sums_init(&sums, roofline->selection);
    if (filter && !roofline->selection->grouping.has_own_counts)
        filter_add_sums(filter, &sums);
    else
        region_sums_add_selection(&sums, roofline->selection);
    return roofline_finish(roofline, options, &sums, error) ? g_steal_pointer(&roofline) : NULL;
}

static bool update_store(Session *session, Query *query, const RooflineOptions *options,
                         GError **error)
{
    double group = 1;
    PlotKind kind;
    if (!query_number(query, "bunch", 0, GROUP_MAX, &group, error) ||
        !plot_kind_parse(query_text(query, "plot"), &kind, error))
        return false;
    RooflineOptions stored = *options;
    stored.begin = stored.end = stored.threads = NULL;
    /* Groups are made of the bursts that are long enough. */
    stored.min_duration = group == 1 ? NULL : stored.min_duration;
    g_autofree char *more = g_strdup_printf("%d %.0f %d", masks(query), group, kind);
    g_autofree char *key = key_of(&stored, more);
    if (g_strcmp0(key, session->private.store_key) == 0)
        return true;
    Roofline *roofline = make_roofline(session, query, &stored, NULL, error);
    if (!roofline)
        return false;
    g_clear_pointer(&session->private.store_key, g_free);
    g_clear_pointer(&session->private.store, store_free);
    session->private.store = store_new(roofline, kind, (uint32_t)group);
    if (!pool_check(session->job->pool, error)) {
        g_prefix_error(error, "the bursts do not fit in memory or on disk; raise --memory, or cut "
                              "the trace: ");
        return false;
    }
    session->private.store_key = g_steal_pointer(&key);
    if (key_changes(&session->private.palette_key, g_strdup(roofline->selection->grouping.title))) {
        intmap_clear(&session->palette.colours);
        results_clear(session);
    }
    palette_add_regions(&session->palette, roofline);
    return true;
}

bool session_filter(Session *session, Query *query, Filter *filter, GError **error)
{
    g_auto(RooflineOptions) options = {0};
    return session_options(session, query, "", &options, error) &&
           update_store(session, query, &options, error) &&
           filter_parse(filter, session->private.store, &options, query, error);
}

Results *session_results(Session *session, Query *query, Filter *filter, GError **error)
{
    Results *results = &session->private.results;
    g_auto(RooflineOptions) options = {0};
    if (!session_filter(session, query, filter, error) ||
        !session_options(session, query, "", &options, error))
        return NULL;
    g_autofree char *key = key_of(&options, masks(query) ? "" : "unmasked");
    if (g_strcmp0(key, session->private.results_key) == 0)
        return results;
    results_clear(session);
    results->roofline = make_roofline(session, query, &options, filter, error);
    if (!results->roofline)
        return NULL;
    results->breakdown = roofline_break_down(results->roofline, &options);
    options_copy(&results->options, &options);
    session->private.results_key = g_steal_pointer(&key);
    return results;
}

const Comparison *session_comparison(Session *session, const Results *results, GError **error)
{
    RooflineOptions whole = options_of_kinds(&results->options, OPTIONS_ROOFS | OPTIONS_BY);
    whole.threads = results->options.threads;
    whole.all_states = results->options.all_states;
    if (key_changes(&session->private.comparison_key,
                    key_of(&whole, results->roofline->selection->window_masks ? "" : "unmasked")))
        g_clear_pointer(&session->private.comparison, comparison_free);
    if (!session->private.comparison)
        session->private.comparison =
            comparison_new(results->roofline, session->baseline, &results->options, error);
    return session->private.comparison;
}

/* The window is in memory once it is read, so a result of that name may replace its files. */
static void release_window_files(Job *job, const char *path)
{
    g_autofree char *legend_path = window_csv_sibling_path(path, ".legend.csv");
    job_remove_input(job, path);
    job_remove_input(job, legend_path);
}

/* Any grouping may be asked for later, so the events of all are kept. */
static bool load_studies(Session *session, const char *path, GError **error)
{
    const SessionSettings *settings = &session->settings;
    session->study = study_open(session->job, path, settings->options, error);
    if (!session->study || !findings_want(session->study->trace, error) ||
        !pop_want(session->study->trace, &(PopOptions){0}, error))
        return false;
    if (settings->options->window_csv)
        release_window_files(session->job, settings->options->window_csv);
    if (!settings->baseline_path)
        return study_load(session->study, error);
    session->baseline =
        comparison_open_baseline(session->job, settings->baseline_path, settings->options, error);
    return session->baseline && findings_want(session->baseline->trace, error) &&
           study_load(session->study, error) && study_load(session->baseline, error);
}

static json_t *first_arguments(const SessionSettings *settings, const Window *window)
{
    json_t *arguments = json_object();
    query_describe_options(settings->options, arguments);
    if (window && settings->shows_all)
        json_object_set_new(arguments, "unmasked", json_string("1"));
    if (settings->accumulates)
        json_object_set_new(arguments, "bunch", json_string("0"));
    if (window && settings->colours_by_window) {
        json_object_set_new(arguments, "colour", json_string(colour_by_name(COLOUR_BY_WINDOW)));
        if (!window->is_gradient && !settings->options->by)
            json_object_set_new(arguments, "by", json_string("window"));
    }
    return arguments;
}

/* A cut that keeps the original's times is mostly empty, so the timeline opens on its bursts. */
static void zoom_to_cut(Session *session)
{
    const Trace *trace = session->study->trace;
    int64_t begin_ns = session->private.store->begin_ns, end_ns = session->private.store->end_ns;
    g_autofree char *span = g_strdup_printf("%" PRId64 ",%" PRId64, begin_ns, end_ns);
    if (trace->header->cut_original && end_ns > 0 && end_ns - begin_ns < trace->last_ns / 2)
        json_object_set_new(session->first_arguments, "span", json_string(span));
}

static bool make_first_view(Session *session, GError **error)
{
    session->first_arguments = first_arguments(&session->settings, session->study->window);
    g_autoptr(Query) query = query_new();
    const char *name;
    json_t *value;
    json_object_foreach(session->first_arguments, name, value)
    {
        g_hash_table_insert(query, g_strdup(name), g_strdup(json_string_value(value)));
    }
    g_auto(Filter) filter = {0};
    const Results *results = session_results(session, query, &filter, error);
    if (!results || (session->baseline && !session_comparison(session, results, error)))
        return false;
    zoom_to_cut(session);
    machine_list_init(&session->machines, results->roofline->machine);
    return true;
}

Session *session_open(Job *job, const char *path, const SessionSettings *settings, GError **error)
{
    g_autoptr(Session) session = g_new(Session, 1);
    *session = (Session){*settings, job};
    if (settings->options->window_csv)
        session->sync_path = run_menu_sync_path(settings->options->window_csv);
    bool ok = load_studies(session, path, error) && make_first_view(session, error);
    return ok ? g_steal_pointer(&session) : NULL;
}

const Roofline *session_stored_roofline(const Session *session)
{
    return session->private.store->roofline;
}

void session_free(Session *session)
{
    results_clear(session);
    g_clear_pointer(&session->private.store, store_free);
    g_clear_pointer(&session->private.comparison, comparison_free);
    g_free(session->private.store_key);
    g_free(session->private.comparison_key);
    g_free(session->private.palette_key);
    g_clear_pointer(&session->study, study_free);
    g_clear_pointer(&session->baseline, study_free);
    machine_list_clear(&session->machines);
    intmap_clear(&session->palette.colours);
    json_decref(session->first_arguments);
    g_free(session->sync_path);
    g_free(session);
}
