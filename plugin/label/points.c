#include "label/points.h"

/* Fills the empty column `to` as column_copy does, but in the memory of `spent` if that has room.
 */
#define copy_over(pool, to, from, spent)                                                           \
    ((from)->count > 0 &&                                                                          \
             (from)->count * sizeof *(from)->at <= (spent)->count * sizeof *(spent)->at            \
         ? (void)((to)->at = memcpy((spent)->at, (from)->at, (from)->count * sizeof *(from)->at),  \
                  (to)->count = (to)->capacity = (from)->count, (spent)->at = NULL)                \
         : (void)(column_copy(pool, to, from)))

/* A thread's points mostly fit over its records, so that labelling needs no more memory. */
static void replace_records(Pool *pool, Thread *records, const ThreadPoints *found,
                            ThreadPoints *kept)
{
    copy_over(pool, &kept->bursts, &found->bursts, &records->lines);
    copy_over(pool, &kept->values, &found->values, &records->events);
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
            found.bursts.count = found.values.count = 0;
            for (burst_walk_restart(&walk, selection, thread); burst_walk_next(&walk);) {
                region_sums_add(&own, &walk);
                points_add_walk(points, &found, &walk);
            }
            replace_records(pool, &trace->threads[thread], &found, &points->threads[thread]);
        }
        region_sums_merge(sums, &own);
        thread_points_clear(&found);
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
