/* What --by groups time by. A region is a 64-bit key, which only its grouping can name. */
#pragma once

#include "run/counted.h"
#include "run/regions.h"
#include "trace/window.h"

typedef enum {
    GROUP_BY_NOTHING,
    GROUP_BY_THREAD,
    GROUP_BY_WINDOW,
    GROUP_BY_NESTING,   /* an event enters a region, and 0 ends the innermost */
    GROUP_BY_LATEST,    /* an event replaces the region */
    GROUP_BY_CALL_SITE, /* an event names the stretch of Running time that it ends */
    GROUP_BY_SAMPLE,    /* an event names the Running time since the one before */
} GroupingRule;

enum {
    GROUPING_TYPES_MAX = 5,
    GROUPING_NAMES = 2, /* a call site has a line and a function */
};

/* Time that no event names. Key 0 is the rest of it. */
#define REGION_START_UP INT64_MAX
#define REGION_NOT_RUNNING (INT64_MAX - 1)
/* No region: where loops.h gathers the total. */
#define REGION_ALL_BURSTS INT64_MIN

typedef struct {
    const char *name;  /* for --by; NULL for a plain event type */
    const char *title; /* "user function" */
    GroupingRule rule;
    int64_t types[GROUPING_TYPES_MAX + 1]; /* they end with 0 */
    bool has_own_counts;                   /* its regions are loops: see loops.h */
    bool is_not_running;                   /* its regions are not computation */
    bool is_of_gpus;                       /* its regions are on GPU streams */

    /* Set by grouping_choose. */
    bool is_fallback; /* to threads, for want of the usual regions */
    const Trace *trace;
    const Window *window;
    RegionTypes region_types; /* for samples, the time off the CPU */
    int name_slots[GROUPING_NAMES];
    IntMap first_namesakes[GROUPING_NAMES]; /* for a value whose label a lower one has too */
} Grouping;

/* For `by`, where regions do not matter: all bursts are one, and nothing is loaded for it. */
#define BY_NOTHING "(nothing)"

/* The groupings that have a name, in the order in which the default is sought; ends with {0}. */
const Grouping *groupings_named(void);

/* Before the load. `by` is the option's text, or NULL for all that could be the default. */
MUST_CHECK bool grouping_want(Trace *trace, const char *by, GError **error);
/* After the load, into a zeroed grouping. `window` may be NULL. All MPI ranks must call it. */
MUST_CHECK bool grouping_choose(Grouping *grouping, const Trace *trace, const char *by,
                                const Window *window, GError **error);
void grouping_clear(Grouping *grouping);
/* Whether the loaded trace has the events of a named grouping. All MPI ranks must call it. */
bool grouping_is_possible(const Grouping *grouping, const Trace *trace, const Window *window);

/* A new string; the trace's own bytes, so escape it where it is shown. */
char *grouping_region_name(const Grouping *grouping, int64_t region);
/* 0xRRGGBB from the window's legend, or -1. */
int32_t grouping_region_colour(const Grouping *grouping, int64_t region);

/* The key of a call site or a sample. That of GROUP_BY_WINDOW is the window_value_key. */
int64_t grouping_region_of_names(const Grouping *grouping, const int64_t names[GROUPING_NAMES]);

static inline bool grouping_is_sampled(const Grouping *grouping)
{
    return grouping->rule == GROUP_BY_SAMPLE;
}

/* Whether the region is only what no event named. */
static inline bool region_is_unnamed(const Grouping *grouping, int64_t region)
{
    return grouping->rule >= GROUP_BY_NESTING &&
           (region == 0 || region >= REGION_NOT_RUNNING ||
            (grouping->has_own_counts && region == LOOP_OF_OVERHEAD));
}
