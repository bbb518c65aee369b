#include "report/roofline_plot.h"

#include "base/quantity.h"
#include "report/counters_text.h"
#include "report/density.h"
#include "report/report.h"
#include "report/roof_lines.h"
#include "report/svg.h"
#include "run/names.h"

/* The axes take in regions with this share of the time, and all but this tail of the bursts. */
#define FITTED_SHARE 0.002
#define DENSITY_TAIL 0.005
#define DENSITY_COST 0.25 /* for each row of dark cells that a label covers */

enum {
    WIDTH = 860,
    HEIGHT = 620,
    DISCS_MAX = 100,
    NAMED_MAX = 14,
    NAME_CHARACTERS = 28,
    NAME_SIZE = 12,
    NAME_RINGS = 4,
    NAME_DIRECTIONS = 12,
    DISC_COST = 9,
    DENSITY_SHADES = 6,
    DARK_RANGE = 16, /* of time, over the two darkest shades */
    TOTAL_RADIUS = 6,
};

typedef struct {
    const Roofline *roofline;
    GHashTable *before; /* the baseline's regions */
    Density *density;
    Axes axes;
    Layout *layout;
    GPtrArray *shown; /* of Region */
    GString *out;
} Plot;

static bool can_place(const Region *region)
{
    return region && region->verdict.at[METRIC_INTENSITY] > 0;
}

static void fit_region(Axes *axes, const Region *region)
{
    if (!can_place(region))
        return;
    range_include(&axes->x, region->verdict.at[METRIC_INTENSITY]);
    range_include(&axes->y, region->verdict.at[METRIC_GFLOPS]);
}

static void fit_density(const Density *density, bool is_x, LogRange *range)
{
    double below_ns = 0, all_ns = (double)density->placed_ns;
    for (int cell = 1; cell < DENSITY_CELLS - 1; cell++) {
        double here_ns = 0;
        for (int other = 0; other < DENSITY_CELLS; other++)
            here_ns +=
                (double)(is_x ? density->time_ns[cell][other] : density->time_ns[other][cell]);
        if (here_ns > 0 && below_ns + here_ns >= DENSITY_TAIL * all_ns &&
            below_ns <= (1 - DENSITY_TAIL) * all_ns)
            range_include(range, exp2(density_edge_log2(cell)));
        below_ns += here_ns;
    }
}

static void fit_axes(Plot *plot)
{
    const Roofline *roofline = plot->roofline;
    plot->axes = (Axes){{80, 62}, {WIDTH - 22, HEIGHT - 92}, LOG_RANGE_EMPTY, LOG_RANGE_EMPTY};
    for (size_t i = 0; i < roofline->regions.count && plot->shown->len < DISCS_MAX; i++) {
        Region *region = &roofline->regions.at[i];
        if (!can_place(region) || (plot->shown->len >= NAMED_MAX / 2 &&
                                   region->time_ns < FITTED_SHARE * roofline->total.time_ns))
            continue;
        g_ptr_array_add(plot->shown, region);
        fit_region(&plot->axes, region);
        fit_region(&plot->axes, g_hash_table_lookup(plot->before, region->name));
    }
    fit_region(&plot->axes, &roofline->total);
    fit_density(plot->density, true, &plot->axes.x);
    fit_density(plot->density, false, &plot->axes.y);
    if (roofline->roofs)
        roof_lines_fit(roofline->roofs, roofline->total.point.threads, &plot->axes);
    axes_settle(&plot->axes);
}

static Spot cell_corner(const Plot *plot, int x, int y)
{
    return axes_spot(&plot->axes, exp2(density_edge_log2(x)), exp2(density_edge_log2(y)));
}

