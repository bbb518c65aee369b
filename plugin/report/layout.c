#include "report/layout.h"

#include <math.h>

typedef struct {
    Stroke stroke;
    double cost;
} Obstacle;

struct Layout {
    Spot top_left, bottom_right;
    GArray *obstacles;
};

Layout *layout_new(Spot top_left, Spot bottom_right)
{
    Layout *layout = g_new(Layout, 1);
    *layout = (Layout){top_left, bottom_right, g_array_new(FALSE, FALSE, sizeof(Obstacle))};
    return layout;
}

void layout_free(Layout *layout)
{
    g_array_unref(layout->obstacles);
    g_free(layout);
}

void layout_add(Layout *layout, Stroke stroke, double cost)
{
    Obstacle obstacle = {stroke, cost};
    g_array_append_val(layout->obstacles, obstacle);
}

/* Positive on one side of the stroke's line, and negative on the other. */
static double side(const Stroke *stroke, Spot spot)
{
    return (stroke->to.x - stroke->from.x) * (spot.y - stroke->from.y) -
           (stroke->to.y - stroke->from.y) * (spot.x - stroke->from.x);
}

static double distance(const Stroke *stroke, Spot spot)
{
    double dx = stroke->to.x - stroke->from.x, dy = stroke->to.y - stroke->from.y;
    double x = spot.x - stroke->from.x, y = spot.y - stroke->from.y;
    double along = (x * dx + y * dy) / MAX(dx * dx + dy * dy, 1e-9);
    along = CLAMP(along, 0, 1);
    return hypot(x - along * dx, y - along * dy);
}

static bool strokes_touch(const Stroke *a, const Stroke *b)
{
    double reach = a->radius + b->radius;
    if (MIN(a->from.x, a->to.x) - MAX(b->from.x, b->to.x) > reach ||
        MIN(b->from.x, b->to.x) - MAX(a->from.x, a->to.x) > reach ||
        MIN(a->from.y, a->to.y) - MAX(b->from.y, b->to.y) > reach ||
        MIN(b->from.y, b->to.y) - MAX(a->from.y, a->to.y) > reach)
        return false;
    return (side(a, b->from) * side(a, b->to) < 0 && side(b, a->from) * side(b, a->to) < 0) ||
           distance(a, b->from) < reach || distance(a, b->to) < reach ||
           distance(b, a->from) < reach || distance(b, a->to) < reach;
}

static bool is_inside(const Layout *layout, Spot spot, double radius)
{
    return spot.x - radius >= layout->top_left.x && spot.x + radius <= layout->bottom_right.x &&
           spot.y - radius >= layout->top_left.y && spot.y + radius <= layout->bottom_right.y;
}

static double cost_of(const Layout *layout, const Stroke *stroke)
{
    if (!is_inside(layout, stroke->from, stroke->radius) ||
        !is_inside(layout, stroke->to, stroke->radius))
        return INFINITY;
    double cost = 0;
    for (unsigned i = 0; i < layout->obstacles->len; i++) {
        const Obstacle *obstacle = &g_array_index(layout->obstacles, Obstacle, i);
        if (strokes_touch(stroke, &obstacle->stroke))
            cost += obstacle->cost;
    }
    return cost;
}

int layout_place(Layout *layout, const Stroke *candidates, int count, double too_much)
{
    int best = -1;
    double least = too_much;
    for (int i = 0; i < count && least > 0; i++) {
        double cost = cost_of(layout, &candidates[i]);
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    if (best >= 0)
        layout_add(layout, candidates[best], INFINITY);
    return best;
}
