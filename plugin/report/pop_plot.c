#include "report/pop_plot.h"

#include "base/quantity.h"
#include "report/html.h"
#include "report/pop_report.h"
#include "report/pop_summary.h"
#include "report/svg.h"

#include <math.h>

enum {
    MARGIN = 16,
    FONT = 13,
    ROW_HEIGHT = 24,
    CELL_WIDTH = 76,
    INDENT = 14,
    PLOT_GAP = 76, /* holds the labels of the vertical axis */
    PLOT_WIDTH = 300,
    PLOT_HEIGHT = 260,
    PLOT_FOOT = 44,
    TICKS_MAX = 7,
    TICK_GAP_MIN = 34,
    PERIOD_WIDTH = 28,
    KEY_WIDTH = 130,
    SWATCH = 14,
    HTML_REGIONS = 20,
};

#define MIDDLE "text-anchor=\"middle\""
#define MEASURED_COLOUR "#0072b2"

/* Blue to orange, and darker as it gets worse, so that it reads without colour vision too. */
static const char *const grade_colours[GRADE_COUNT] = {"#f4f4f4", "#d3e8f5", "#fbd27f", "#ec8a55"};

/* Both axes are in doublings, so that ideal scaling is a straight line. */
typedef struct {
    double left, top;
    double x_low, x_high, y_low, y_high;
} Frame;

static double titles_width(const Pop *pop)
{
    double width = svg_text_width(pop_label_title(pop), FONT);
    for (size_t i = 0; i < pop->shown_count; i++)
        width = MAX(width, INDENT * pop_depth(pop, pop->shown[i]) +
                               svg_text_width(pop_metric(pop->shown[i])->title, FONT));
    return ceil(width) + MARGIN;
}

static void draw_box(double left, double top, double width, double height, Grade grade,
                     GString *out)
{
    g_string_append_printf(
        out, "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" fill=\"%s\"/>", left + 1,
        top + 1, width - 2, height - 2, grade_colours[grade]);
}

static void draw_cell(const PopColumn *column, PopMetricId id, double left, double top,
                      GString *out)
{
    g_autofree char *text = pop_value_text(column, id);
    draw_box(left, top, CELL_WIDTH, ROW_HEIGHT, pop_value_grade(column, id), out);
    svg_text(out, left + CELL_WIDTH / 2.0, top + ROW_HEIGHT - 7, FONT, MIDDLE, text);
}

static void draw_table(const Pop *pop, double cells_left, GString *out)
{
    double baseline = MARGIN + ROW_HEIGHT - 7;
    svg_text(out, MARGIN, baseline, FONT, "font-weight=\"bold\"", pop_label_title(pop));
    for (size_t i = 0; i < pop->count; i++)
        svg_text(out, cells_left + ((double)i + 0.5) * CELL_WIDTH, baseline, FONT,
                 MIDDLE " font-weight=\"bold\"", pop->columns[i].label);
    for (size_t row = 0; row < pop->shown_count; row++) {
        PopMetricId id = pop->shown[row];
        double down = (double)(row + 1) * ROW_HEIGHT;
        svg_text(out, MARGIN + INDENT * pop_depth(pop, id), baseline + down, FONT, "",
                 pop_metric(id)->title);
        for (size_t i = 0; i < pop->count; i++)
            draw_cell(&pop->columns[i], id, cells_left + (double)i * CELL_WIDTH, MARGIN + down,
                      out);
    }
}

/* Doublings of the threads since the reference run: also the ideal speed-up. */
static double growth(const Pop *pop, size_t column)
{
    return log2((double)pop->columns[column].run->loads.useful.count /
                pop->choices.reference->loads.useful.count);
}

static double frame_x(const Frame *frame, double x)
{
    return frame->left + PLOT_WIDTH * (x - frame->x_low) / (frame->x_high - frame->x_low);
}

static double frame_y(const Frame *frame, double y)
{
    return frame->top + PLOT_HEIGHT * (frame->y_high - y) / (frame->y_high - frame->y_low);
}

