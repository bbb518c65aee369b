#include "report/roofline_plot.h"

#include "base/print.h"

#define FONT 12.5
#define LEGEND_FONT 11.5
#define TITLE_EMS 1.3
#define SUBTITLE_EMS 0.9
#define BURSTS_COST 0.5 /* for each row of squares with bursts that a label covers */
/* A picture larger than this is the same picture, not a finer one. */
#define USUAL_WIDTH 900
#define USUAL_HEIGHT 620
/* Cells whose colours differ only outside these bits are drawn as one path. */
#define COLOUR_BITS 0xf0f0f0U

enum {
    DENSITY_SHADES = 6
};

/* A threaded library call has the roofs of all its threads. */
static uint32_t threads_to_draw(const Plot *plot)
{
    for (unsigned i = 0; i < plot->marks->len; i++)
        if (g_array_index(plot->marks, Mark, i).is_selected)
            return g_array_index(plot->marks, Mark, i).region->point.threads;
    return plot->regions.roofline->total.point.threads;
}

Plot *plot_new(const MarkedRegions *regions, const PlotStyle *style)
{
    Plot *plot = g_new(Plot, 1);
    *plot = (Plot){*regions, *style, marks_choose(regions), .legend = plot_legend_new()};
    uint32_t threads = threads_to_draw(plot);
    plot->roofs[0] = roof_lines_new(&regions->projection, regions->roofline->roofs, threads, false);
    if (style->second_roofs)
        plot->roofs[1] = roof_lines_new(&regions->projection, style->second_roofs, threads, true);
    return plot;
}

void plot_free(Plot *plot)
{
    g_array_unref(plot->marks);
    plot_legend_free(plot->legend);
    g_clear_pointer(&plot->layout, layout_free);
    intmap_clear(&plot->covered);
    g_free(plot);
}

Box plot_fitted_view(const Plot *plot, Box bursts)
{
    marks_fit(&plot->regions, plot->marks, &bursts);
    for (size_t i = 0; i < G_N_ELEMENTS(plot->roofs); i++)
        roof_lines_fit(&plot->roofs[i], &bursts);
    return box_settled(bursts);
}

static void describe_roofs(const Plot *plot, const Roofs *roofs, GString *text)
{
    uint32_t threads = MIN(threads_to_draw(plot), roofs->count);
    g_autofree char *row = roof_row_describe(roofs->row);
    g_string_append_printf(text, "%s, ", roofs->machine->name);
    if (threads > 1 && !roofs->whole_machine)
        g_string_append_printf(text, "for %u threads", threads);
    else
        g_string_append(text, roofs->whole_machine ? "whole machine" : "per thread");
    if (plot->regions.projection.kind == PLOT_FLOPS)
        g_string_append_printf(text, " (%s).", row);
    else
        g_string_append_printf(text, " (each level's best on %u thread%s).", roofs->row->threads,
                               roofs->row->threads == 1 ? "" : "s");
}

static char *subtitle_of(const Plot *plot)
{
    const Roofline *roofline = plot->regions.roofline;
    const Projection *projection = &plot->regions.projection;
    GString *text = g_string_new(roofline->roofs ? "Roofs of " : "No roofs. Rates are per thread.");
    if (roofline->roofs)
        describe_roofs(plot, roofline->roofs, text);
    if (plot->style.second_roofs)
        describe_roofs(plot, plot->style.second_roofs, g_string_append(text, " B: "));
    if (!projection->levels)
        g_string_append(text, " No loads, stores or cache misses are counted.");
    else if (projection->levels & 1U << LEVEL_L1 && roofline->counters->width_rule == WIDTH_SCALAR)
        g_string_append(text, " Operands are taken to be scalar.");
    return g_string_free(text, FALSE);
}

/* Returns where it ends. */
static double draw_heading(const Plot *plot, double left, double width, GString *out)
{
    double font = plot->axes.font, size = TITLE_EMS * font;
    g_autofree char *subtitle = subtitle_of(plot);
    size = MAX(svg_fitting_size(plot->style.title, size, width / SVG_BOLD), 0.75 * size);
    g_string_append(out, "<g class=\"heading\">\n");
    double y = svg_paragraph(out, left, 0.6 * font, width / SVG_BOLD, size,
                             "class=\"title\" font-weight=\"bold\"", plot->style.title);
    y = svg_paragraph(out, left, y, width, SUBTITLE_EMS * font, "fill=\"" SVG_FAINT_INK "\"",
                      subtitle);
    g_string_append(out, "</g>\n");
    return y;
}

