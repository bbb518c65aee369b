/* A .cfg as it is written: its timelines, and its last histogram. */
#pragma once

#include "view/filter.h"
#include "view/function.h"
#include "view/preferences.h"
#include "view/statistic.h"

enum {
    CFG_BYTES_MAX = 64 << 20,
    CFG_WINDOWS_MAX = 10000,
    CFG_DEPTH_MAX = 200,       /* of derived windows within each other */
    CFG_EXPANDED_MAX = 100000, /* windows below one, where a shared one counts at each use */
    CFG_EXTRA_COMPOSES_MAX = 16,
};

/* A time that can be worked out once the trace's end is known. */
typedef struct {
    double value; /* in ticks, or if `relative` as a share of the trace */
    bool relative;
} CfgTime;

typedef struct {
    CfgTime begin, end;
} CfgPeriod;

typedef struct {
    double value;
    int32_t colour;
} CfgColour;

typedef struct CfgWindow {
    char *name;
    uint32_t index;
    uint64_t line;
    ObjectLevel level;
    const TimeUnit *unit;
    CfgPeriod period;

    /* The functions that make each level's values, and those applied to them afterwards. */
    Call levels[OBJECT_LEVEL_COUNT], composes[OBJECT_LEVEL_COUNT];
    Call top_composes[2 + CFG_EXTRA_COMPOSES_MAX]; /* in the order of their application */
    uint32_t extra_count;

    Filter filter;
    bool has_ambiguous_labels;

    bool is_derived;
    Call operation;
    const struct CfgWindow *parents[2];
    double factors[2];
    int shifts[2];
    uint32_t depth, expanded_count;

    /* One flag an object; NULL selects them all. */
    bool *selected[OBJECT_LEVEL_COUNT];
    uint32_t first_shown, last_shown;

    bool has_codes; /* and not a gradient or a line */
    bool fits_scale, uses_palette;
    double minimum, maximum;
    GArray *palette; /* of CfgColour */
} CfgWindow;

typedef struct {
    const CfgWindow *window; /* NULL for the planes of a 2D histogram */
    bool fits;
    double minimum, maximum, delta;
} CfgAxis;

typedef struct {
    uint64_t line;
    CfgAxis columns, planes;
    const CfgWindow *data;
    const Statistic *statistic;
    CfgPeriod period;
    GArray *rows; /* of uint32_t; NULL leaves the choice to the control window */

    bool fits_to_zero, has_fixed_delta;
    uint32_t column_count; /* 0 if it is not given */
    bool has_selected_plane;
    double selected_plane;

    bool horizontal, hides_columns, short_labels, sorts, sorts_in_reverse;
    Summary sort_by;
} CfgHistogram;

typedef struct {
    char *path;
    GPtrArray *windows;      /* of CfgWindow; at least one */
    CfgHistogram *histogram; /* or NULL */
    bool needs_no_events;    /* some window says so, in Paraver's sense */
} Cfg;

/* The trace, opened but not yet loaded, resolves labels and selections. */
MUST_CHECK Cfg *cfg_read(Job *job, const char *path, const Trace *trace,
                         const Preferences *preferences, GError **error);
void cfg_free(Cfg *cfg);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cfg, cfg_free)

static inline const CfgWindow *cfg_last_window(const Cfg *cfg)
{
    return cfg->windows->pdata[cfg->windows->len - 1];
}

static inline bool cfg_selects(const CfgWindow *window, ObjectLevel level, uint32_t object)
{
    return !window->selected[level] || window->selected[level][object];
}

/* The event types of a window; for a derived one, those of its first parent. */
static inline const Condition *cfg_first_types(const CfgWindow *window)
{
    while (window->is_derived)
        window = window->parents[0];
    return &window->filter.conditions[FILTER_TYPE];
}

/* The level at which a derived window combines its parents. */
static inline ObjectLevel cfg_derived_level(const CfgWindow *window)
{
    return MAX(window->parents[0]->level, window->parents[1]->level);
}

typedef struct {
    double begin, end; /* in ticks */
} Period;

Period cfg_resolve(CfgPeriod period, double trace_end);

/* Why the histogram's windows do not go together, or NULL. */
const char *cfg_histogram_conflict(const CfgHistogram *histogram);