static Frame frame_runs(const Pop *pop, double left)
{
    double first = growth(pop, 0), last = growth(pop, pop->count - 1), pad = (last - first) / 20;
    Frame frame = {left, MARGIN + ROW_HEIGHT, first - pad, last + pad, first, last};
    for (size_t i = 0; i < pop->count; i++) {
        frame.y_low = MIN(frame.y_low, log2(pop->columns[i].at[POP_SPEEDUP]));
        frame.y_high = MAX(frame.y_high, log2(pop->columns[i].at[POP_SPEEDUP]));
    }
    pad = (frame.y_high - frame.y_low) / 20;
    frame.y_low -= pad;
    frame.y_high += pad;
    return frame;
}

static void draw_axes(const Pop *pop, const Frame *frame, GString *out)
{
    double bottom = frame->top + PLOT_HEIGHT, right = frame->left + PLOT_WIDTH;
    int step = (int)ceil((frame->y_high - frame->y_low) / TICKS_MAX);
    for (int y = (int)ceil(frame->y_low / step) * step; y <= frame->y_high; y += step) {
        g_autofree char *label = g_strdup_printf("%g", exp2(y));
        svg_line(out, frame->left, frame_y(frame, y), right, frame_y(frame, y),
                 "stroke=\"" SVG_GRID "\"");
        svg_text(out, frame->left - 6, frame_y(frame, y) + 4, FONT, "text-anchor=\"end\"", label);
    }
    double last_x = -INFINITY;
    for (size_t i = 0; i < pop->count; i++) {
        double x = frame_x(frame, growth(pop, i));
        g_autofree char *label = g_strdup_printf("%u", pop->columns[i].run->loads.useful.count);
        if (x - last_x < TICK_GAP_MIN)
            continue;
        svg_line(out, x, frame->top, x, bottom, "stroke=\"" SVG_GRID "\"");
        svg_text(out, x, bottom + 18, FONT, MIDDLE, label);
        last_x = x;
    }
    svg_line(out, frame->left, bottom, right, bottom, "stroke=\"" SVG_INK "\"");
    svg_line(out, frame->left, frame->top, frame->left, bottom, "stroke=\"" SVG_INK "\"");
    svg_text(out, (frame->left + right) / 2, bottom + PLOT_FOOT - 6, FONT, MIDDLE, "Threads");
    svg_text(out, frame->left, frame->top - 7, FONT, "font-weight=\"bold\"",
             pop->choices.scaling == SCALING_WEAK ? "Scaled speed-up" : "Speed-up");
}

static void draw_scaling(const Pop *pop, double left, GString *out)
{
    static const char ideal[] = "stroke=\"" SVG_FAINT_INK "\" stroke-dasharray=\"5 4\"";
    static const char measured[] = "stroke=\"" MEASURED_COLOUR "\" stroke-width=\"2\"";
    Frame frame = frame_runs(pop, left);
    draw_axes(pop, &frame, out);
    double first = growth(pop, 0), last = growth(pop, pop->count - 1);
    svg_line(out, frame_x(&frame, first), frame_y(&frame, first), frame_x(&frame, last),
             frame_y(&frame, last), ideal);
    svg_line(out, left + PLOT_WIDTH - 62, frame.top - 11, left + PLOT_WIDTH - 36, frame.top - 11,
             ideal);
    svg_text(out, left + PLOT_WIDTH - 30, frame.top - 7, FONT, "", "ideal");
    double last_x = 0, last_y = 0;
    for (size_t i = 0; i < pop->count; i++) {
        double x = frame_x(&frame, growth(pop, i));
        double y = frame_y(&frame, log2(pop->columns[i].at[POP_SPEEDUP]));
        if (i > 0)
            svg_line(out, last_x, last_y, x, y, measured);
        g_string_append_printf(
            out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\" fill=\"" MEASURED_COLOUR "\">", x, y);
        svg_tooltip(out, pop->columns[i].run->path);
        g_string_append(out, "</circle>\n");
        last_x = x;
        last_y = y;
    }
}

