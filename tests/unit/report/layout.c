#include "report/layout.h"
#include "fixture.h"

#include <math.h>

Test(layout, avoids_lines_where_it_can_and_other_labels_always)
{
    g_autoptr(Layout) layout = layout_new((Spot){0, 0}, (Spot){100, 100});
    layout_add(layout, (Stroke){{50, 0}, {50, 30}, 1}, 1);
    const Stroke places[] = {
        {{90, 50}, {110, 50}, 5}, {{30, 20}, {70, 20}, 5}, {{30, 60}, {70, 60}, 5}};
    cr_assert_eq(layout_place(layout, places, 3, INFINITY), 2);
    cr_assert_eq(layout_place(layout, places, 3, INFINITY), 1);
    cr_assert_eq(layout_place(layout, places, 3, INFINITY), -1);
}
