#include "report/axes.h"

#include "base/print.h"
#include "report/svg.h"

#define MARGIN_SHARE 0.06
#define LEAST_DECADES 1.0
#define ROUNDED_DECADES 0.05
/* A view leaves out the far tail of the bursts, and what lies far beyond the near one. */
#define FAR_TAIL_SHARE 0.01
#define NEAR_TAIL_SHARE 0.1
#define BEYOND_NEAR_DECADES 0.6
#define OCTAVE 0.30102999566398120
#define SLACK 1e-9
/* The room for one tick's label, in sizes of the font. */
#define X_LABEL_EMS 4.4
#define Y_LABEL_EMS 2.4

void range_include(LogRange *range, double power)
{
    if (fabs(power) < LOG_INFINITE)
        *range = (LogRange){MIN(range->low, power), MAX(range->high, power)};
}

void box_include(Box *box, LogPoint place)
{
    range_include(&box->x, place.x);
    range_include(&box->y, place.y);
}

static LogRange range_settled(LogRange range)
{
    if (range.low > range.high)
        range = (LogRange){0, 0};
    double width = range.high - range.low;
    double margin = MAX(MARGIN_SHARE * MAX(width, 1.5), (LEAST_DECADES - width) / 2);
    return (LogRange){floor((range.low - margin) / ROUNDED_DECADES) * ROUNDED_DECADES,
                      ceil((range.high + margin) / ROUNDED_DECADES) * ROUNDED_DECADES};
}

Box box_settled(Box box)
{
    return (Box){range_settled(box.x), range_settled(box.y)};
}

static LogRange range_within_tails(const uint64_t *times_ns, int bins, double first,
                                   double bin_decades, double tail_share)
{
    double all_ns = 0, so_far_ns = 0;
    for (int bin = 0; bin < bins; bin++)
        all_ns += (double)times_ns[bin];
    LogRange range = LOG_RANGE_EMPTY;
    for (int bin = 0; bin < bins; bin++) {
        double below_ns = so_far_ns;
        so_far_ns += (double)times_ns[bin];
        /* The outermost bins take all that lies beyond them. */
        if (so_far_ns > all_ns * tail_share && below_ns < all_ns * (1 - tail_share) &&
            times_ns[bin] > 0 && bin > 0 && bin < bins - 1)
            range_include(&range, first + (bin + 0.5) * bin_decades);
    }
    return range;
}

LogRange range_of_most(const uint64_t *times_ns, int bins, double first, double bin_decades)
{
    LogRange far = range_within_tails(times_ns, bins, first, bin_decades, FAR_TAIL_SHARE);
    LogRange near = range_within_tails(times_ns, bins, first, bin_decades, NEAR_TAIL_SHARE);
    return (LogRange){MAX(far.low, near.low - BEYOND_NEAR_DECADES),
                      MIN(far.high, near.high + BEYOND_NEAR_DECADES)};
}

static double range_fraction(LogRange range, double power)
{
    return (power - range.low) / (range.high - range.low);
}

Spot axes_spot(const Axes *axes, LogPoint place)
{
    Spot from = axes->top_left, to = axes->bottom_right;
    return (Spot){place.x >= LOG_INFINITE
                      ? to.x
                      : from.x + range_fraction(axes->view.x, place.x) * (to.x - from.x),
                  to.y - range_fraction(axes->view.y, place.y) * (to.y - from.y)};
}

bool axes_hold(const Axes *axes, Spot spot)
{
    return spot.x >= axes->top_left.x && spot.x <= axes->bottom_right.x &&
           spot.y >= axes->top_left.y && spot.y <= axes->bottom_right.y;
}

/* One axis while its ticks are drawn. */
typedef struct {
    const Axes *axes;
    bool is_x;
    LogRange range;
    double labels_max;
    GString *out;
} Scale;

/* A tick without a label is a minor one. `exponent` may be NULL. */
static void draw_tick(const Scale *scale, double power, const char *label, const int *exponent)
{
    const Axes *axes = scale->axes;
    if (power < scale->range.low - SLACK || power > scale->range.high + SLACK)
        return;
    Spot from = axes->top_left, to = axes->bottom_right;
    Spot at = axes_spot(axes, (LogPoint){power, power});
    const char *pen = label ? "stroke=\"" SVG_GRID "\"" : "stroke=\"#f3f4f6\"";
    if (scale->is_x)
        svg_line(scale->out, at.x, from.y, at.x, to.y, pen);
    else
        svg_line(scale->out, from.x, at.y, to.x, at.y, pen);
    if (!label)
        return;
    g_string_append_printf(scale->out, "<text x=\"%.1f\" y=\"%.1f\">%s",
                           scale->is_x ? at.x : from.x - axes->font / 2,
                           scale->is_x ? to.y + 1.4 * axes->font : at.y + 0.35 * axes->font, label);
    if (exponent)
        g_string_append_printf(scale->out, "<tspan dy=\"%.1f\" font-size=\"75%%\">%s%d</tspan>",
                               -0.42 * axes->font, *exponent < 0 ? "−" : "", abs(*exponent));
    g_string_append(scale->out, "</text>\n");
}

