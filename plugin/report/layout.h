/* Finds places for labels where they cover neither each other nor what is drawn. */
#pragma once

#include "base/error.h"

typedef struct {
    double x, y;
} Spot;

/* A segment with a thickness: a line, a label, or with equal ends a disc. */
typedef struct {
    Spot from, to;
    double radius;
} Stroke;

typedef struct Layout Layout;

/* Labels must stay within the rectangle. */
Layout *layout_new(Spot top_left, Spot bottom_right);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* `cost` is that of covering the stroke: INFINITY forbids it. */
void layout_add(Layout *layout, Stroke stroke, double cost);
/* Takes the candidate that covers the least, the first among equals; -1 if all cost `too_much`. */
int layout_place(Layout *layout, const Stroke *candidates, int count, double too_much);
