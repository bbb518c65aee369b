#include "report/svg.h"

#include "base/escape.h"

#include <math.h>
#include <string.h>

void svg_begin(GString *out, double width, double height, const char *title)
{
    g_string_append_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
        "viewBox=\"0 0 %.0f %.0f\" role=\"img\" "
        "font-family=\"Helvetica, Arial, sans-serif\" fill=\"" SVG_INK "\">\n",
        width, height, width, height);
    svg_tooltip(out, title);
    g_string_append(out, "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n");
}

void svg_end(GString *out)
{
    g_string_append(out, "</svg>\n");
}

void svg_text(GString *out, double x, double y, double size, const char *attributes,
              const char *text)
{
    g_string_append_printf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%.4g\"%s%s>", x, y, size,
                           *attributes ? " " : "", attributes);
    escape_markup(out, text);
    g_string_append(out, "</text>\n");
}

void svg_label(GString *out, double x, double y, double size, const char *attributes,
               const char *text)
{
    g_autofree char *rimmed = g_strconcat(
        attributes,
        " stroke=\"white\" stroke-width=\"2.5\" stroke-linejoin=\"round\" paint-order=\"stroke\"",
        NULL);
    svg_text(out, x, y, size, rimmed, text);
}

void svg_line(GString *out, double x1, double y1, double x2, double y2, const char *attributes)
{
    g_string_append_printf(out, "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" %s/>\n", x1,
                           y1, x2, y2, attributes);
}

void svg_rect(GString *out, double x, double y, double width, double height, const char *attributes)
{
    g_string_append_printf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" %s/>\n",
                           x, y, width, height, attributes);
}

static void append_colour(GString *out, const char *name, int32_t colour)
{
    if (colour == SVG_NO_COLOUR)
        g_string_append_printf(out, " %s=\"none\"", name);
    else
        g_string_append_printf(out, " %s=\"#%06x\"", name, colour);
}

void svg_shape(GString *out, SvgShape shape, double x, double y, double radius, int32_t fill,
               int32_t rim, const char *attributes)
{
    /* The first corner is at the top, unless it is turned by half a step. */
    static const struct {
        int corners;
        double turn, reach;
    } polygons[] = {[SVG_SQUARE] = {4, 0.5, 1.25}, {4, 0, 1.35}, {3, 0, 1.45}, {3, 0.5, 1.45}};
    if (shape == SVG_CIRCLE)
        g_string_append_printf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f", x, y, radius);
    else
        g_string_append(out, "<polygon points=\"");
    for (int i = 0; i < polygons[shape].corners; i++) {
        double angle = 2 * G_PI * (i + polygons[shape].turn) / polygons[shape].corners;
        double reach = radius * polygons[shape].reach;
        g_string_append_printf(out, "%.1f,%.1f ", x + reach * sin(angle), y - reach * cos(angle));
    }
    append_colour(g_string_append_c(out, '"'), "fill", fill);
    append_colour(out, "stroke", rim);
    g_string_append_printf(out, " %s/>\n", attributes);
}

static double byte_ems(char byte)
{
    return strchr(" .,:;/()[]'fijlrtI", byte) ? 0.31
           : strchr("mwMW%@", byte)           ? 0.9
           : g_ascii_isupper(byte)            ? 0.72
                                              : 0.56;
}

double svg_paragraph(GString *out, double left, double top, double width, double size,
                     const char *attributes, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    escape_plain(plain, text);
    for (const char *line = plain->str; *line;) {
        const char *end = line, *space = NULL;
        /* A line has at least one character, and ends between two. */
        for (double used = 0; *end; end++) {
            used += byte_ems(*end) * size;
            space = *end == ' ' ? end : space;
            if (used > width && end > line && (*end & 0xc0) != 0x80)
                break;
        }
        end = *end && space ? space + 1 : end;
        g_autofree char *piece = g_strndup(line, (size_t)(end - line));
        svg_text(out, left, top + size, size, attributes, piece);
        top += 1.3 * size;
        line = end;
    }
    return top;
}

void svg_tooltip(GString *out, const char *text)
{
    escape_markup(g_string_append(out, "<title>"), text);
    g_string_append(out, "</title>");
}

double svg_text_width(const char *text, double size)
{
    double ems = 0;
    for (; *text; text++)
        ems += byte_ems(*text);
    return ems * size;
}

double svg_fitting_size(const char *text, double size, double width)
{
    /* The margin keeps the rounding of a size from wrapping the text. */
    return MIN(size, 0.995 * width / svg_text_width(text, 1));
}

char *svg_shorten(const char *text, long characters)
{
    GString *plain = g_string_new(NULL);
    escape_plain(plain, text);
    if (g_utf8_strlen(plain->str, -1) > characters) {
        g_string_truncate(
            plain, (size_t)(g_utf8_offset_to_pointer(plain->str, characters - 1) - plain->str));
        g_string_append(plain, "…");
    }
    return g_string_free(plain, FALSE);
}
