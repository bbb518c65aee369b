/* The pieces of an SVG picture. Sizes are in pixels, from the top left. */
#pragma once

#include "base/error.h"

#define SVG_INK "#1a1a1a"
#define SVG_FAINT_INK "#666666"
#define SVG_GRID "#e4e4e4"

/* The result stands alone as a file, and inside HTML. `title` is for screen readers. */
void svg_begin(GString *out, double width, double height, const char *title);
void svg_end(GString *out);

/* `attributes` are the caller's own markup, such as `text-anchor="end"`. `text` is escaped. */
void svg_text(GString *out, double x, double y, double size, const char *attributes,
              const char *text);
/* svg_text with a white rim, to be legible over lines. */
void svg_label(GString *out, double x, double y, double size, const char *attributes,
               const char *text);
void svg_line(GString *out, double x1, double y1, double x2, double y2, const char *attributes);
/* A tooltip, for inside an element. */
void svg_tooltip(GString *out, const char *text);

/* A slight overestimate of how wide `text` is drawn. */
double svg_text_width(const char *text, double size);
/* At most `characters` of `text`, as valid UTF-8 in a new string. */
char *svg_shorten(const char *text, long characters);