void plot_begin(Plot *plot, Box view, GString *out)
{
    const PlotStyle *style = &plot->style;
    Axes *axes = &plot->axes;
    double scale = MAX(1, MIN(style->width / USUAL_WIDTH, style->height / USUAL_HEIGHT));
    *axes = (Axes){.view = view,
                   FONT * scale * style->font_scale,
                   scale * style->line_scale,
                   scale * style->point_scale,
                   style->has_binary_ticks};
    double margin = axes->font, width = MAX(style->width - 2 * margin, margin);
    svg_begin(out, style->width, style->height, style->title);
    double top = draw_heading(plot, margin, width, out) + margin / 2, bottom = style->height;

    marks_explain(&plot->regions, plot->marks, plot->legend);
    double font = LEGEND_FONT * scale * style->legend_scale;
    if (style->legend_place == LEGEND_ABOVE) {
        top += plot_legend_draw(plot->legend, margin, top, width, font, out) + margin / 2;
    } else if (style->legend_place == LEGEND_BELOW) {
        bottom -= plot_legend_draw(plot->legend, 0, 0, width, font, NULL) + margin / 3;
        plot_legend_draw(plot->legend, margin, bottom, width, font, out);
    }
    Spot from = axes->top_left = (Spot){round(5.2 * axes->font), round(top)};
    Spot to = axes->bottom_right = (Spot){MAX(round(style->width - 1.6 * margin), from.x + 1),
                                          MAX(round(bottom - 3.5 * axes->font), from.y + 1)};
    plot->layout = layout_new(from, to);

    g_autofree char *x_title = projection_x_title(&plot->regions.projection);
    axes_draw(axes, x_title, projection_y_title(&plot->regions.projection), out);
    g_string_append(out, "<clipPath id=\"frame\">");
    svg_rect(out, from.x, from.y, to.x - from.x, to.y - from.y, "");
    g_string_append(out, "</clipPath>\n<g clip-path=\"url(#frame)\"><g class=\"data\">\n");
    roof_lines_shade(&plot->roofs[0], axes, out);
}

static int64_t square_key(int column, int row)
{
    return pair_key((uint32_t)row, (uint32_t)column);
}

void plot_cover(Plot *plot, Spot spot)
{
    if (axes_hold(&plot->axes, spot))
        intmap_set(&plot->covered,
                   square_key((int)(spot.x / plot->axes.font), (int)(spot.y / plot->axes.font)), 1);
}

/* Each row's runs of covered squares. */
static void lay_bursts(const Plot *plot)
{
    double side = plot->axes.font;
    for (int row = 0; row * side < plot->style.height; row++)
        for (int first = 0, end = 0; first * side < plot->style.width; first = ++end) {
            while (intmap_get(&plot->covered, square_key(end, row)) != INTMAP_ABSENT)
                end++;
            double y = (row + 0.5) * side;
            if (end > first)
                layout_add(plot->layout,
                           (Stroke){{(first + 0.5) * side, y}, {(end - 0.5) * side, y}, side / 3},
                           BURSTS_COST);
        }
}

/* From 0, the darkest. Each shade has a sixth of the time of the one before, or less. */
static int shade_of(const DensityCell *cell)
{
    return (int)MIN(-log2f((float)cell->share) / 2.585F, DENSITY_SHADES - 1);
}

static int64_t path_key(const DensityCell *cell)
{
    return pair_key((uint32_t)shade_of(cell), cell->colour & COLOUR_BITS);
}

void plot_draw_density(Plot *plot, const GArray *cells, Box first, GString *out)
{
    Spot origin = axes_spot(&plot->axes, (LogPoint){first.x.low, first.y.high});
    Spot corner = axes_spot(&plot->axes, (LogPoint){first.x.high, first.y.low});
    Spot size = {corner.x - origin.x, corner.y - origin.y};
    g_auto(IntMap) numbers = {0};
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (unsigned i = 0; i < cells->len; i++) {
        const DensityCell *cell = &g_array_index(cells, DensityCell, i);
        uint32_t number = intmap_number(&numbers, path_key(cell));
        if (number == paths->len) {
            g_ptr_array_add(paths, g_string_new(NULL));
            g_string_printf(paths->pdata[number], "<path fill=\"#%06x\" fill-opacity=\"%.2f\" d=\"",
                            cell->colour, 0.95 * pow(0.73, shade_of(cell)));
        }
        GString *path = paths->pdata[number];
        text_print(g_string_append_c(path, 'M'), print_i64, cell->column);
        text_print(g_string_append_c(path, ' '), print_i64, cell->row);
        g_string_append(path, "h1v1h-1z");
        if (shade_of(cell) < DENSITY_SHADES / 2)
            plot_cover(plot, (Spot){origin.x + (cell->column + 0.5) * size.x,
                                    origin.y + (cell->row + 0.5) * size.y});
    }
    g_string_append_printf(out,
                           "<g class=\"density\" shape-rendering=\"crispEdges\" "
                           "transform=\"translate(%.2f %.2f) scale(%.5f %.5f)\">\n",
                           origin.x, origin.y, size.x, size.y);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GString) path = paths->pdata[i];
        g_string_append(g_string_append(out, path->str), "\"/>\n");
    }
    g_string_append(out, "</g>\n");
}

/* Labels come last, so that they avoid all else. */
void plot_end(Plot *plot, GString *out)
{
    const Axes *axes = &plot->axes;
    lay_bursts(plot);
    for (size_t i = 0; i < G_N_ELEMENTS(plot->roofs); i++)
        roof_lines_draw(&plot->roofs[i], axes, plot->layout, out);
    marks_draw(&plot->regions, plot->marks, axes, plot->layout, out);
    for (size_t i = 0; i < G_N_ELEMENTS(plot->roofs); i++)
        roof_lines_label(&plot->roofs[i], axes, plot->layout, out);
    marks_label(plot->marks, axes, plot->layout, out);
    g_string_append(out, "</g></g>\n");
    svg_end(out);
}