/* One path for each shade; each shade stands for a quarter of the time of the next. */
static void draw_density(const Plot *plot, uint64_t most_ns)
{
    const Density *density = plot->density;
    GString *paths[DENSITY_SHADES];
    for (int shade = 0; shade < DENSITY_SHADES; shade++)
        paths[shade] = g_string_new(NULL);
    for (int x = 0; x < DENSITY_CELLS; x++)
        for (int y = 0; y < DENSITY_CELLS; y++) {
            if (density->time_ns[x][y] == 0)
                continue;
            Spot from = cell_corner(plot, x, y + 1), to = cell_corner(plot, x + 1, y);
            /* Cells beyond the axes are a thin line on the frame. */
            double width = MAX(to.x - from.x, 2), height = MAX(to.y - from.y, 2);
            int shade = (int)(log2((double)most_ns / (double)density->time_ns[x][y]) / 2);
            g_string_append_printf(paths[MIN(shade, DENSITY_SHADES - 1)],
                                   "M%.1f %.1fh%.1fv%.1fh-%.1fz", to.x - width, from.y, width,
                                   height, width);
        }
    for (int shade = 0; shade < DENSITY_SHADES; shade++) {
        if (paths[shade]->len > 0)
            g_string_append_printf(plot->out,
                                   "<path fill=\"#33415c\" fill-opacity=\"%.2f\" d=\"%s\"/>\n",
                                   0.65 * pow(0.65, shade), paths[shade]->str);
        g_string_free(paths[shade], TRUE);
    }
}

/* Each row's runs of dark cells, on which a label is hard to read. */
static void lay_density(const Plot *plot, uint64_t dark_ns)
{
    for (int y = 0; y < DENSITY_CELLS; y++)
        for (int first = 0, end = 0; first < DENSITY_CELLS; first = ++end) {
            while (end < DENSITY_CELLS && plot->density->time_ns[end][y] > dark_ns)
                end++;
            if (end == first)
                continue;
            Spot from = cell_corner(plot, first, y + 1), to = cell_corner(plot, end, y);
            double middle = (from.y + to.y) / 2;
            layout_add(plot->layout, (Stroke){{from.x, middle}, {to.x, middle}, middle - from.y},
                       DENSITY_COST);
        }
}

static Stroke disc_of(const Plot *plot, const Region *region)
{
    const double *at = region->verdict.at;
    Spot spot = axes_spot(&plot->axes, at[METRIC_INTENSITY], at[METRIC_GFLOPS]);
    double radius = 16 * sqrt(region->time_ns / plot->roofline->total.time_ns);
    return (Stroke){spot, spot, CLAMP(radius, 3, 16)};
}

static void draw_move(const Plot *plot, const Region *before, Stroke now)
{
    Spot from = disc_of(plot, before).from;
    double length = hypot(now.to.x - from.x, now.to.y - from.y);
    g_string_append_printf(
        plot->out,
        "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"white\" stroke=\"" SVG_INK "\"/>\n",
        from.x, from.y);
    if (length < now.radius + 10)
        return;
    double reach = (length - now.radius - 2) / length;
    Spot to = {from.x + (now.to.x - from.x) * reach, from.y + (now.to.y - from.y) * reach};
    svg_line(plot->out, from.x, from.y, to.x, to.y,
             "stroke=\"" SVG_INK "\" marker-end=\"url(#moved)\"");
    layout_add(plot->layout, (Stroke){from, to, 2}, DISC_COST);
}

static void draw_disc(const Plot *plot, const Region *region)
{
    const double *at = region->verdict.at;
    Stroke disc = disc_of(plot, region);
    const Region *before = g_hash_table_lookup(plot->before, region->name);
    if (can_place(before))
        draw_move(plot, before, disc);
    int32_t colour = grouping_region_colour(&plot->roofline->selection->grouping, region->key);
    if (colour < 0)
        colour = metric_get(METRIC_ROOF)
                     ->codes[isnan(at[METRIC_ROOF]) ? ROOF_L2 : (int)at[METRIC_ROOF]]
                     .colour;
    g_string_append_printf(
        plot->out,
        "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"#%06x\" fill-opacity=\"0.8\" "
        "stroke=\"" SVG_INK "\" stroke-width=\"0.8\"%s>",
        disc.from.x, disc.from.y, disc.radius, colour,
        region->is_estimate ? " stroke-dasharray=\"2.5 1.5\"" : "");
    g_autofree char *time = quantity_time_text(region->time_ns);
    g_autofree char *tip = g_strdup_printf("%s: %s, %.4g GFLOP/s at %.4g FLOP/byte", region->name,
                                           time, at[METRIC_GFLOPS], at[METRIC_INTENSITY]);
    svg_tooltip(plot->out, tip);
    g_string_append(plot->out, "</circle>\n");
    layout_add(plot->layout, disc, DISC_COST);
}

