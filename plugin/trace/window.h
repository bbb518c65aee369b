/* A semantic window: for each thread, a value over time. */
#pragma once

#include "base/column.h"
#include "base/intmap.h"

typedef struct {
    int64_t begin_ns, end_ns;
    double value;
} Segment;

/* In time order, without overlaps. The value is 0 in any gap. */
typedef COLUMN(Segment) Segments;

typedef struct {
    double first, last; /* the values that it names */
    char *label;        /* or NULL */
    int32_t colour;     /* 0xRRGGBB, or -1 */
} LegendEntry;

typedef struct {
    char *name;
    uint32_t thread_count;
    Segments *threads;   /* some may be borrowed from another thread */
    int64_t rounding_ns; /* how far its times may be off; 0 if they are exact */
    /* A gradient is coloured from `minimum` to `maximum`; otherwise values are codes. */
    bool is_gradient;
    double minimum, maximum;
    GArray *legend; /* of LegendEntry */

    struct {
        IntMap single_entries; /* from the bits of a value to its first entry... */
        GArray *range_entries; /* ...and the indices of those that name several */
    } private;
} Window;

Window *window_new(const char *name, uint32_t thread_count);
void window_free(Window *window);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Window, window_free)

/* Gives an empty thread the segments of `owner`, which must not change afterwards. */
void window_share(Window *window, uint32_t thread, uint32_t owner);

static inline bool segments_are_borrowed(const Segments *segments)
{
    return segments->capacity < segments->count;
}

/* The bits of a value, by which equal values are one key. */
int64_t window_value_key(double value);

/* The label is copied. */
void window_add_legend(Window *window, double first, double last, const char *label,
                       int32_t colour);
/* The first entry that names a value, or NULL. */
const LegendEntry *window_find_legend(const Window *window, double value);
