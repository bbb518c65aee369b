#include "report/axes.h"

#include "base/print.h"
#include "report/svg.h"

#include <math.h>

#define MARGIN_DECADES 0.25
#define LEAST_DECADES 2.0

enum {
    TICK_SIZE = 13,
    TITLE_SIZE = 14,
    LABELLED_DECADES_MAX = 10,
};

void range_include(LogRange *range, double value)
{
    if (!(value > 0 && isfinite(value)))
        return;
    range->low = MIN(range->low, log10(value));
    range->high = MAX(range->high, log10(value));
}

static void range_settle(LogRange *range)
{
    if (range->low > range->high)
        *range = (LogRange){0, 0};
    double margin = MAX(MARGIN_DECADES, (LEAST_DECADES - (range->high - range->low)) / 2);
    range->low -= margin;
    range->high += margin;
}

void axes_settle(Axes *axes)
{
    range_settle(&axes->x);
    range_settle(&axes->y);
}

static double range_fraction(LogRange range, double value)
{
    double fraction = (log10(value) - range.low) / (range.high - range.low);
    return CLAMP(fraction, 0, 1);
}

Spot axes_spot(const Axes *axes, double x, double y)
{
    Spot from = axes->top_left, to = axes->bottom_right;
    return (Spot){from.x + range_fraction(axes->x, x) * (to.x - from.x),
                  to.y - range_fraction(axes->y, y) * (to.y - from.y)};
}

static void draw_tick(const Axes *axes, bool is_x, double value, bool is_major, GString *out)
{
    Spot from = axes->top_left, to = axes->bottom_right, at = axes_spot(axes, value, value);
    const char *stroke = is_major ? "stroke=\"" SVG_GRID "\"" : "stroke=\"" SVG_FAINT_INK "\"";
    if (is_x)
        svg_line(out, at.x, is_major ? from.y : to.y - 4, at.x, to.y, stroke);
    else
        svg_line(out, from.x, at.y, is_major ? to.x : from.x + 4, at.y, stroke);
    if (!is_major)
        return;
    char text[PRINT_BYTES_MAX];
    *print_rounded(text, value, 1) = '\0';
    if (is_x)
        svg_text(out, at.x, to.y + 18, TICK_SIZE, "text-anchor=\"middle\"", text);
    else
        svg_text(out, from.x - 7, at.y + 4.5, TICK_SIZE, "text-anchor=\"end\"", text);
}

static void draw_ticks(const Axes *axes, bool is_x, GString *out)
{
    LogRange range = is_x ? axes->x : axes->y;
    int step = 1 + (int)(range.high - range.low) / LABELLED_DECADES_MAX;
    for (int decade = (int)floor(range.low); decade <= range.high; decade++)
        for (int digit = 1; digit <= (step == 1 ? 9 : 1); digit++) {
            double value = digit * pow(10, decade);
            if (log10(value) >= range.low && log10(value) <= range.high)
                draw_tick(axes, is_x, value, digit == 1 && decade % step == 0, out);
        }
}

void axes_draw(const Axes *axes, const char *x_title, const char *y_title, GString *out)
{
    Spot from = axes->top_left, to = axes->bottom_right;
    draw_ticks(axes, true, out);
    draw_ticks(axes, false, out);
    g_string_append_printf(
        out,
        "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"none\" "
        "stroke=\"" SVG_FAINT_INK "\"/>\n",
        from.x, from.y, to.x - from.x, to.y - from.y);
    svg_text(out, (from.x + to.x) / 2, to.y + 40, TITLE_SIZE, "text-anchor=\"middle\"", x_title);
    svg_text(out, -(from.y + to.y) / 2, 22, TITLE_SIZE,
             "text-anchor=\"middle\" transform=\"rotate(-90)\"", y_title);
}
