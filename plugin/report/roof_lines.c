#include "report/roof_lines.h"

#include "base/print.h"
#include "report/svg.h"
#include "roofline/metrics.h"

#include <math.h>

#define HEADROOM 1.3 /* for the label of the highest peak */

enum {
    LINES_MAX = LEVEL_COUNT + 3,
    LABEL_SIZE = 12,
    LABEL_STEPS = 40,
    LABEL_ROWS = 4, /* above the line, below it, and further off on either side */
    LINE_COST = 4,
    COVERED_PIXELS = 3,
    /* How far the axes reach from the ridges, as factors. */
    SLOPE_SHOWN = 8,
    FLAT_SHOWN = 6,
};

typedef struct {
    Stroke stroke;
    int32_t colour;
    bool is_dashed, is_flat;
    char label[PRINT_BYTES_MAX];
} Line;

void roof_lines_fit(const Roofs *roofs, uint32_t threads, Axes *axes)
{
    const Roof *roof = roofs_for_threads(roofs, threads);
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        range_include(&axes->x, roof->peak_gflops / roof->bandwidth_gbs[level] / SLOPE_SHOWN);
        range_include(&axes->x, roof->peak_gflops / roof->bandwidth_gbs[level] * FLAT_SHOWN);
    }
    range_include(&axes->y, roof->peak_gflops * HEADROOM);
    range_include(&axes->y, roof->peak_gflops / SLOPE_SHOWN / SLOPE_SHOWN);
    range_include(&axes->y, roofs->widest_peak_gflops * threads * HEADROOM);
}

static Line line_new(Spot from, Spot to, RoofCode code, const char *name, double rate,
                     const char *unit)
{
    Line line = {
        {from, to, 1}, metric_get(METRIC_ROOF)->codes[code].colour, false, code == ROOF_PEAK};
    char number[PRINT_BYTES_MAX];
    *print_rounded(number, rate, 3) = '\0';
    g_snprintf(line.label, sizeof line.label, "%.60s %.60s %s", name, number, unit);
    return line;
}

static Line flat_line(const Axes *axes, double fastest_gbs, const char *name, double gflops,
                      bool is_dashed)
{
    Line line = line_new(axes_spot(axes, gflops / fastest_gbs, gflops),
                         axes_spot(axes, INFINITY, gflops), ROOF_PEAK, name, gflops, "GFLOP/s");
    line.is_dashed = is_dashed;
    return line;
}

static int list_lines(const Roofs *roofs, uint32_t threads, const Axes *axes, Line *lines)
{
    const Roof *roof = roofs_for_threads(roofs, threads);
    double fastest_gbs = 0;
    int count = 0;
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        double gbs = roof->bandwidth_gbs[level];
        if (gbs == 0)
            continue;
        double first = MAX(pow(10, axes->x.low), pow(10, axes->y.low) / gbs);
        lines[count++] = line_new(axes_spot(axes, first, first * gbs),
                                  axes_spot(axes, roof->peak_gflops / gbs, roof->peak_gflops),
                                  ROOF_L1 + level, level_name(level), gbs, "GB/s");
        fastest_gbs = MAX(fastest_gbs, gbs);
    }
    bool has_both = roof->plain_peak_gflops > 0 && roof->plain_peak_gflops != roof->peak_gflops;
    bool has_fma = roof->plain_peak_gflops != roof->peak_gflops;
    lines[count++] =
        flat_line(axes, fastest_gbs, has_fma ? "FMA peak" : "FP peak", roof->peak_gflops, false);
    if (roofs->widest_row) {
        g_autofree char *name = g_strconcat("With ", roofs->widest_row->isa, NULL);
        lines[count++] =
            flat_line(axes, fastest_gbs, name, roofs->widest_peak_gflops * threads, true);
    }
    if (has_both)
        lines[count++] = flat_line(axes, fastest_gbs, "Without FMA", roof->plain_peak_gflops, true);
    return count;
}

