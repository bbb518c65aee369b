/* The input as a roofs file of either format, through to the lines of the plot. */
#include "harness.h"
#include "report/roof_lines.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Job) job = job_new(1, 1 << 30);
    g_autoptr(Machine) machine = machine_read(job, harness_file("roofs", data, size), NULL);
    if (!machine)
        return 0;
    Workload workload = {size % ISA_COUNT, size % PRECISION_COUNT, 0.6, 1 + size % 5, 1, 2};
    g_autoptr(Roofs) roofs = roofs_choose(machine, &(RooflineOptions){0}, &workload, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Projection projection = {PLOT_FLOPS, 1U << LEVEL_L1, LEVEL_L1, &(Model){roofs}};
    RoofLines lines = roof_lines_new(&projection, roofs, 1, false);
    Box view = BOX_EMPTY;
    roof_lines_fit(&lines, &view);
    Axes axes = {{0, 0}, {800, 600}, box_settled(view), 12, 1, 1};
    g_autoptr(Layout) layout = layout_new(axes.top_left, axes.bottom_right);
    axes_draw(&axes, "x", "y", text);
    roof_lines_draw(&lines, &axes, layout, text);
    roof_lines_label(&lines, &axes, layout, text);
    return 0;
}
