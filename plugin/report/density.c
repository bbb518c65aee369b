#include "report/density.h"

#include "base/ranks.h"

static int cell_of(double value)
{
    double cell = (log2(value) + DENSITY_OCTAVES) * DENSITY_CELLS_PER_OCTAVE;
    return (int)CLAMP(cell, 0, DENSITY_CELLS - 1);
}

static void add_burst(Density *density, const BurstWalk *walk)
{
    Point point = {(double)(walk->burst->end_ns - walk->burst->begin_ns), walk->work.flops,
                   walk->work.bytes};
    Verdict verdict;
    metrics_place(&point, NULL, &verdict);
    double intensity = verdict.at[METRIC_INTENSITY];
    if (intensity > 0)
        density->time_ns[cell_of(intensity)][cell_of(verdict.at[METRIC_GFLOPS])] +=
            (uint64_t)walk->selected_ns;
}

Density *density_new(const Roofline *roofline)
{
    Density *density = g_new0(Density, 1);
#pragma omp parallel num_threads(selection_workers(roofline->selection))
    {
        g_autofree Density *own = g_new0(Density, 1);
        g_auto(BurstWalk) walk = {0};
#pragma omp for schedule(dynamic, selection_chunk(roofline->selection)) nowait
        for (uint32_t thread = 0; thread < roofline->trace->header->thread_count; thread++)
            for (burst_walk_restart(&walk, roofline->selection, thread); burst_walk_next(&walk);)
                add_burst(own, &walk);
#pragma omp critical(density_merge)
        for (int x = 0; x < DENSITY_CELLS; x++)
            for (int y = 0; y < DENSITY_CELLS; y++) {
                density->time_ns[x][y] += own->time_ns[x][y];
                density->placed_ns += own->time_ns[x][y];
            }
    }
    const Job *job = roofline->trace->job;
    ranks_sum(job, &density->time_ns[0][0], (size_t)DENSITY_CELLS * DENSITY_CELLS);
    ranks_sum(job, &density->placed_ns, 1);
    return density;
}

uint64_t density_most_ns(const Density *density)
{
    uint64_t most_ns = 0;
    for (int x = 0; x < DENSITY_CELLS; x++)
        for (int y = 0; y < DENSITY_CELLS; y++)
            most_ns = MAX(most_ns, density->time_ns[x][y]);
    return most_ns;
}