/* Three rows high. */
static void draw_periods(const Pop *pop, double top, GString *out)
{
    const PopColumn *column = &pop->columns[pop->count - 1];
    const PopRun *run = column->run;
    g_autofree char *title = g_strconcat("Parallel efficiency over time (%)",
                                         pop->count > 1 ? " at " : NULL, column->label, NULL);
    svg_text(out, MARGIN, top + ROW_HEIGHT - 7, FONT, "font-weight=\"bold\"", title);
    for (uint32_t i = 0; i < run->period_count; i++) {
        double value = pop_period_efficiency(run, i), left = MARGIN + i * PERIOD_WIDTH;
        g_autofree char *text = isnan(value) ? g_strdup("-") : g_strdup_printf("%.0f", 100 * value);
        draw_box(left, top + ROW_HEIGHT, PERIOD_WIDTH, ROW_HEIGHT, pop_grade(value), out);
        svg_text(out, left + PERIOD_WIDTH / 2.0, top + 2 * ROW_HEIGHT - 7, FONT - 1, MIDDLE, text);
    }
    g_autofree char *begin = quantity_time_text((double)run->range.judged.begin_ns);
    g_autofree char *end = quantity_time_text((double)run->range.judged.end_ns);
    svg_text(out, MARGIN, top + 3 * ROW_HEIGHT - 9, FONT, "", begin);
    svg_text(out, MARGIN + run->period_count * PERIOD_WIDTH, top + 3 * ROW_HEIGHT - 9, FONT,
             "text-anchor=\"end\"", end);
}

static void draw_key(double top, GString *out)
{
    g_autofree char *good = g_strdup_printf("%.0f%% or more", 100 * POP_GOOD_MIN);
    g_autofree char *fair =
        g_strdup_printf("%.0f%% to %.0f%%", 100 * POP_FAIR_MIN, 100 * POP_GOOD_MIN);
    g_autofree char *poor = g_strdup_printf("under %.0f%%", 100 * POP_FAIR_MIN);
    const char *texts[GRADE_COUNT] = {NULL, good, fair, poor};
    for (Grade grade = GRADE_GOOD; grade < GRADE_COUNT; grade++) {
        double left = MARGIN + (grade - GRADE_GOOD) * KEY_WIDTH;
        draw_box(left, top + ROW_HEIGHT - SWATCH - 5, SWATCH, SWATCH, grade, out);
        svg_text(out, left + SWATCH + 5, top + ROW_HEIGHT - 7, FONT, "", texts[grade]);
    }
}

void pop_plot(const Pop *pop, GString *out)
{
    const PopRun *largest = pop->columns[pop->count - 1].run;
    bool has_scaling = growth(pop, pop->count - 1) > growth(pop, 0);
    bool has_periods = pop_shows_periods(largest);
    double cells_left = MARGIN + titles_width(pop);
    double table_right = cells_left + (double)pop->count * CELL_WIDTH;
    double width = MAX(table_right + has_scaling * (PLOT_GAP + PLOT_WIDTH),
                       MARGIN + MAX(3 * KEY_WIDTH, has_periods * POP_PERIODS_MAX * PERIOD_WIDTH));
    double table_bottom =
        MARGIN + ROW_HEIGHT +
        MAX((double)pop->shown_count * ROW_HEIGHT, has_scaling * (PLOT_HEIGHT + PLOT_FOOT));
    double key_top = table_bottom + MARGIN / 2.0 + has_periods * 3 * ROW_HEIGHT;
    svg_begin(out, width + MARGIN, key_top + ROW_HEIGHT + MARGIN, "POP efficiency metrics");
    draw_table(pop, cells_left, out);
    if (has_scaling)
        draw_scaling(pop, table_right + PLOT_GAP, out);
    if (has_periods)
        draw_periods(pop, table_bottom + MARGIN / 2.0, out);
    draw_key(key_top, out);
    svg_end(out);
}

void pop_write_html(const Pop *pop, GString *out)
{
    const PopColumn *largest = &pop->columns[pop->count - 1];
    g_autoptr(Facts) summary = pop_summary(pop);
    g_autoptr(Facts) remarks = pop_remarks(pop);
    facts_write_html(summary, out);
    pop_plot(pop, out);
    if (pop_shows_regions(largest->run)) {
        g_autoptr(Table) regions =
            pop_regions_table(largest->run, pop_count_notable_regions(largest->run, HTML_REGIONS));
        g_autofree char *title = g_strconcat("Efficiency of the largest regions",
                                             pop->count > 1 ? " at " : NULL, largest->label, NULL);
        html_heading(out, title);
        table_write_html(regions, HTML_REGIONS, out);
    }
    facts_write_html(remarks, out);
}
