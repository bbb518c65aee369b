#include "report/report_plot.h"

#include "base/ranks.h"

enum {
    WIDTH = 900,
    HEIGHT = 620,
    CELLS_PER_DECADE = 40,
    DECADES = 6, /* on each side of 1; the outermost cells take all that lies beyond */
    CELLS = 2 * DECADES * CELLS_PER_DECADE,
    BURST_COLOUR = 0x7c879b,
};

typedef struct {
    uint64_t time_ns[CELLS][CELLS]; /* by x, then y */
} Density;

static int cell_of(double power)
{
    return (int)CLAMP((power + DECADES) * CELLS_PER_DECADE, 0, CELLS - 1);
}

static void add_burst(Density *density, const Projection *projection, const BurstWalk *walk)
{
    Point point = burst_point(walk);
    LogPoint place = projection_place(projection, &point, 1, projection->main_level);
    if (!isnan(place.y))
        density->time_ns[cell_of(place.x)][cell_of(place.y)] += (uint64_t)walk->selected_ns;
}

static Density *density_new(const Roofline *roofline, const Projection *projection)
{
    Density *density = g_new0(Density, 1);
#pragma omp parallel num_threads(selection_workers(roofline->selection))
    {
        g_autofree Density *own = g_new0(Density, 1);
        g_auto(BurstWalk) walk = {0};
#pragma omp for schedule(dynamic, selection_chunk(roofline->selection)) nowait
        for (uint32_t thread = 0; thread < roofline->trace->header->thread_count; thread++)
            for (burst_walk_restart(&walk, roofline->selection, thread); burst_walk_next(&walk);)
                add_burst(own, projection, &walk);
        for (int x = 0; x < CELLS; x++)
            for (int y = 0; y < CELLS; y++)
                if (own->time_ns[x][y] > 0)
                    __atomic_add_fetch(&density->time_ns[x][y], own->time_ns[x][y],
                                       __ATOMIC_RELAXED);
    }
    ranks_sum(roofline->trace->job, &density->time_ns[0][0], (size_t)CELLS * CELLS);
    return density;
}

/* Lists the cells that have time, and returns where most of that is. */
static Box list_cells(const Density *density, GArray *cells, double *placed_ns)
{
    uint64_t x_ns[CELLS] = {0}, y_ns[CELLS] = {0}, most_ns = 0;
    for (int x = 0; x < CELLS; x++)
        for (int y = 0; y < CELLS; y++) {
            uint64_t time_ns = density->time_ns[x][y];
            x_ns[x] += time_ns;
            y_ns[y] += time_ns;
            most_ns = MAX(most_ns, time_ns);
            *placed_ns += (double)time_ns;
            if (time_ns > 0)
                g_array_append_vals(
                    cells, &(DensityCell){x, CELLS - 1 - y, BURST_COLOUR, (double)time_ns}, 1);
        }
    for (unsigned i = 0; i < cells->len; i++)
        g_array_index(cells, DensityCell, i).share /= (double)most_ns;
    return (Box){range_of_most(x_ns, CELLS, -DECADES, 1.0 / CELLS_PER_DECADE),
                 range_of_most(y_ns, CELLS, -DECADES, 1.0 / CELLS_PER_DECADE)};
}

static void explain_density(const Plot *plot, double placed_ns)
{
    const Projection *projection = &plot->regions.projection;
    bool names_level = __builtin_popcount(projection->levels) > 1;
    g_autofree char *text = g_strdup_printf("darker is more time (%.0f%% of it has a place%s%s)",
                                            100 * placed_ns / plot->regions.roofline->total.time_ns,
                                            names_level ? ", by bytes from " : "",
                                            names_level ? level_name(projection->main_level) : "");
    plot_legend_add_heading(plot->legend, "Bursts");
    plot_legend_add_key(plot->legend, SVG_SQUARE, BURST_COLOUR, SVG_NO_COLOUR, text);
}

bool report_plot(const Findings *findings, const Comparison *comparison, PlotKind kind,
                 GString *out, GError **error)
{
    const Roofline *roofline = findings->roofline;
    MarkedRegions regions = {roofline, projection_new(roofline, kind), findings->breakdown,
                             comparison};
    if (regions.projection.kind == PLOT_KIND_COUNT ||
        (kind != PLOT_KIND_COUNT && kind != regions.projection.kind))
        return fail(error,
                    "%s: there is no plot, as the trace counts no %s; 'prvroof counters' gives the "
                    "Extrae XML for a CPU",
                    roofline->trace->path,
                    (const char *[]){"FLOPs", "instructions", "FLOPs or instructions"}[kind]);
    g_autofree char *file = g_path_get_basename(roofline->trace->path);
    g_autofree char *title = g_strconcat(
        regions.projection.kind == PLOT_FLOPS ? "Roofline of " : "Instruction roofline of ", file,
        selection_is_filtered(roofline->selection) ? ", filtered" : "", NULL);
    g_autoptr(Plot) plot = plot_new(&regions, &(PlotStyle){title, WIDTH, HEIGHT, 1, 1, 1, 1});
    g_autofree Density *density = density_new(roofline, &regions.projection);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(DensityCell));
    double placed_ns = 0, side = 1.0 / CELLS_PER_DECADE;
    Box bursts = list_cells(density, cells, &placed_ns);
    if (placed_ns > 0)
        explain_density(plot, placed_ns);
    plot_begin(plot, plot_fitted_view(plot, bursts), out);
    plot_draw_density(plot, cells, (Box){{-DECADES, side - DECADES}, {DECADES - side, DECADES}},
                      out);
    plot_end(plot, out);
    return true;
}
