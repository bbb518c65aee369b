#include "report/roof_lines.h"

#include "base/print.h"
#include "report/svg.h"
#include "roofline/limits.h"

/* In decades: how far the view reaches beyond the ridges, and under and over the peak. */
#define BESIDE_RIDGE 0.35
#define UNDER_PEAK 0.7
#define OVER_PEAK 0.05

enum {
    LINES_MAX = LEVEL_COUNT + ROOF_PEAKS_MAX,
    LABEL_STEPS = 32,
    LABEL_ROWS = 4, /* above the line, below it, and further off on either side */
    LINE_COST = 12,
};

typedef struct {
    Stroke stroke;
    int32_t colour;
    bool is_dotted, is_flat, has_label_below;
    char label[100];
} Line;

static void set_peak(RoofLines *lines, int index, const Projection *projection, const char *name,
                     double rate, const char *remark)
{
    char number[PRINT_BYTES_MAX];
    *print_rounded(number, rate, 3) = '\0';
    lines->peaks[index].rate = rate;
    g_snprintf(lines->peaks[index].label, sizeof lines->peaks[index].label, "%s %.20s %s%s", name,
               number, projection_rate_unit(projection), remark);
}

static void set_flop_peaks(RoofLines *lines, const Projection *projection, const Roofs *roofs,
                           uint32_t threads)
{
    const Roof *roof = roofs_for_threads(roofs, threads);
    bool has_fma = roof->plain_peak_gflops != roof->peak_gflops;
    set_peak(lines, 0, projection, has_fma ? "FMA peak" : "FP peak", roof->peak_gflops, "");
    if (has_fma)
        set_peak(lines, 1, projection, "Without FMA", roof->plain_peak_gflops, "");
    if (roofs->widest_row && !lines->is_second) {
        g_autofree char *isa = svg_shorten(roofs->widest_row->isa, 8);
        g_autofree char *name = g_strconcat("With ", isa, NULL);
        set_peak(lines, 2, projection, name, roofs->widest_peak_gflops * threads, "");
    }
}

/* The trace's own clock rate counts, unless even its busy bursts are off the CPU. */
static void set_issue_peak(RoofLines *lines, const Projection *projection)
{
    const Model *model = projection->model;
    double ghz =
        model->busy_ghz >= limits_thresholds()->off_cpu_ghz ? model->busy_ghz : model->clock_ghz;
    g_autofree char *remark = g_strdup_printf(" (IPC %.3g%s)", model->issue_width,
                                              model->assumes_issue_width ? ", assumed" : "");
    if (ghz > 0)
        set_peak(lines, 0, projection, "Issue peak", ghz * model->issue_width, remark);
}

RoofLines roof_lines_new(const Projection *projection, const Roofs *roofs, uint32_t threads,
                         bool is_second)
{
    RoofLines lines = {.is_second = is_second};
    if (projection->kind == PLOT_INSTRUCTIONS)
        set_issue_peak(&lines, projection);
    else if (roofs)
        set_flop_peaks(&lines, projection, roofs, threads);
    for (Level level = LEVEL_L1; roofs && projection->levels && level < LEVEL_COUNT; level++) {
        if (projection->kind == PLOT_FLOPS)
            lines.bandwidths_gbs[level] = roofs_for_threads(roofs, threads)->bandwidth_gbs[level];
        else if (projection->levels >> level & 1)
            lines.bandwidths_gbs[level] = roofs->ceilings.level_gbs[level];
    }
    return lines;
}

void roof_lines_fit(const RoofLines *roofs, Box *box)
{
    /* Without a peak, the slopes are shown at the height of the data. */
    double peak = roofs->peaks[0].rate > 0 ? log10(roofs->peaks[0].rate) : box->y.high;
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        if (roofs->bandwidths_gbs[level] == 0)
            continue;
        double ridge = peak - log10(roofs->bandwidths_gbs[level]);
        box_include(box, (LogPoint){ridge - BESIDE_RIDGE, peak - UNDER_PEAK});
        range_include(&box->x, ridge + BESIDE_RIDGE);
    }
    for (int i = 0; i < ROOF_PEAKS_MAX; i++)
        range_include(&box->y, log10(roofs->peaks[i].rate) + OVER_PEAK);
}

/* The power of ten of the highest bandwidth; INFINITY if there is none. */
static double highest_lift(const RoofLines *roofs)
{
    double gbs = 0;
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
        gbs = MAX(gbs, roofs->bandwidths_gbs[level]);
    return gbs > 0 ? log10(gbs) : INFINITY;
}

static double peak_power(const RoofLines *roofs)
{
    return roofs->peaks[0].rate > 0 ? log10(roofs->peaks[0].rate) : INFINITY;
}

void roof_lines_shade(const RoofLines *roofs, const Axes *axes, GString *out)
{
    const Box *view = &axes->view;
    double lift = highest_lift(roofs), peak = MIN(peak_power(roofs), view->y.high);
    const double xs[] = {view->x.low, CLAMP(peak - lift, view->x.low, view->x.high), view->x.high};
    g_string_append_printf(out, "<path fill=\"#6b7a94\" opacity=\"0.07\" d=\"M%.1f %.1f",
                           axes->top_left.x, axes->top_left.y);
    for (size_t i = 0; i < G_N_ELEMENTS(xs); i++) {
        Spot spot = axes_spot(axes, (LogPoint){xs[i], MIN(xs[i] + lift, peak)});
        g_string_append_printf(out, "L%.1f %.1f", spot.x, spot.y);
    }
    g_string_append_printf(out, "V%.1fz\"/>\n", axes->top_left.y);
}

