/* The selected bursts, stored by thread, for uses that cannot take them in one walk. */
#pragma once

#include "base/output.h"
#include "roofline/roofline.h"

typedef struct {
    int64_t begin_ns, end_ns; /* of the whole burst */
    Point point;
} BurstPoint;

/* What only a listing of bursts needs. */
typedef struct {
    int64_t begin_ns, selected_ns; /* of the burst's selected time */
    int64_t region;                /* that has most of it */
    double isa_shares[ISA_COUNT];
} BurstDetail;

typedef struct {
    COLUMN(BurstPoint) bursts;   /* in time order */
    COLUMN(BurstDetail) details; /* one for each, if asked for */
} ThreadPoints;

typedef struct {
    const Roofline *roofline;
    uint32_t thread_count;
    ThreadPoints *threads;
} Points;

/* The roofline must outlive the result; the trace's records need not. */
Points *points_new(const Roofline *roofline, bool with_details);
Points *points_new_empty(const Roofline *roofline);
void points_free(Points *points);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Points, points_free)

/* Appends the text of one burst. Called from several workers at once. */
typedef void (*BurstFormatter)(GString *text, const Points *points, uint32_t thread, size_t burst,
                               const void *data);
/* Writes all bursts by thread and then time, formatting them in parallel. */
MUST_CHECK bool points_write(const Points *points, Output *output, BurstFormatter format,
                             const void *data, GError **error);