static void draw_decimal_tick(const Scale *scale, double value)
{
    double power = log10(value);
    int exponent = (int)lround(power);
    char label[G_ASCII_DTOSTR_BUF_SIZE];
    if ((exponent < -4 || exponent > 5) && fabs(power - exponent) < SLACK)
        draw_tick(scale, power, "10", &exponent);
    else
        draw_tick(scale, power, g_ascii_formatd(label, sizeof label, "%.7g", value), NULL);
}

/* Even steps, for less than a decade. */
static void draw_linear_ticks(const Scale *scale)
{
    double low = pow(10, scale->range.low), high = pow(10, scale->range.high);
    double least = (high - low) / scale->labels_max * MAX(1.4, high / low / 3);
    double unit = pow(10, floor(log10(least)));
    double step = unit * (least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
    for (int64_t n = (int64_t)ceil(low / step); (double)n * step <= high; n++)
        draw_decimal_tick(scale, (double)n * step);
}

static void draw_decimal_ticks(const Scale *scale)
{
    double decades = scale->range.high - scale->range.low;
    int every = (int)ceil(decades / scale->labels_max);
    bool labels_steps = decades * 3.3 <= scale->labels_max;
    for (int decade = (int)floor(scale->range.low); decade <= scale->range.high; decade++)
        for (int digit = 1; digit <= (decades > 4.5 && !labels_steps ? 1 : 9); digit++) {
            if (decade % every == 0 && (digit == 1 || (labels_steps && (digit == 2 || digit == 5))))
                draw_decimal_tick(scale, digit * pow(10, decade));
            else
                draw_tick(scale, decade + log10(digit), NULL, NULL);
        }
}

static void draw_binary_ticks(const Scale *scale)
{
    int every =
        (int)ceil((scale->range.high - scale->range.low) / OCTAVE / scale->labels_max / 1.4);
    for (int power = (int)floor(scale->range.low / OCTAVE); power * OCTAVE <= scale->range.high;
         power++)
        draw_tick(scale, power * OCTAVE, power % every == 0 ? "2" : NULL, &power);
}

static void draw_ticks(const Axes *axes, bool is_x, GString *out)
{
    double room = is_x ? (axes->bottom_right.x - axes->top_left.x) / X_LABEL_EMS
                       : (axes->bottom_right.y - axes->top_left.y) / Y_LABEL_EMS;
    Scale scale = {axes, is_x, is_x ? axes->view.x : axes->view.y, MAX(room / axes->font, 2), out};
    double decades = scale.range.high - scale.range.low;
    g_string_append_printf(
        out, "<g class=\"%s\" font-size=\"%.1f\" fill=\"" SVG_FAINT_INK "\" text-anchor=\"%s\">\n",
        is_x ? "x-ticks" : "y-ticks", axes->font, is_x ? "middle" : "end");
    if (axes->has_binary_ticks && decades >= 2 * OCTAVE)
        draw_binary_ticks(&scale);
    else if (decades < 0.7)
        draw_linear_ticks(&scale);
    else
        draw_decimal_ticks(&scale);
    g_string_append(out, "</g>\n");
}

void axes_draw(const Axes *axes, const char *x_title, const char *y_title, GString *out)
{
    Spot from = axes->top_left, to = axes->bottom_right;
    double size = 1.05 * axes->font;
    draw_ticks(axes, true, out);
    draw_ticks(axes, false, out);
    svg_rect(out, from.x, from.y, to.x - from.x, to.y - from.y, "fill=\"none\" stroke=\"#aab2bf\"");
    svg_text(out, (from.x + to.x) / 2, to.y + 2.9 * axes->font,
             svg_fitting_size(x_title, size, to.x - from.x),
             "class=\"x-title\" text-anchor=\"middle\"", x_title);
    svg_text(out, -(from.y + to.y) / 2, 1.4 * axes->font,
             svg_fitting_size(y_title, size, to.y - from.y),
             "class=\"y-title\" text-anchor=\"middle\" transform=\"rotate(-90)\"", y_title);
}