/* A diamond, as on the page. */
static Stroke draw_total(const Plot *plot)
{
    Stroke mark = disc_of(plot, &plot->roofline->total);
    mark.radius = TOTAL_RADIUS;
    g_string_append_printf(plot->out,
                           "<path class=\"total\" transform=\"translate(%.1f %.1f) scale(%d)\" "
                           "d=\"M0 -1L1 0L0 1L-1 0z\" stroke=\"white\" stroke-width=\"0.15\"/>\n",
                           mark.from.x, mark.from.y, TOTAL_RADIUS);
    layout_add(plot->layout, mark, DISC_COST);
    return mark;
}

static void name_disc(const Plot *plot, Stroke disc, const char *text)
{
    g_autofree char *name = name_shortened(text, NAME_CHARACTERS);
    Stroke candidates[NAME_RINGS * NAME_DIRECTIONS];
    Spot anchors[NAME_RINGS * NAME_DIRECTIONS];
    double half = svg_text_width(name, NAME_SIZE) / 2, radius = NAME_SIZE / 2.0 + 0.5;
    for (int i = 0; i < NAME_RINGS * NAME_DIRECTIONS; i++) {
        int ring = i / NAME_DIRECTIONS;
        double angle = 2 * G_PI * i / NAME_DIRECTIONS, reach = disc.radius + 1 + 20 * ring;
        anchors[i] = (Spot){disc.from.x + reach * cos(angle), disc.from.y + reach * sin(angle)};
        double x = anchors[i].x + (radius + half) * CLAMP(2 * cos(angle), -1, 1);
        double y = anchors[i].y + radius * sin(angle);
        candidates[i] = (Stroke){{x - half + 2, y}, {x + half - 2, y}, radius};
    }
    int chosen = layout_place(plot->layout, candidates, NAME_RINGS * NAME_DIRECTIONS);
    if (chosen < 0)
        return;
    if (chosen >= NAME_DIRECTIONS) {
        Stroke leader = {anchors[chosen % NAME_DIRECTIONS], anchors[chosen], 0.5};
        svg_line(plot->out, leader.from.x, leader.from.y, leader.to.x, leader.to.y,
                 "stroke=\"" SVG_FAINT_INK "\" stroke-width=\"0.7\"");
        layout_add(plot->layout, leader, DISC_COST);
    }
    const Stroke *place = &candidates[chosen];
    svg_label(plot->out, (place->from.x + place->to.x) / 2, place->from.y + NAME_SIZE * 0.35,
              NAME_SIZE, "text-anchor=\"middle\"", name);
}