/* Those that are in view, cut to it. */
static int list_lines(const RoofLines *roofs, const Axes *axes, Line *lines)
{
    const Box *view = &axes->view;
    const char *set = roofs->is_second ? "B: " : "";
    int count = 0;
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        double lift = log10(roofs->bandwidths_gbs[level]);
        double from = MAX(view->x.low, view->y.low - lift);
        double to = MIN(view->x.high, MIN(view->y.high, peak_power(roofs)) - lift);
        if (!(from < to))
            continue;
        Line *line = &lines[count++];
        *line = (Line){{axes_spot(axes, (LogPoint){from, from + lift}),
                        axes_spot(axes, (LogPoint){to, to + lift}), axes->line},
                       level_colour(level)};
        char number[PRINT_BYTES_MAX];
        *print_rounded(number, roofs->bandwidths_gbs[level], 3) = '\0';
        g_snprintf(line->label, sizeof line->label, "%s%s %.20s GB/s", set, level_name(level),
                   number);
    }
    for (int i = 0; i < ROOF_PEAKS_MAX; i++) {
        double y = log10(roofs->peaks[i].rate), from = MAX(view->x.low, y - highest_lift(roofs));
        if (!box_contains(view, from, y))
            continue;
        Line *line = &lines[count++];
        *line = (Line){{axes_spot(axes, (LogPoint){from, y}),
                        axes_spot(axes, (LogPoint){view->x.high, y}), axes->line},
                       metric_get(METRIC_ROOF)->codes[ROOF_PEAK].colour,
                       i > 0,
                       true,
                       roofs->peaks[i].rate < roofs->peaks[0].rate};
        g_snprintf(line->label, sizeof line->label, "%s%s", set, roofs->peaks[i].label);
    }
    return count;
}

/* Slopes are parallel, so two that end together are one line. */
static bool covers_later(const Line *lines, int count)
{
    for (int i = 1; i < count && !lines[i].is_flat; i++)
        if (hypot(lines[i].stroke.to.x - lines->stroke.to.x,
                  lines[i].stroke.to.y - lines->stroke.to.y) < 3 * lines->stroke.radius)
            return true;
    return false;
}

void roof_lines_draw(const RoofLines *roofs, const Axes *axes, Layout *layout, GString *out)
{
    Line lines[LINES_MAX];
    int count = list_lines(roofs, axes, lines);
    for (int i = count; i-- > 0;) {
        const Stroke *stroke = &lines[i].stroke;
        double width = axes->line * (lines[i].is_dotted || roofs->is_second ? 1.5 : 2);
        /* Gaps let a level of nearly the same bandwidth show through. */
        double dash = lines[i].is_dotted                   ? 1.5
                      : roofs->is_second                   ? 4
                      : covers_later(lines + i, count - i) ? 8
                                                           : 0;
        g_autoptr(GString) pen = g_string_new(NULL);
        g_string_printf(pen, "class=\"roof\" stroke=\"#%06x\" stroke-width=\"%.2f\"",
                        lines[i].colour, width);
        if (dash > 0)
            g_string_append_printf(pen, " stroke-dasharray=\"%.1f\"", dash * width);
        svg_line(out, stroke->from.x, stroke->from.y, stroke->to.x, stroke->to.y, pen->str);
        layout_add(layout, *stroke, LINE_COST);
    }
}

/* Darker than the line, to be legible as text. */
static int32_t ink_of(int32_t colour)
{
    return colour - (colour >> 2 & 0x3f3f3f);
}

/* A label that has no room at all is left out. */
static void label_line(const Line *line, double size, Layout *layout, GString *out)
{
    Spot from = line->stroke.from, to = line->stroke.to;
    double length = hypot(to.x - from.x, to.y - from.y),
           angle = atan2(to.y - from.y, to.x - from.x);
    double dx = cos(angle), dy = sin(angle);
    double radius = 0.48 * size, half = svg_text_width(line->label, size) / 2 - radius / 2;
    Stroke candidates[LABEL_ROWS * LABEL_STEPS];
    for (int i = 0; i < LABEL_ROWS * LABEL_STEPS; i++) {
        int row = i / LABEL_STEPS;
        double along =
            half + size + (length - 2 * (half + size)) * (i % LABEL_STEPS) / (LABEL_STEPS - 1);
        along = line->is_flat ? length - along : along;
        double off = (row % 2 != line->has_label_below ? -1 : 1) *
                     (radius + line->stroke.radius + 1 + (row >= 2) * size);
        Spot middle = {from.x + along * dx + off * dy, from.y + along * dy - off * dx};
        candidates[i] = (Stroke){{middle.x - half * dx, middle.y - half * dy},
                                 {middle.x + half * dx, middle.y + half * dy},
                                 radius};
    }
    /* A label further off could be taken for that of another line. */
    int chosen = layout_place(layout, candidates, 2 * LABEL_STEPS, INFINITY);
    if (chosen < 0)
        chosen = layout_place(layout, candidates, LABEL_ROWS * LABEL_STEPS, INFINITY);
    if (chosen < 0)
        return;
    const Stroke *place = &candidates[chosen];
    g_autofree char *style =
        g_strdup_printf("class=\"roof-label\" text-anchor=\"middle\" fill=\"#%06x\" "
                        "transform=\"translate(%.1f %.1f) rotate(%.1f)\"",
                        ink_of(line->colour), (place->from.x + place->to.x) / 2,
                        (place->from.y + place->to.y) / 2, angle * 180 / G_PI);
    svg_label(out, 0, size * 0.35, size, style, line->label);
}

void roof_lines_label(const RoofLines *roofs, const Axes *axes, Layout *layout, GString *out)
{
    Line lines[LINES_MAX];
    int count = list_lines(roofs, axes, lines);
    for (int i = 0; i < count; i++)
        label_line(&lines[i], 0.94 * axes->font, layout, out);
}
