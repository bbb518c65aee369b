/* The logarithmic axes of the roofline plot. */
#pragma once

#include "report/layout.h"

/* In powers of ten. An empty range has `low` above `high`. */
typedef struct {
    double low, high;
} LogRange;

#define LOG_RANGE_EMPTY ((LogRange){INFINITY, -INFINITY})

/* Widens the range to a value; passes over one that a logarithmic axis cannot show. */
void range_include(LogRange *range, double value);

typedef struct {
    Spot top_left, bottom_right;
    LogRange x, y;
} Axes;

/* Gives the ranges a margin, and a least width. */
void axes_settle(Axes *axes);
/* Where a point is drawn; one beyond a range goes to its edge. */
Spot axes_spot(const Axes *axes, double x, double y);
/* Draws the grid, the frame, the ticks and the titles. */
void axes_draw(const Axes *axes, const char *x_title, const char *y_title, GString *out);
