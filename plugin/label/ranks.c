#include "label/ranks.h"

#include "base/ranks.h"

typedef struct {
    int64_t begin_ns, end_ns;
    Point point;
    uint32_t thread;
    uint8_t elsewhere;
} Delivery;

/* The rank that parsed the first line at a time. Times must come in rising order. */
static int origin_at(const Thread *thread, size_t *cursor, int64_t time_ns)
{
    while (thread->origins.at[*cursor].time_ns < time_ns)
        ++*cursor;
    return thread->origins.at[*cursor].rank;
}

static void pack_thread(const Points *owned, uint32_t index, Parcels *parcels)
{
    const Trace *trace = owned->roofline->trace;
    const ThreadPoints *points = &owned->threads[index];
    size_t cursor = 0;
    for (size_t i = 0; i < points->bursts.count; i++) {
        const BurstPoint *burst = &points->bursts.at[i];
        bool is_followed = i + 1 < points->bursts.count && burst[1].begin_ns == burst->end_ns;
        int first = origin_at(&trace->threads[index], &cursor, burst->begin_ns);
        int last = is_followed ? -1 : origin_at(&trace->threads[index], &cursor, burst->end_ns);
        Delivery delivery = {burst->begin_ns, burst->end_ns, .thread = index,
                             .elsewhere = last == first ? 0 : LABEL_AT_END};
        points_get(owned, index, i, &delivery.point);
        parcel_add(trace->job, &parcels->at[first], &delivery, sizeof delivery);
        delivery.elsewhere = LABEL_AT_BEGIN;
        if (last >= 0 && last != first)
            parcel_add(trace->job, &parcels->at[last], &delivery, sizeof delivery);
    }
}

Points *label_fetch_bursts(const Points *owned, LabelFlags *elsewhere)
{
    const Job *job = owned->roofline->trace->job;
    g_autoptr(Parcels) parcels = parcels_new(job);
    for (uint32_t thread = 0; thread < owned->thread_count; thread++)
        pack_thread(owned, thread, parcels);
    ranks_exchange(job, parcels);

    Points *points = points_new_empty(owned->roofline);
    Delivery delivery;
    for (int rank = 0; rank < parcels->count; rank++)
        while (parcel_take(&parcels->at[rank], &delivery, sizeof delivery)) {
            points_add(points, &points->threads[delivery.thread], delivery.begin_ns,
                       delivery.end_ns, &delivery.point);
            column_push(job->pool, &elsewhere[delivery.thread], delivery.elsewhere);
        }
    return points;
}
