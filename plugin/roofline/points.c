#include "roofline/points.h"

enum {
    BURSTS_PER_BLOCK = 1024
};

static BurstDetail walk_detail(const BurstWalk *walk)
{
    const Counters *counters = walk->selection->counters;
    const Counts *counts = &walk->burst->counts;
    BurstDetail detail = {walk->parts.at[0].begin_ns, walk->selected_ns,
                          burst_walk_main_part(walk)->region};
    counts_isa_shares(counters, counts, detail.isa_shares);
    return detail;
}

Points *points_new_empty(const Roofline *roofline)
{
    uint32_t thread_count = roofline->trace->header->thread_count;
    Points *points = g_new(Points, 1);
    *points = (Points){roofline, thread_count, g_new0(ThreadPoints, thread_count)};
    static const uint16_t always[] = {offsetof(Point, flops),       offsetof(Point, bytes),
                                      offsetof(Point, load_share),  offsetof(Point, double_share),
                                      offsetof(Point, width_bytes), offsetof(Point, moves)};
    memcpy(points->value_offsets, always, sizeof always);
    points->value_count = G_N_ELEMENTS(always);
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++) {
        points->unmeasured.amounts[amount] = NAN;
        if (roofline->counters->amount_masks[amount])
            points->value_offsets[points->value_count++] =
                offsetof(Point, amounts) + amount * sizeof(double);
    }
    return points;
}

void points_add(const Points *points, ThreadPoints *thread, int64_t begin_ns, int64_t end_ns,
                const Point *point)
{
    Pool *pool = points->roofline->trace->job->pool;
    BurstPoint burst = {begin_ns, end_ns, point->threads, (uint32_t)thread->bursts.count};
    column_push(pool, &thread->bursts, burst);
    column_reserve(pool, &thread->values, points->value_count);
    double *row = thread->values.at + thread->values.count;
    for (size_t i = 0; i < points->value_count; i++)
        row[i] = *(const double *)((const char *)point + points->value_offsets[i]);
    thread->values.count += points->value_count;
}

void points_add_walk(const Points *points, ThreadPoints *thread, const BurstWalk *walk)
{
    Point point = burst_point(walk);
    points_add(points, thread, walk->burst->begin_ns, walk->burst->end_ns, &point);
}

void points_get(const Points *points, uint32_t thread, size_t burst, Point *point)
{
    const BurstPoint *stored = &points->threads[thread].bursts.at[burst];
    const double *row = points->threads[thread].values.at + stored->row * points->value_count;
    *point = points->unmeasured;
    point->duration_ns = (double)(stored->end_ns - stored->begin_ns);
    point->threads = stored->threads;
    for (size_t i = 0; i < points->value_count; i++)
        *(double *)((char *)point + points->value_offsets[i]) = row[i];
}

void thread_points_clear(ThreadPoints *thread)
{
    column_clear(&thread->bursts);
    column_clear(&thread->values);
    column_clear(&thread->details);
}

Points *points_new(const Roofline *roofline, bool with_details)
{
    Pool *pool = roofline->trace->job->pool;
    Points *points = points_new_empty(roofline);
#pragma omp parallel num_threads(selection_workers(roofline->selection))
    {
        /* Collecting in one place and copying out leaves no slack in what is kept. */
        ThreadPoints found = {0};
        g_auto(BurstWalk) walk = {0};
#pragma omp for schedule(dynamic, selection_chunk(roofline->selection))
        for (uint32_t thread = 0; thread < points->thread_count; thread++) {
            found.bursts.count = found.values.count = found.details.count = 0;
            for (burst_walk_restart(&walk, roofline->selection, thread); burst_walk_next(&walk);) {
                points_add_walk(points, &found, &walk);
                if (with_details)
                    column_push(pool, &found.details, walk_detail(&walk));
            }
            column_copy(pool, &points->threads[thread].bursts, &found.bursts);
            column_copy(pool, &points->threads[thread].values, &found.values);
            column_copy(pool, &points->threads[thread].details, &found.details);
        }
        thread_points_clear(&found);
    }
    return points;
}

void points_free(Points *points)
{
    for (uint32_t thread = 0; thread < points->thread_count; thread++)
        thread_points_clear(&points->threads[thread]);
    g_free(points->threads);
    g_free(points);
}

typedef struct {
    uint32_t thread;
    size_t burst;
} Place;

typedef struct {
    const Points *points;
    GArray *starts; /* the Place of each block */
    BurstFormatter format;
    const void *data;
} Writing;

static void format_block(GString *text, size_t number, void *data)
{
    const Writing *writing = data;
    const Points *points = writing->points;
    Place at = g_array_index(writing->starts, Place, number);
    for (size_t left = BURSTS_PER_BLOCK; left > 0 && at.thread < points->thread_count;) {
        if (at.burst == points->threads[at.thread].bursts.count) {
            at = (Place){at.thread + 1, 0};
        } else {
            writing->format(text, points, at.thread, at.burst++, writing->data);
            left--;
        }
    }
}

bool points_write(const Points *points, Output *output, BurstFormatter format, const void *data,
                  GError **error)
{
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(Place));
    for (Place at = {0, 0}; at.thread < points->thread_count; at.thread++) {
        size_t count = points->threads[at.thread].bursts.count;
        for (; at.burst < count; at.burst += BURSTS_PER_BLOCK)
            g_array_append_val(starts, at);
        at.burst -= count;
    }
    Writing writing = {points, starts, format, data};
    output_start_parts(output);
    return output_write_blocks(output, starts->len, format_block, &writing, error) &&
           output_join_parts(output, error);
}
