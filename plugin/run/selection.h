/* Which bursts count, for how long, and in which regions. */
#pragma once

#include "run/burst.h"
#include "run/grouping.h"
#include "run/scope.h"

typedef struct {
    const Trace *trace;
    const Counters *counters;
    Grouping grouping;
    Scope scope;
    ThreadKind thread_kind; /* CPU threads, unless a caller asks for others */
    const Window *window;   /* or NULL */
    bool window_masks;      /* only where the window is not 0; true unless a caller turns it off */
    int64_t min_duration_ns;
    unsigned isas, precisions; /* one bit each, or 0 for all */
    double min_value;
    bool all_states;
    /* To break one region down: only the time in `outer_region` of this grouping. Or NULL. */
    const Grouping *outer;
    int64_t outer_region;
} Selection;

/*
 * Adds all that a selection and its run need. Checks the options that need no more than the header,
 * so that a typing slip costs no load.
 */
MUST_CHECK bool selection_want(Trace *trace, const RooflineOptions *options, GError **error);
/* After the load. The counters and the window must outlive the selection. */
MUST_CHECK Selection *selection_new(const Counters *counters, const RooflineOptions *options,
                                    const Window *window, GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)
/* Every Running burst, as one region. It owns nothing, and neither does a copy of a selection. */
Selection selection_of_all(const Counters *counters);

/* Whether it takes other time than selection_of_all. */
bool selection_is_filtered(const Selection *selection);

/* Whether its window, if it has one, masks or groups the bursts. */
static inline bool selection_uses_window(const Selection *selection)
{
    return selection->window_masks || selection->grouping.rule == GROUP_BY_WINDOW;
}

static inline bool selection_has_thread(const Selection *selection, uint32_t thread)
{
    return scope_has_thread(&selection->scope, thread) &&
           selection->counters->run->threads[thread].kind == selection->thread_kind;
}

/* The workers worth starting for one walk over all threads, and how many each takes at a time. */
int selection_workers(const Selection *selection);
int selection_chunk(const Selection *selection);
