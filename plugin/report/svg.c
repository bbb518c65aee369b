#include "report/svg.h"

#include "base/escape.h"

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
    g_string_append_printf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%g\"%s%s>", x, y, size,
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

void svg_tooltip(GString *out, const char *text)
{
    escape_markup(g_string_append(out, "<title>"), text);
    g_string_append(out, "</title>");
}

double svg_text_width(const char *text, double size)
{
    double ems = 0;
    for (; *text; text++)
        ems += strchr(" .,:;/()[]fijltI", *text) ? 0.32
               : strchr("mwMW", *text)           ? 0.9
               : g_ascii_isupper(*text)          ? 0.72
                                                 : 0.57;
    return ems * size;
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
