#include "web/api.h"

#include "base/escape.h"
#include "report/report.h"
#include "report/roof_lines.h"
#include "web/cloud.h"
#include "web/raster.h"

#include <inttypes.h>

/* The view is fitted to regions with this share of the time, and to quarters of a decade. */
#define FITTED_SHARE 0.001
#define FIT_STEPS_PER_DECADE 4
#define ROOM_OVER_PEAK 2 /* a factor, for its label */

enum {
    LISTED_REGIONS_MAX = 200,
};

/* The roofs that are drawn beside the scene's, for comparison. Starts zeroed. */
typedef struct {
    RooflineOptions options;
    Machine *machine;
    Roofs *roofs;
} SecondRoofs;

static void second_roofs_clear(SecondRoofs *second)
{
    g_clear_pointer(&second->roofs, roofs_free);
    g_clear_pointer(&second->machine, machine_close);
    options_clear(&second->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SecondRoofs, second_roofs_clear)

static bool second_roofs_choose(SecondRoofs *second, const Session *session, Query *query,
                                const Roofline *roofline, GError **error)
{
    if (!query_text(query, "b.machine"))
        return true;
    if (!session_options(session, query, "b.", &second->options, error))
        return false;
    second->machine = machine_read(session->job, second->options.roofs, error);
    if (second->machine)
        second->roofs = roofs_choose(second->machine, &second->options, &roofline->workload, error);
    return second->roofs != NULL;
}

/* A threaded library call has the roofs of all its threads. */
static uint32_t threads_to_draw(const Roofline *roofline, const Pick *pick)
{
    for (size_t i = 0; pick->by_region && i < roofline->regions.count; i++)
        if (roofline->regions.at[i].key == pick->region)
            return roofline->regions.at[i].point.threads;
    return roofline->total.point.threads;
}

static void fit_regions(Axes *axes, const Roofline *roofline)
{
    for (size_t i = 0; roofline && i < roofline->regions.count; i++) {
        const Region *region = &roofline->regions.at[i];
        if (region->time_ns < FITTED_SHARE * roofline->total.time_ns)
            break;
        range_include(&axes->x, region->verdict.at[METRIC_INTENSITY]);
        range_include(&axes->y, region->verdict.at[METRIC_GFLOPS]);
    }
}

static void fit_roofs(Axes *axes, const Roofs *roofs, uint32_t threads)
{
    if (!roofs)
        return;
    roof_lines_fit(roofs, threads, axes);
    range_include(&axes->y, roofs_for_threads(roofs, threads)->peak_gflops * ROOM_OVER_PEAK);
}

static void range_unite(LogRange *range, LogRange other)
{
    *range = (LogRange){MIN(range->low, other.low), MAX(range->high, other.high)};
}

static LogRange range_rounded(LogRange range)
{
    return (LogRange){floor(range.low * FIT_STEPS_PER_DECADE) / FIT_STEPS_PER_DECADE,
                      ceil(range.high * FIT_STEPS_PER_DECADE) / FIT_STEPS_PER_DECADE};
}

/* It takes in the first view's dots too, so that a filter seldom moves the axes. */
static Box fitted_view(const Session *session, const Scene *scene, const Comparison *baseline,
                       const Roofs *second, uint32_t threads)
{
    Axes axes = {.x = session->first_extent.x, .y = session->first_extent.y};
    range_unite(&axes.x, scene->dots.extent.x);
    range_unite(&axes.y, scene->dots.extent.y);
    fit_regions(&axes, scene->roofline);
    fit_regions(&axes, baseline ? baseline->before.roofline : NULL);
    axes_settle(&axes);
    fit_roofs(&axes, scene->roofline->roofs, threads);
    fit_roofs(&axes, second, threads);
    return (Box){range_rounded(axes.x), range_rounded(axes.y)};
}

/* The document of `report --format json` for the longest regions, with their keys and colours. */
static json_t *listed_report_json(const Scene *scene, const Comparison *baseline,
                                  const Palette *palette)
{
    const Roofline *roofline = scene->roofline;
    g_autoptr(Findings) findings = findings_new(roofline, &scene->options);
    Roofline listed = *roofline;
    listed.regions.count = MIN(listed.regions.count, LISTED_REGIONS_MAX);
    json_t *report = report_json(findings, baseline, LISTED_REGIONS_MAX);
    for (size_t i = 0; i < listed.regions.count; i++) {
        json_t *row = json_array_get(json_object_get(report, "regions"), i);
        g_autofree char *key = g_strdup_printf("%" PRId64, listed.regions.at[i].key);
        json_object_set_new(row, "key", json_string(key));
        json_object_set_new(row, "colour",
                            colour_json(palette_colour(palette, listed.regions.at[i].key)));
    }
    g_autoptr(Facts) facts = report_facts(findings, &scene->options);
    g_autoptr(Facts) notes = report_notes(roofline, NULL, LISTED_REGIONS_MAX + 1);
    json_object_set_new(report, "facts", facts_to_json(facts));
    json_object_set_new(report, "notes", facts_to_json(notes));
    json_object_set_new(report, "unlisted",
                        json_integer((json_int_t)(roofline->regions.count - listed.regions.count)));
    return report;
}

/* `report` has no way to use a window without masking by it. */
static json_t *command_json(const Session *session, const Scene *scene)
{
    const Selection *selection = scene->roofline->selection;
    RooflineOptions options = scene->options;
    bool needs_window = selection->grouping.rule == GROUP_BY_WINDOW;
    if (!selection->window_masks && !needs_window)
        options.window = options.window_csv = NULL;
    g_autoptr(GString) command = g_string_new("prvroof report ");
    escape_shell(command, scene->roofline->trace->path);
    options_write(&options, command);
    if (session->settings.baseline_path)
        escape_shell(g_string_append(command, " --baseline "), session->settings.baseline_path);
    if (!selection->window_masks && needs_window)
        g_string_append(command, " # leaves out the time where the window is 0");
    return escape_json_text(command->str);
}

static json_t *colours_json(const Roofline *roofline)
{
    json_t *names = json_array();
    for (ColourBy by = 0; by < COLOUR_BY_COUNT; by++)
        if (colour_by_is_possible(by, roofline))
            json_array_append_new(names, json_string(colour_by_name(by)));
    return names;
}

static bool view_parse(CloudView *view, Query *query, GError **error)
{
    double columns = 250, rows = 150;
    if (!query_number(query, "columns", 1, RASTER_SIDE_MAX / 2.0, &columns, error) ||
        !query_number(query, "rows", 1, RASTER_SIDE_MAX / 2.0, &rows, error))
        return false;
    view->columns = (uint32_t)columns;
    view->rows = (uint32_t)rows;
    return query_box(query, "view", &view->box, error) && pick_parse(&view->pick, query, error);
}

json_t *api_plot(Session *session, Query *query, GError **error)
{
    CloudView view;
    g_auto(SecondRoofs) second = {0};
    Scene *scene = view_parse(&view, query, error) ? session_scene(session, query, error) : NULL;
    if (!scene || !second_roofs_choose(&second, session, query, scene->roofline, error))
        return NULL;
    const Roofline *roofline = scene->roofline;
    /* A filter that the baseline cannot take does not keep the trace itself from showing. */
    g_autoptr(GError) mishap = NULL;
    const Comparison *baseline =
        session->baseline ? session_baseline(session, scene, &mishap) : NULL;
    uint32_t threads = threads_to_draw(roofline, &view.pick);
    if (!query_text(query, "view"))
        view.box = fitted_view(session, scene, baseline, second.roofs, threads);
    return json_pack(
        "{s:[f, f, f, f], s:o, s:O, s:o, s:[o, o], s:o, s:o, s:o}", "view", view.box.x.low,
        view.box.x.high, view.box.y.low, view.box.y.high, "cloud",
        cloud_json(&scene->dots, &view, session->job), "legend", scene->legend, "report",
        listed_report_json(scene, baseline, &session->palette), "roof_sets",
        roofline->roofs ? roof_set_json(roofline->roofs, &scene->options, threads) : json_null(),
        second.roofs ? roof_set_json(second.roofs, &second.options, threads) : json_null(),
        "colours", colours_json(roofline), "command", command_json(session, scene),
        "baseline_error", escape_json_text(mishap ? mishap->message : NULL));
}
