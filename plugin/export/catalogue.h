/* Which event types and states an export takes, what they become, and their names. */
#pragma once

#include "trace/trace.h"

/* A slice is a call or a state. A track is a thread's row in the viewer, on which slices nest. */
typedef enum {
    TRACK_CALLS,
    TRACK_STATES,
    TRACK_ROOFS,
    TRACK_COUNT,
} TrackKind;

/* What the events of one type become. */
typedef enum {
    USE_NONE,
    USE_NESTING,   /* a value starts a slice, and 0 ends the innermost */
    USE_REPLACING, /* any value ends the slice, and all but 0 start another */
    USE_COUNT,     /* a hardware counter: what was counted since the thread's last reading */
    USE_LEVEL,     /* a number that holds until the next */
} EventUse;

typedef struct {
    EventUse use;
    TrackKind track;
    uint32_t counter; /* an index into `counters` */
    IntMap regions;   /* by value: an index into `regions`, or CATALOGUE_LEFT_OUT */
} TypeExport;

#define CATALOGUE_LEFT_OUT (INTMAP_ABSENT - 1)

/* Names are valid UTF-8, without control characters. */
typedef struct {
    char *name, *category;
    bool is_mpi;
} SliceName;

typedef struct {
    char *name, *description;
    EventUse use;
    int precision;
} CounterName;

typedef struct {
    TypeExport *slots; /* for each of the trace's */
    TypeExport states;
    GArray *regions;  /* of SliceName */
    GArray *counters; /* of CounterName, in the order of their types */
    bool has_messages;

    struct {
        const Trace *trace;
        GPtrArray *patterns;
        GHashTable *counter_names;
    } private;
} Catalogue;

/* Before the load. */
void catalogue_want(Trace *trace);
/* After it. `events` is the text of --events, or NULL. Fails if a name there matches nothing. */
MUST_CHECK Catalogue *catalogue_new(const Trace *trace, const char *events, GError **error);
void catalogue_free(Catalogue *catalogue);

const char *track_name(TrackKind track);

static inline bool use_makes_slices(EventUse use)
{
    return use == USE_NESTING || use == USE_REPLACING;
}