/* Slopes are parallel, and all end at the peak. */
static bool covers_later(const Line *lines, int count)
{
    for (int i = 1; i < count && !lines[i].is_flat; i++)
        if (fabs(lines[i].stroke.to.x - lines->stroke.to.x) < COVERED_PIXELS)
            return true;
    return false;
}

void roof_lines_draw(const Roofs *roofs, uint32_t threads, const Axes *axes, Layout *layout,
                     GString *out)
{
    Line lines[LINES_MAX];
    int count = list_lines(roofs, threads, axes, lines);
    for (int i = count; i-- > 0;) {
        const Stroke *stroke = &lines[i].stroke;
        /* Gaps let a level of nearly the same bandwidth show through. */
        const char *pen = lines[i].is_dashed ? "stroke-width=\"1.2\" stroke-dasharray=\"6 4\""
                          : covers_later(lines + i, count - i)
                              ? "stroke-width=\"2.2\" stroke-dasharray=\"16\""
                              : "stroke-width=\"2.2\" stroke-linecap=\"round\"";
        g_autofree char *style = g_strdup_printf("stroke=\"#%06x\" %s", lines[i].colour, pen);
        svg_line(out, stroke->from.x, stroke->from.y, stroke->to.x, stroke->to.y, style);
        layout_add(layout, *stroke, LINE_COST);
    }
}

/* Darker than the line, to be legible as text. */
static int32_t ink_of(int32_t colour)
{
    return colour - (colour >> 2 & 0x3f3f3f);
}

static void label_line(const Line *line, Layout *layout, GString *out)
{
    Spot from = line->stroke.from, to = line->stroke.to;
    double length = hypot(to.x - from.x, to.y - from.y),
           angle = atan2(to.y - from.y, to.x - from.x);
    double dx = cos(angle), dy = sin(angle);
    double half = svg_text_width(line->label, LABEL_SIZE) / 2, radius = LABEL_SIZE / 2.0;
    Stroke candidates[LABEL_ROWS * LABEL_STEPS];
    for (int i = 0; i < LABEL_ROWS * LABEL_STEPS; i++) {
        int row = i / LABEL_STEPS;
        double along = half + 8 + (length - 2 * half - 16) * (i % LABEL_STEPS) / (LABEL_STEPS - 1);
        along = line->is_flat ? length - along : along;
        double off = (row % 2 ? -1 : 1) * (radius + 3 + (row >= 2) * (LABEL_SIZE + 1));
        Spot middle = {from.x + along * dx + off * dy, from.y + along * dy - off * dx};
        candidates[i] = (Stroke){{middle.x - half * dx, middle.y - half * dy},
                                 {middle.x + half * dx, middle.y + half * dy},
                                 radius};
    }
    /* A label further off could be taken for that of another line. */
    int chosen = layout_place(layout, candidates, 2 * LABEL_STEPS);
    if (chosen < 0)
        chosen = layout_place(layout, candidates, LABEL_ROWS * LABEL_STEPS);
    const Stroke *place = &candidates[MAX(chosen, 0)];
    g_autofree char *style = g_strdup_printf(
        "text-anchor=\"middle\" fill=\"#%06x\" transform=\"translate(%.1f %.1f) rotate(%.1f)\"",
        ink_of(line->colour), (place->from.x + place->to.x) / 2, (place->from.y + place->to.y) / 2,
        angle * 180 / G_PI);
    svg_label(out, 0, LABEL_SIZE * 0.35, LABEL_SIZE, style, line->label);
}

void roof_lines_label(const Roofs *roofs, uint32_t threads, const Axes *axes, Layout *layout,
                      GString *out)
{
    Line lines[LINES_MAX];
    int count = list_lines(roofs, threads, axes, lines);
    for (int i = 0; i < count; i++)
        label_line(&lines[i], layout, out);
}
