/* Where the time goes, by function, MPI call or sample. */
#pragma once

#include "analysis/calltree.h"
#include "run/grouping.h"
#include "run/spans.h"

enum {
    PROFILE_STACK_MAX = 100, /* Extrae has one event type for each depth of a sample's stack */
};

/* Hardware counters and software counts are read at different times, so each has its own bursts. */
typedef enum {
    METER_HARDWARE,
    METER_SOFTWARE,
    METER_COUNT,
} MeterKind;

typedef enum {
    SLOT_UNUSED,
    SLOT_COUNTER, /* + a MeterKind; `index` is its place in `counters` */
    SLOT_MARK =
        SLOT_COUNTER + METER_COUNT, /* + a MeterKind; ends a burst, as a change of set does */
    SLOT_REGION = SLOT_MARK + METER_COUNT, /* `index` is its place in the grouping's types */
    SLOT_CALLER,                           /* `index` is its depth in a sample's stack, from 1 */
} SlotKind;

typedef struct {
    uint16_t kind, index;
} SlotUse;

typedef struct {
    const Trace *trace;
    Grouping grouping;
    bool is_mpi;
    GArray *counters; /* of Hardware */
    CallTree tree;    /* the sum of the threads that have any region */

    SlotUse *slots; /* private */
    Span period;
} Profile;

/* Before the load. `by` is the option's text, or NULL for the first kind that the trace has. */
MUST_CHECK bool profile_want(Trace *trace, const char *by, GError **error);
/* After it, with the same `by`. */
MUST_CHECK Profile *profile_new(const Trace *trace, const char *by, GError **error);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* A new string; the trace's own bytes. */
char *profile_region_name(const Profile *profile, int64_t region);

/* For profile_new. Fills a fresh tree from one thread's records. */
void profile_walk(const Profile *profile, uint32_t thread, CallTree *tree);
