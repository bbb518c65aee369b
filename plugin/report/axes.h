/* The logarithmic axes of the roofline plot. A LogPoint is in powers of ten, a Spot in pixels. */
#pragma once

#include "report/layout.h"

#include <math.h>

enum {
    LOG_INFINITE = 100 /* the x of work without bytes, which is drawn at the right edge */
};

typedef struct {
    double x, y;
} LogPoint;

/* An empty range has `low` above `high`. */
typedef struct {
    double low, high;
} LogRange;

typedef struct {
    LogRange x, y;
} Box;

#define LOG_RANGE_EMPTY ((LogRange){INFINITY, -INFINITY})
#define BOX_EMPTY ((Box){LOG_RANGE_EMPTY, LOG_RANGE_EMPTY})

/* These pass over NaN and infinity. */
void range_include(LogRange *range, double power);
void box_include(Box *box, LogPoint place);
/* With a margin and a least size. */
Box box_settled(Box box);

static inline bool box_contains(const Box *box, double x, double y)
{
    return x >= box->x.low && x <= box->x.high && y >= box->y.low && y <= box->y.high;
}

/* The range that holds all but a tail of the time in some bins, which start at `first`. */
LogRange range_of_most(const uint64_t *times_ns, int bins, double first, double bin_decades);

typedef struct {
    Spot top_left, bottom_right;
    Box view;
    double font, line, point; /* the size of text; and factors for lines and for marks */
    bool has_binary_ticks;
} Axes;

/* It may lie outside the frame. */
Spot axes_spot(const Axes *axes, LogPoint place);
bool axes_hold(const Axes *axes, Spot spot);
/* Draws the grid, the frame, the ticks and the titles. */
void axes_draw(const Axes *axes, const char *x_title, const char *y_title, GString *out);
