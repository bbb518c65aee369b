#include "web/session.h"

#include "analysis/findings.h"
#include "paraver/run_menu.h"

#include <inttypes.h>

enum {
    BUNCH_MAX = 1000000000,
    /* With more, a range is slow in any case, and the memory is worth saving. */
    WARMED_DOTS_MAX = 2000000,
};

/* What decides a scene, besides the options. */
typedef struct {
    bool masks;
    uint32_t bunch;
    const char *colour;
} Manner;

static void scene_forget(Scene *scene)
{
    g_clear_pointer(&scene->key, g_free);
    g_clear_pointer(&scene->legend, json_decref);
    g_clear_pointer(&scene->roofline, roofline_free);
    g_clear_pointer(&scene->baseline, comparison_free);
    options_clear(&scene->options);
}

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

static bool manner_parse(Manner *manner, Query *query, GError **error)
{
    double bunch = 1;
    if (!query_number(query, "bunch", 0, BUNCH_MAX, &bunch, error))
        return false;
    *manner =
        (Manner){!query_text(query, "unmasked"), (uint32_t)bunch, query_text(query, "colour")};
    return true;
}

/* A colour that this trace cannot give, as in an address from another, is the default. */
static ColourBy choose_colour(const char *name, const Roofline *roofline)
{
    for (ColourBy by = 0; by < COLOUR_BY_COUNT; by++)
        if (g_strcmp0(name, colour_by_name(by)) == 0 && colour_by_is_possible(by, roofline))
            return by;
    return roofline->machine ? COLOUR_BY_ROOF : COLOUR_BY_REGION;
}

static void meet_regions(Session *session, const Scene *scene)
{
    if (g_strcmp0(session->palette_by, scene->roofline->selection->grouping.title) != 0) {
        /* The other scene was painted from the old palette. */
        scene_forget(scene == &session->whole ? &session->ranged : &session->whole);
        intmap_clear(&session->palette.colours);
        g_free(session->palette_by);
        session->palette_by = g_strdup(scene->roofline->selection->grouping.title);
    }
    palette_add_regions(&session->palette, scene->roofline);
}

static bool scene_build(Scene *scene, Session *session, const Manner *manner, GError **error)
{
    const Study *study = session->study;
    Roofline *roofline = roofline_prepare(study->trace, &scene->options, study->window, error);
    scene->roofline = roofline;
    if (!roofline)
        return false;
    roofline->selection->window_masks = manner->masks;
    scene->trait = colour_by_trait(choose_colour(manner->colour, roofline));
    g_auto(RegionSums) sums;
    region_sums_init(&sums, roofline->selection);
    dots_fill(&scene->dots, roofline->selection, manner->bunch, scene->trait, &sums);
    if (!pool_check(session->job->pool, error)) {
        g_prefix_error(error, "the bursts do not fit in memory or on disk; raise --memory, or cut "
                              "the trace: ");
        return false;
    }
    if (!roofline_finish(roofline, &scene->options, &sums, error))
        return false;
    meet_regions(session, scene);
    return true;
}

static bool scene_can_show(const Scene *scene, const char *key, const char *colour)
{
    if (g_strcmp0(scene->key, key) != 0)
        return false;
    Trait trait = colour_by_trait(choose_colour(colour, scene->roofline));
    return trait == TRAIT_NONE || trait == scene->trait;
}

static void scene_paint(Scene *scene, const Palette *palette, ColourBy colour)
{
    if (scene->legend && scene->colour == colour)
        return;
    json_decref(scene->legend);
    scene->colour = colour;
    scene->legend = paint_dots(&scene->dots, scene->roofline, colour, palette);
}

Scene *session_scene(Session *session, Query *query, GError **error)
{
    g_auto(RooflineOptions) options = {0};
    Manner manner;
    if (!session_options(session, query, "", &options, error) ||
        !manner_parse(&manner, query, error))
        return NULL;
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%d %u", manner.masks, manner.bunch);
    options_write(&options, key);
    Scene *scene = options.begin || options.end ? &session->ranged : &session->whole;
    if (!scene_can_show(scene, key->str, manner.colour)) {
        scene_forget(scene);
        options_copy(&scene->options, &options);
        if (!scene_build(scene, session, &manner, error))
            return NULL;
        scene->key = g_strdup(key->str);
    }
    scene_paint(scene, &session->palette, choose_colour(manner.colour, scene->roofline));
    return scene;
}

