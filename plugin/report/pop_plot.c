#include "report/pop_plot.h"

#include "report/pop_report.h"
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

static void draw_cell(const PopColumn *column, PopMetricId id, double left, double top,
                      GString *out)
{
    g_autofree char *text = pop_value_text(column, id);
    g_string_append_printf(
        out, "<rect x=\"%.0f\" y=\"%.0f\" width=\"%d\" height=\"%d\" fill=\"%s\"/>", left + 1,
        top + 1, CELL_WIDTH - 2, ROW_HEIGHT - 2, grade_colours[pop_grade(column, id)]);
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
    return log2((double)pop->columns[column].run->thread_count /
                pop->choices.reference->thread_count);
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
        g_autofree char *label = g_strdup_printf("%u", pop->columns[i].run->thread_count);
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
             pop->choices.is_weak ? "Scaled speed-up" : "Speed-up");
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

void pop_plot(const Pop *pop, GString *out)
{
    bool has_scaling = growth(pop, pop->count - 1) > growth(pop, 0);
    double cells_left = MARGIN + titles_width(pop);
    double table_right = cells_left + (double)pop->count * CELL_WIDTH;
    double height =
        MAX((double)pop->shown_count * ROW_HEIGHT, has_scaling * (PLOT_HEIGHT + PLOT_FOOT));
    svg_begin(out, table_right + has_scaling * (PLOT_GAP + PLOT_WIDTH) + MARGIN,
              height + ROW_HEIGHT + 2 * MARGIN, "POP efficiency metrics");
    draw_table(pop, cells_left, out);
    if (has_scaling)
        draw_scaling(pop, table_right + PLOT_GAP, out);
    svg_end(out);
}

void pop_write_html(const Pop *pop, GString *out)
{
    g_autoptr(Facts) facts = pop_facts(pop);
    pop_plot(pop, out);
    facts_write_html(facts, out);
}
