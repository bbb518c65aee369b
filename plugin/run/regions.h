/* The one stack of regions: events that enter a function or a call, and zeros that leave it. */
#pragma once

#include "run/event_walk.h"

typedef enum {
    NESTING_STACKS,   /* a value enters a region, and 0 leaves the innermost */
    NESTING_REPLACES, /* any value leaves the innermost, and all but 0 enter another */
} Nesting;

/* Which event types make regions. The types of one stack nest in each other. */
typedef struct {
    const Trace *trace;
    unsigned stack_count;
    /* By slot; NULL while there is no type. */
    bool *slots;
    struct {
        Nesting nesting;
        unsigned stack;
    } * uses;
} RegionTypes;

/* Start `types` as {trace}. A type that the loaded trace lacks is passed over. */
void region_types_add(RegionTypes *types, int64_t type, Nesting nesting, unsigned stack);
/* Types that nest on one stack. The list ends with 0. */
RegionTypes region_types_of(const Trace *trace, const int64_t *list, Nesting nesting);
void region_types_clear(RegionTypes *types);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegionTypes, region_types_clear)

typedef struct {
    int64_t value, begin_ns;
    int slot;
    size_t mark; /* the caller's own, from the entry to the exit */
} OpenRegion;

typedef COLUMN(OpenRegion) RegionStack;

/*
 * Gives a thread's entries and exits in order. Each entry gets its exit, at the thread's end if the
 * trace has none. An exit without an entry, as at the start of a cut, is passed over.
 *
 *     g_auto(RegionWalk) walk = {0};
 *     for (region_walk_start(&walk, types, thread, end_ns); region_walk_next(&walk);) ...
 */
typedef struct {
    bool enters;
    bool is_cut_short; /* an exit that the trace does not have */
    int64_t time_ns;
    OpenRegion *region; /* it lasts until the next step; the regions around it lie before it */
    size_t depth;       /* how many those are */
    size_t event_end;   /* the index of the event that made this step, + 1 */

    struct {
        const RegionTypes *types;
        RegionStack *stacks;
        EventWalk next;
        bool has_next, has_left_for_next;
        unsigned closed_stacks;
        int64_t end_ns;
    } private;
} RegionWalk;

/* `walk` is zeroed, or was used with the same types. No step is later than `end_ns`. */
void region_walk_start(RegionWalk *walk, const RegionTypes *types, uint32_t thread, int64_t end_ns);
bool region_walk_next(RegionWalk *walk);
void region_walk_clear(RegionWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegionWalk, region_walk_clear)

/*
 * The value of the first stack's innermost region at a time, or 0; lowers `until_ns` to where that
 * may change. The times must not go back.
 */
int64_t region_walk_innermost(RegionWalk *walk, int64_t time_ns, int64_t *until_ns);
