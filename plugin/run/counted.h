/* The event types of a recording that was counted in software. They are never renumbered. */
#pragma once

enum {
    COUNTED_KINDS_MAX = 26,
    EVENT_FIRST_COUNTED = 96100020, /* counters, which share/counters/counted.xml describes */
    EVENT_WINDOW_NS = 96100046,     /* counters of what ran in the cache model's windows */
    EVENT_WINDOW_INSTRUCTIONS = 96100047,
    EVENT_KERNEL_NS = 96100048,   /* a counter too, but sampled */
    EVENT_NOT_COUNTED = 96100049, /* ends a burst that ran in part natively */

    /* At each sample. Its three times add up to the CPU time since the last. */
    EVENT_LOOP = 96100050,
    EVENT_COUNTED_NS = 96100051,
    EVENT_NATIVE_NS = 96100052,
    EVENT_OVERHEAD_NS = 96100053,

    /* Now and then, each loop's counts since the last such line. The others follow the first. */
    EVENT_COUNTS_OF_LOOP = 96100060,
    EVENT_LOOP_TRIPS = 96100061, /* in hundredths, for each entry, over the whole run */
    EVENT_LOOP_WINDOW_INSTRUCTIONS = 96100062, /* those that ran in the cache model's windows */
    EVENT_FIRST_LOOP_COUNT = 96100070,         /* in the order of the counters */
    EVENT_LAST_LOOP_COUNT = EVENT_FIRST_LOOP_COUNT + COUNTED_KINDS_MAX - 1,
};

/* The value of EVENT_LOOP for time in the recorder, the copier or the cache model. */
#define LOOP_OF_OVERHEAD 1
