/*
 * The roofline of a trace: its counters, the selected bursts by region, and the roofs over them.
 *
 *     roofline_want(trace, &options, error) && trace_load(trace, error)
 *     g_autoptr(Roofline) roofline = roofline_new(trace, &options, window, error);
 *
 * Single bursts are not stored: walk them with a BurstWalk over `roofline->selection`, and give
 * burst_point() and `roofline->model` to metrics_compute().
 */
#pragma once

#include "roofline/region.h"

typedef struct {
    const Trace *trace;
    const Run *run;
    Counters *counters;
    Selection *selection;
    Machine *machine; /* NULL if no roofs were found; likewise `roofs` */
    Roofs *roofs;
    Workload workload; /* of the whole trace, so that no filter changes the roofs */
    Model model;

    Region total;
    COLUMN(Region) regions; /* the longest first */
} Roofline;

/* Also refuses bad options, as far as that can be known before the load. An MPI collective. */
MUST_CHECK bool roofline_want(Trace *trace, const RooflineOptions *options, GError **error);

/*
 * One pass over the bursts. `window` may be NULL; it and the trace must outlive the result. A trace
 * without counters has only times. An empty selection is no failure: `total.bursts` is 0.
 */
MUST_CHECK Roofline *roofline_new(const Trace *trace, const RooflineOptions *options,
                                  const Window *window, GError **error);
void roofline_free(Roofline *roofline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roofline, roofline_free)

/*
 * roofline_new in steps, for a caller that adjusts the selection or has its own walk over the
 * bursts: prepare, fill a sums, and finish.
 */
MUST_CHECK Roofline *roofline_prepare(const Trace *trace, const RooflineOptions *options,
                                      const Window *window, GError **error);
MUST_CHECK bool roofline_finish(Roofline *roofline, const RooflineOptions *options,
                                const RegionSums *sums, GError **error);

/*
 * Where one region has over 80% of the time: that region's time by the next kind of region that
 * tells more, as a new roofline which `roofline` must outlive. Otherwise NULL. The trace must have
 * the events of all groupings.
 */
Roofline *roofline_break_down(const Roofline *roofline, const RooflineOptions *options);

/* Which of the metrics' needs the trace and its roofs meet. */
Needs roofline_meets(const Roofline *roofline);

static inline bool roofline_has_metric(const Roofline *roofline, MetricId id)
{
    return (metric_get(id)->needs & ~roofline_meets(roofline)) == 0;
}

/* Whether the trace counts anything that the model uses. */
static inline bool roofline_has_counts(const Roofline *roofline)
{
    return roofline->counters->count > 0;
}

/* For a command that has nothing to show without counts. The error says what to record. */
MUST_CHECK bool roofline_require_counts(const Roofline *roofline, GError **error);

/* What to say where there are no roofs. */
#define ROOFLINE_NO_ROOFS_ADVICE                                                                   \
    "pass --roofs with the machine's CARM results or keep just that one roofs file beside the "    \
    "trace; "                                                                                      \
    "'prvroof roofs measure' makes them, on the machine that ran the program"

/* Tells the user if single bursts lack values, which none of them can tell by itself. */
void roofline_note_split_counters(const Roofline *roofline);
