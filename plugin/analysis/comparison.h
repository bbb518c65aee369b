/*
 * A run against a baseline. Filters choose bursts of the run only: the same times, durations or ISA
 * would be other work in the baseline. What they choose is set against that share of the baseline.
 */
#pragma once

#include "analysis/study.h"

/* A whole trace's regions. */
typedef struct {
    Roofline *roofline;
    GHashTable *by_name;
    IntMap rows;             /* by key */
    uint64_t *thread_counts; /* of each region; NULL if both traces have equally many threads */
} ComparedRun;

typedef struct {
    ComparedRun now, before;
} Comparison;

/* Times are NaN for a region that one of the runs lacks. */
typedef struct {
    const Region *before;            /* all of it in the baseline; or NULL */
    double was_ns, now_ns;           /* for the same work, summed over threads */
    double threads_was, threads_now; /* that ran it; both 1 if the traces have equally many */
} Change;

/* Opens the baseline. The caller loads it. */
MUST_CHECK Study *comparison_open_baseline(Job *job, const char *path,
                                           const RooflineOptions *options, GError **error);
/*
 * Serves any time range and any filter of single bursts. --threads applies to both traces if they
 * have equally many. All MPI ranks must call it.
 */
MUST_CHECK Comparison *comparison_new(const Roofline *roofline, const Study *baseline,
                                      const RooflineOptions *options, GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Whether the roofline leaves out bursts that the comparison has. */
bool comparison_is_partial(const Comparison *comparison, const Roofline *roofline);
/* Of one of the roofline's regions, or its total. A partial total covers the regions of both runs.
 */
Change comparison_change(const Comparison *comparison, const Roofline *roofline,
                         const Region *region);
/* Of a region of the baseline. */
Change comparison_of_gone(const Comparison *comparison, const Region *before);
/* A new array of the baseline's Regions that the run lacks; empty for a partial roofline. */
GPtrArray *comparison_gone(const Comparison *comparison, const Roofline *roofline);

/* By the time of a thread. */
static inline double change_speedup(Change change)
{
    return change.was_ns / change.threads_was / (change.now_ns / change.threads_now);
}