const Comparison *session_baseline(Session *session, Scene *scene, GError **error)
{
    if (!scene->baseline)
        scene->baseline =
            comparison_new(scene->roofline, session->baseline, &scene->options, error);
    return scene->baseline;
}

/* Any grouping may be asked for later, so the events of all are kept. */
static Study *open_study(Job *job, const char *path, const RooflineOptions *options, GError **error)
{
    g_autoptr(Study) study = study_open(job, path, options, error);
    return study && findings_want(study->trace, error) ? g_steal_pointer(&study) : NULL;
}

static bool load_studies(Session *session, const char *path, GError **error)
{
    const SessionSettings *settings = &session->settings;
    if (settings->baseline_path && settings->options->window_csv)
        return fail_usage(error, "--window-csv fits one trace only; use --window with --baseline");
    session->study = open_study(session->job, path, settings->options, error);
    if (!session->study)
        return false;
    if (!settings->baseline_path)
        return study_load(session->study, error);
    session->baseline = open_study(session->job, settings->baseline_path, settings->options, error);
    return session->baseline && study_load(session->study, error) &&
           study_load(session->baseline, error);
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
    int64_t begin_ns, end_ns;
    dots_span(&session->whole.dots, &begin_ns, &end_ns);
    g_autofree char *span = g_strdup_printf("%" PRId64 ",%" PRId64, begin_ns, end_ns);
    if (trace->header->cut_original && end_ns > 0 && end_ns - begin_ns < trace->last_ns / 2)
        json_object_set_new(session->first_arguments, "span", json_string(span));
}

/* With counters in several sets, no burst may have a roof, and then only regions tell them apart.
 */
static void avoid_grey(Session *session, const Scene *scene)
{
    json_t *arguments = session->first_arguments;
    bool is_unplaced = scene->dots.extent.y.low > scene->dots.extent.y.high;
    if (!is_unplaced || !scene->roofline->total.is_estimate)
        return;
    json_object_set_new(arguments, "plot-colours", json_string("1"));
    if (!json_object_get(arguments, "colour"))
        json_object_set_new(arguments, "colour", json_string(colour_by_name(COLOUR_BY_REGION)));
}

static bool make_first_scene(Session *session, GError **error)
{
    session->first_arguments = first_arguments(&session->settings, session->study->window);
    g_autoptr(Query) query = query_new();
    const char *name;
    json_t *value;
    json_object_foreach(session->first_arguments, name, value)
    {
        g_hash_table_insert(query, g_strdup(name), g_strdup(json_string_value(value)));
    }
    Scene *scene = session_scene(session, query, error);
    if (!scene || (session->baseline && !session_baseline(session, scene, error)))
        return false;
    session->first_extent = scene->dots.extent;
    zoom_to_cut(session);
    avoid_grey(session, scene);
    machine_list_init(&session->machines, scene->roofline->machine);
    return true;
}

Session *session_open(Job *job, const char *path, const SessionSettings *settings, GError **error)
{
    g_autoptr(Session) session = g_new(Session, 1);
    *session = (Session){*settings, job};
    if (settings->options->window_csv)
        session->sync_path = run_menu_sync_path(settings->options->window_csv);
    bool ok = load_studies(session, path, error) && make_first_scene(session, error);
    return ok ? g_steal_pointer(&session) : NULL;
}

const Roofline *session_first_roofline(const Session *session)
{
    return session->whole.roofline ? session->whole.roofline : session->ranged.roofline;
}

void session_warm_up(Session *session)
{
    if (!session->ranged.dots.threads && session->whole.dots.count <= WARMED_DOTS_MAX)
        dots_reserve(&session->ranged.dots, &session->whole.dots, session->job);
}

void session_free(Session *session)
{
    Scene *scenes[] = {&session->whole, &session->ranged};
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        scene_forget(scenes[i]);
        dots_clear(&scenes[i]->dots);
    }
    g_clear_pointer(&session->study, study_free);
    g_clear_pointer(&session->baseline, study_free);
    machine_list_clear(&session->machines);
    intmap_clear(&session->palette.colours);
    json_decref(session->first_arguments);
    g_free(session->palette_by);
    g_free(session->sync_path);
    g_free(session);
}
