/* Finds bursts that did the same work, and how fast that work can go. */
#pragma once

#include "run/burst_walk.h"

typedef struct {
    int64_t begin_ns, end_ns;
    int64_t region;
    float work;     /* instructions, or else FLOPs */
    uint32_t group; /* of bursts that are alike */
} WorkBurst;

typedef COLUMN(WorkBurst) WorkBursts;

typedef struct {
    int64_t region;
    size_t count;
    float best_ns_per_work; /* NaN if the group is too small to tell */
} WorkGroup;

typedef struct {
    uint32_t thread_count;
    WorkBursts *threads;
    COLUMN(WorkGroup) groups;
    bool counts_flops;   /* for want of instructions */
    int64_t selected_ns; /* in all bursts, with a measure of work or without */
} Alike;

/* Fails, naming the counter to record, if nothing measures the work. */
MUST_CHECK Alike *alike_find(const Selection *selection, GError **error);
void alike_free(Alike *alike);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Alike, alike_free)
