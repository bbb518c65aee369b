#include "label/points.h"

/* The points go over the thread's events if they fit there, which saves a third of the memory. */
static void keep_points(Pool *pool, const ThreadPoints *found, const Thread *records,
                        ThreadPoints *kept)
{
    size_t count = found->bursts.count, bytes = count * sizeof(BurstPoint);
    if (count == 0 || bytes > records->events.count * sizeof(Event)) {
        column_copy(pool, &kept->bursts, &found->bursts);
        return;
    }
    kept->bursts.at = memcpy(records->events.at, found->bursts.at, bytes);
    kept->bursts.count = kept->bursts.capacity = count;
}

static void walk_threads(Points *points, RegionSums *sums)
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
            const Thread *records = &selection->trace->threads[thread];
            column_restart(pool, &found.bursts, records->lines.count);
            for (burst_walk_restart(&walk, selection, thread); burst_walk_next(&walk);) {
                region_sums_add(&own, &walk);
                column_push(
                    pool, &found.bursts,
                    (BurstPoint){walk.burst->begin_ns, walk.burst->end_ns, burst_point(&walk)});
            }
            keep_points(pool, &found, records, &points->threads[thread]);
        }
        region_sums_merge(sums, &own);
        column_clear(&found.bursts);
    }
}

static void drop_records(Thread *records, const ThreadPoints *points)
{
    Thread left = {.origins = records->origins};
    records->origins.at = NULL;
    if ((void *)records->events.at == points->bursts.at)
        records->events.at = NULL;
    thread_clear(records);
    *records = left;
}

Points *label_take_points(Roofline *roofline, Trace *trace, const RooflineOptions *options,
                          GError **error)
{
    g_autoptr(Points) points = points_new_empty(roofline);
    g_auto(RegionSums) sums;
    region_sums_init(&sums, roofline->selection);
    walk_threads(points, &sums);
    for (uint32_t thread = 0; thread < points->thread_count; thread++)
        drop_records(&trace->threads[thread], &points->threads[thread]);
    /* No burst is left here, so this adds only those of the other ranks. */
    if (trace->job->ranks)
        region_sums_add_selection(&sums, roofline->selection);
    return roofline_finish(roofline, options, &sums, error) ? g_steal_pointer(&points) : NULL;
}
