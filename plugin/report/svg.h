/* The pieces of an SVG picture. Sizes are in pixels, from the top left. */
#pragma once

#include "base/error.h"

#define SVG_INK "#1a1a1a"
#define SVG_FAINT_INK "#666666"
#define SVG_GRID "#e4e4e4"
/* How much wider bold text is. */
#define SVG_BOLD 1.08

enum {
    SVG_NO_COLOUR = -1
};

typedef enum {
    SVG_CIRCLE,
    SVG_SQUARE,
    SVG_DIAMOND,
    SVG_TRIANGLE,
    SVG_WEDGE, /* a triangle on its tip */
} SvgShape;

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
void svg_rect(GString *out, double x, double y, double width, double height,
              const char *attributes);
/* About as large as a circle of the radius. Colours are 0xRRGGBB or SVG_NO_COLOUR. */
void svg_shape(GString *out, SvgShape shape, double x, double y, double radius, int32_t fill,
               int32_t rim, const char *attributes);
/* Text that starts under `top` and wraps at the width. Returns where it ends. */
double svg_paragraph(GString *out, double left, double top, double width, double size,
                     const char *attributes, const char *text);
/* A tooltip, for inside an element. */
void svg_tooltip(GString *out, const char *text);

/* A slight overestimate of how wide `text` is drawn. */
double svg_text_width(const char *text, double size);
/* `size`, or less if the text would be wider. */
double svg_fitting_size(const char *text, double size, double width);
/* At most `characters` of `text`, as valid UTF-8 in a new string. */
char *svg_shorten(const char *text, long characters);
