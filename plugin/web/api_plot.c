#include "web/api.h"

#include "base/escape.h"
#include "paraver/run_menu.h"
#include "report/changes.h"
#include "report/report.h"
#include "web/cloud.h"

#include <inttypes.h>

enum {
    LISTED_REGIONS_MAX = 200,
    PIXELS_MAX = 16384,
};

/* The roofs that are drawn beside the trace's, for comparison. Starts zeroed. */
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

json_t *region_key_json(const Region *region)
{
    return json_sprintf("%" PRId64, region->key);
}

static void add_keys(json_t *list, const Roofline *roofline, const Palette *palette)
{
    size_t listed = MIN(roofline->regions.count, LISTED_REGIONS_MAX);
    for (size_t i = 0; i < listed; i++) {
        const Region *region = &roofline->regions.at[i];
        json_t *row = json_array_get(json_object_get(list, "regions"), i);
        json_object_set_new(row, "key", region_key_json(region));
        if (palette)
            json_object_set_new(row, "colour", colour_json(palette_colour(palette, region->key)));
    }
    json_object_set_new(list, "unlisted",
                        json_integer((json_int_t)(roofline->regions.count - listed)));
    json_object_set_new(list, "by_name", escape_json_text(roofline->selection->grouping.name));
}

/* The document of `report --format json` for the longest regions, without the findings. */
static json_t *listed_report_json(const Results *results, const Comparison *comparison,
                                  const Palette *palette)
{
    json_t *report = report_json(&(Findings){results->roofline, results->breakdown}, comparison,
                                 LISTED_REGIONS_MAX, LISTED_REGIONS_MAX);
    json_object_del(report, "findings");
    add_keys(report, results->roofline, palette);
    if (results->breakdown)
        add_keys(json_object_get(report, "breakdown"), results->breakdown, NULL);
    g_autoptr(Facts) notes =
        report_notes(results->roofline, results->breakdown, LISTED_REGIONS_MAX + 1);
    g_autofree char *changes = comparison ? changes_summary(comparison, results->roofline) : NULL;
    json_object_set_new(report, "notes", facts_to_json(notes));
    json_object_set_new(report, "changes", escape_json_text(changes));
    return report;
}

/* NULL stays NULL. The array frees the result. */
static char *absolute_path(GPtrArray *paths, const char *path)
{
    g_ptr_array_add(paths, path ? run_menu_link(path) : NULL);
    return paths->pdata[paths->len - 1];
}

