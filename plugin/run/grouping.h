/* What --by groups bursts by. A region is a 64-bit key, which only its grouping can name. */
#pragma once

#include "run/burst.h"
#include "trace/window.h"

typedef enum {
    GROUP_BY_NOTHING,
    GROUP_BY_THREAD,
    GROUP_BY_WINDOW,
    GROUP_BY_NESTING, /* an event enters a region, and 0 ends the innermost */
    GROUP_BY_LATEST,  /* an event replaces the region */
    GROUP_BY_ENDING,  /* an event names the burst that it ends */
} GroupingRule;

typedef struct {
    const char *name;  /* for --by; NULL for a plain event type */
    const char *title; /* "user function" */
    GroupingRule rule;
    int64_t types[BURST_NAMES]; /* 0 for none */
    bool is_sampled;

    /* Set by grouping_choose. */
    int slots[BURST_NAMES];
    const Trace *trace;
    const Window *window;
} Grouping;

/* For `by`, where regions do not matter: all bursts are one, and nothing is loaded for it. */
#define BY_NOTHING "(nothing)"

/* The groupings that have a name, in the order in which the default is sought; ends with {0}. */
const Grouping *groupings_named(void);

/* Before the load. `by` is the option's text, or NULL for whatever the default will be. */
MUST_CHECK bool grouping_want(Trace *trace, const char *by, GError **error);
/* After the load. `window` may be NULL. */
MUST_CHECK bool grouping_choose(Grouping *grouping, const Trace *trace, const char *by,
                                const Window *window, GError **error);
/* Whether the loaded trace has the events of a named grouping. */
bool grouping_is_possible(const Grouping *grouping, const Trace *trace, const Window *window);

/* A new string; the trace's own bytes, so escape it where it is shown. */
char *grouping_region_name(const Grouping *grouping, int64_t region);
/* 0xRRGGBB from the window's legend, or -1. */
int32_t grouping_region_colour(const Grouping *grouping, int64_t region);

/* Extrae writes a long name as "a_lo..name [a_long_name]". The whole name, as a new string. */
char *label_unshortened(const char *label);

/* The key of GROUP_BY_ENDING. That of GROUP_BY_WINDOW is the window_value_key. */
int64_t region_of_names(const int64_t names[BURST_NAMES]);
