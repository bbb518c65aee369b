/* The selected bursts, stored by thread, for uses that cannot take them in one walk. */
#pragma once

#include "base/output.h"
#include "roofline/roofline.h"

typedef struct {
    int64_t begin_ns, end_ns; /* of the whole burst */
    uint32_t threads;         /* as in its Point */
    uint32_t row;             /* of ThreadPoints.values, which holds the rest of that */
} BurstPoint;

/* What only a listing of bursts needs. */
typedef struct {
    int64_t begin_ns, selected_ns; /* of the burst's selected time */
    int64_t region;                /* that has most of it */
    double isa_shares[ISA_COUNT];
} BurstDetail;

typedef struct {
    COLUMN(BurstPoint) bursts;   /* in time order */
    COLUMN(double) values;       /* Points.value_count a row */
    COLUMN(BurstDetail) details; /* one for each, if asked for */
} ThreadPoints;

typedef struct {
    const Roofline *roofline;
    uint32_t thread_count;
    ThreadPoints *threads;
    /* Where each value of a row is in a Point. Amounts that the trace does not count have none. */
    uint16_t value_offsets[sizeof(Point) / sizeof(double)];
    size_t value_count;
    Point unmeasured;
} Points;

/* The roofline must outlive the result; the trace's records need not. */
Points *points_new(const Roofline *roofline, bool with_details);
Points *points_new_empty(const Roofline *roofline);
void points_free(Points *points);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Points, points_free)

/* Adds a burst to `thread`, which may be a worker's own and not one of the points'. */
void points_add(const Points *points, ThreadPoints *thread, int64_t begin_ns, int64_t end_ns,
                const Point *point);
void points_add_walk(const Points *points, ThreadPoints *thread, const BurstWalk *walk);
void points_get(const Points *points, uint32_t thread, size_t burst, Point *point);
void thread_points_clear(ThreadPoints *thread);

/* Appends the text of one burst. Called from several workers at once. */
typedef void (*BurstFormatter)(GString *text, const Points *points, uint32_t thread, size_t burst,
                               const void *data);
/* Writes all bursts by thread and then time, formatting them in parallel. */
MUST_CHECK bool points_write(const Points *points, Output *output, BurstFormatter format,
                             const void *data, GError **error);