/* It names every file in full, so that it gives the same table from any folder and environment. */
static json_t *command_json(const Session *session, const Results *results)
{
    const Roofline *roofline = results->roofline;
    const Selection *selection = roofline->selection;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    RooflineOptions options = results->options;
    /* `report` has no way to use a window without masking by it. */
    bool needs_window = selection->grouping.rule == GROUP_BY_WINDOW;
    bool has_window = selection_uses_window(selection);
    options.window = absolute_path(paths, has_window ? options.window : NULL);
    options.window_csv = absolute_path(paths, has_window ? options.window_csv : NULL);
    options.roofs = absolute_path(paths, roofline->machine ? roofline->machine->path : NULL);
    g_autoptr(GString) command = g_string_new("prvroof report ");
    escape_shell(command, absolute_path(paths, roofline->trace->path));
    options_write(&options, command);
    if (session->settings.baseline_path)
        escape_shell(g_string_append(command, " --baseline "),
                     absolute_path(paths, session->settings.baseline_path));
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

static bool style_parse(PlotStyle *style, Query *query, GError **error)
{
    const char *title = query_text(query, "title"), *legend = query_text(query, "legend");
    *style = (PlotStyle){title ? title : "",
                         900,
                         620,
                         1,
                         1,
                         1,
                         1,
                         g_strcmp0(legend, "none") == 0  ? LEGEND_HIDDEN
                         : g_strcmp0(legend, "top") == 0 ? LEGEND_ABOVE
                                                         : LEGEND_BELOW,
                         query_text(query, "ticks") != NULL};
    return query_number(query, "width", 1, PIXELS_MAX, &style->width, error) &&
           query_number(query, "height", 1, PIXELS_MAX, &style->height, error) &&
           query_number(query, "font-size", 0.5, 3, &style->font_scale, error) &&
           query_number(query, "legend-size", 0.5, 3, &style->legend_scale, error) &&
           query_number(query, "line-size", 0.5, 3, &style->line_scale, error) &&
           query_number(query, "point-size", 0.5, 3, &style->point_scale, error);
}

/* What the page needs to know of the picture, to follow the pointer and to draw over it. */
static json_t *picture_json(const Plot *plot, const GString *svg)
{
    static const char *const kinds[] = {"region", "part", "total", "gone"};
    const Axes *axes = &plot->axes;
    json_t *marks = json_array();
    for (unsigned i = 0; i < plot->marks->len; i++) {
        const Mark *mark = &g_array_index(plot->marks, Mark, i);
        json_array_append_new(
            marks, json_pack("{s:s, s:o, s:[f, f], s:f}", "kind", kinds[mark->kind], "name",
                             escape_json_text(mark->region->name), "place", mark->place.x,
                             mark->place.y, "radius", mark_disc(mark, axes).radius));
    }
    return json_pack("{s:o, s:s, s:o, s:[f, f, f, f], s:f, s:f, s:o}", "svg",
                     json_stringn_nocheck(svg->str, svg->len), "kind",
                     plot_kind_name(plot->regions.projection.kind), "view", box_json(axes->view),
                     "frame", axes->top_left.x, axes->bottom_right.x, axes->bottom_right.y,
                     axes->top_left.y, "font", axes->font, "point", axes->point, "marks", marks);
}

/* Sets "cloud", "colour" and "picture", which is null for a trace that has no plot. */
static bool draw(json_t *answer, const Session *session, Query *query, const Filter *filter,
                 MarkedRegions regions, const Roofs *second_roofs, GError **error)
{
    PlotStyle style;
    Box view = {{0, 1}, {0, 1}};
    if (!style_parse(&style, query, error) || !query_box(query, "view", &view, error))
        return false;
    style.second_roofs = second_roofs;
    g_autoptr(Painter) painter =
        painter_new(filter, query_text(query, "colour"), &session->palette);
    regions.selected = &filter->region_keys;
    regions.colours = painter->by == COLOUR_BY_REGION ? &session->palette.colours : NULL;
    regions.has_clear_discs = painter->by != COLOUR_BY_REGION && painter->by != COLOUR_BY_CAUSE;
    regions.hides_regions = query_text(query, "no-regions") != NULL;
    regions.hides_total = query_text(query, "no-total") != NULL;
    g_autoptr(Plot) plot =
        regions.projection.kind == PLOT_KIND_COUNT ? NULL : plot_new(&regions, &style);
    /* It takes in all stored bursts, so that a filter seldom moves the axes. */
    if (plot && !query_text(query, "view"))
        view = plot_fitted_view(plot, filter->store->extent);
    g_autoptr(Cloud) cloud = cloud_new(filter, painter, view, &style);
    g_autoptr(GString) svg = g_string_new(NULL);
    if (plot) {
        cloud_explain(cloud, regions.roofline, plot->legend);
        plot_begin(plot, view, svg);
        cloud_draw(cloud, plot, svg);
        plot_end(plot, svg);
    }
    json_object_set_new(answer, "cloud", cloud_json(cloud));
    json_object_set_new(answer, "colour", json_string(colour_by_name(painter->by)));
    json_object_set_new(answer, "picture", plot ? picture_json(plot, svg) : json_null());
    return true;
}

json_t *api_plot(Session *session, Query *query, GError **error)
{
    g_auto(Filter) filter = {0};
    g_auto(SecondRoofs) second = {0};
    Results *results = session_results(session, query, &filter, error);
    if (!results || !second_roofs_choose(&second, session, query, results->roofline, error))
        return NULL;
    const Roofline *roofline = results->roofline;
    /* Regions that the baseline lacks do not keep the trace itself from showing. */
    g_autoptr(GError) obstacle = NULL;
    const Comparison *comparison =
        session->baseline ? session_comparison(session, results, &obstacle) : NULL;
    if (!results->report)
        results->report = listed_report_json(results, comparison, &session->palette);
    g_autoptr(json_t) answer = json_pack(
        "{s:O, s:[o, o], s:o, s:o, s:o, s:o}", "report", results->report, "roof_facets",
        roofline->roofs ? roof_facets_json(roofline->roofs, &results->options) : json_null(),
        second.roofs ? roof_facets_json(second.roofs, &second.options) : json_null(), "colours",
        colours_json(roofline), "command", command_json(session, results), "places",
        point_places_json(&filter, query_text(query, "points")), "baseline_error",
        escape_json_text(obstacle ? obstacle->message : NULL));
    MarkedRegions regions = {roofline, projection_new(roofline, filter.store->projection.kind),
                             results->breakdown, comparison};
    return draw(answer, session, query, &filter, regions, second.roofs, error)
               ? g_steal_pointer(&answer)
               : NULL;
}
