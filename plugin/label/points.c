#include "label/points.h"

/* Each thread's records go as soon as its points are made, so the two are never all in memory. */
static void drop_records(Thread *records)
{
    Thread left = {.origins = records->origins};
    records->origins.at = NULL;
    thread_clear(records);
    *records = left;
}

static void walk_threads(Points *points, Trace *trace, RegionSums *sums)
{
    const Selection *selection = points->roofline->selection;
    Pool *pool = selection->trace->job->pool;
#pragma omp parallel num_threads(selection_workers(selection))
    {
        ThreadPoints found = {0};
        g_auto(BurstWalk) walk = {0};
        g_auto(RegionSums) own;
        region_sums_init(&own, selection);
#pragma omp for schedule(dynamic, selection_chunk(selection)) nowait
        for (uint32_t thread = 0; thread < points->thread_count; thread++) {
            found.bursts.count = 0;
            for (burst_walk_restart(&walk, selection, thread); burst_walk_next(&walk);) {
                region_sums_add(&own, &walk);
                column_push(
                    pool, &found.bursts,
                    (BurstPoint){walk.burst->begin_ns, walk.burst->end_ns, burst_point(&walk)});
            }
            drop_records(&trace->threads[thread]);
            column_copy(pool, &points->threads[thread].bursts, &found.bursts);
        }
        region_sums_merge(sums, &own);
        column_clear(&found.bursts);
    }
}

Points *label_take_points(Roofline *roofline, Trace *trace, const RooflineOptions *options,
                          GError **error)
{
    g_autoptr(Points) points = points_new_empty(roofline);
    g_auto(RegionSums) sums;
    region_sums_init(&sums, roofline->selection);
    walk_threads(points, trace, &sums);
    /* No burst is left here, so this adds only those of the other ranks. */
    if (trace->job->ranks)
        region_sums_add_selection(&sums, roofline->selection);
    return roofline_finish(roofline, options, &sums, error) ? g_steal_pointer(&points) : NULL;
}