static void draw_captions(const Plot *plot, const char *title)
{
    const Roofline *roofline = plot->roofline;
    const Roofs *roofs = roofline->roofs;
    double left = plot->axes.top_left.x;
    g_autoptr(GString) text = g_string_new("No roofs");
    if (roofs) {
        g_autofree char *row = roof_row_describe(roofs->row);
        g_string_printf(text, "Roofs of %s (%s), ", roofs->machine->name, row);
        if (roofline->total.point.threads > 1 && !roofs->whole_machine)
            g_string_append_printf(text, "for %u threads", roofline->total.point.threads);
        else
            g_string_append(text, roofs->whole_machine ? "whole machine" : "per thread");
    }
    svg_text(plot->out, left, 28, 17, "font-weight=\"bold\"", title);
    svg_text(plot->out, left, 48, 12, "fill=\"" SVG_FAINT_INK "\"", text->str);

    g_autofree char *by = svg_shorten(roofline->selection->grouping.title, NAME_CHARACTERS);
    g_string_printf(text, "Discs: %u of %zu regions by %s, area by time%s.", plot->shown->len,
                    roofline->regions.count, by,
                    roofline->total.is_estimate ? ", dashed if estimated" : "");
    if (plot->density->placed_ns > 0)
        g_string_append_printf(text, " Grey: single bursts by time (%.0f%% of it).",
                               100 * (double)plot->density->placed_ns / roofline->total.time_ns);
    svg_text(plot->out, left, HEIGHT - 28, 11.5, "fill=\"" SVG_FAINT_INK "\"", text->str);
    g_autofree char *width = counters_describe_width(roofline->counters);
    g_string_printf(text, "%s: %s.%s",
                    roofline->counters->flops_family ? roofline->counters->flops_family->title
                                                     : "No FLOPs",
                    width, g_hash_table_size(plot->before) ? " Arrows start at the baseline." : "");
    text->str[0] = g_ascii_toupper(text->str[0]);
    svg_text(plot->out, left, HEIGHT - 12, 11.5, "fill=\"" SVG_FAINT_INK "\"", text->str);
}

/* Labels come last, so that they avoid all else. */
static void draw_marks(const Plot *plot)
{
    const Roofline *roofline = plot->roofline;
    for (unsigned i = 0; i < plot->shown->len; i++)
        draw_disc(plot, plot->shown->pdata[i]);
    bool has_total = roofline->regions.count > 1 && can_place(&roofline->total);
    Stroke total = has_total ? draw_total(plot) : (Stroke){0};
    if (roofline->roofs)
        roof_lines_label(roofline->roofs, roofline->total.point.threads, &plot->axes, plot->layout,
                         plot->out);
    if (has_total)
        name_disc(plot, total, "Total");
    for (unsigned i = 0; i < plot->shown->len && i < NAMED_MAX; i++) {
        const Region *region = plot->shown->pdata[i];
        name_disc(plot, disc_of(plot, region), region->name);
    }
}

void roofline_plot(const Roofline *roofline, const Comparison *baseline, GString *out)
{
    g_autoptr(GHashTable) before =
        baseline ? g_hash_table_ref(baseline->before.by_name) : g_hash_table_new(NULL, NULL);
    g_autofree Density *density = density_new(roofline);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    Plot plot = {roofline, before, density, .shown = shown, .out = out};
    fit_axes(&plot);
    g_autoptr(Layout) layout = plot.layout = layout_new(plot.axes.top_left, plot.axes.bottom_right);
    g_autofree char *file = g_path_get_basename(roofline->trace->path);
    g_autofree char *name = svg_shorten(file, 2 * NAME_CHARACTERS);
    g_autofree char *title = g_strconcat("Roofline of ", name, NULL);
    uint32_t threads = roofline->total.point.threads;

    svg_begin(out, WIDTH, HEIGHT, title);
    g_string_append(
        out,
        "<defs><marker id=\"moved\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"8\" "
        "markerHeight=\"8\" orient=\"auto\"><path d=\"M0 0L8 4L0 8z\"/></marker></defs>\n");
    axes_draw(&plot.axes, "Arithmetic intensity (FLOP/byte)", "Performance (GFLOP/s)", out);
    uint64_t most_ns = density_most_ns(density);
    draw_density(&plot, most_ns);
    lay_density(&plot, most_ns / DARK_RANGE);
    if (roofline->roofs)
        roof_lines_draw(roofline->roofs, threads, &plot.axes, layout, out);
    draw_marks(&plot);
    draw_captions(&plot, title);
    svg_end(out);
}
