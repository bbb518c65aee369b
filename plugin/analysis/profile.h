/* Where the time goes, by function, MPI call or sample. */
#pragma once

#include "analysis/calltree.h"
#include "run/selection.h"
#include "run/spans.h"

typedef struct {
    char *name; /* no two are equal */
    const CounterType *type;
    double *counts; /* for each entry of the tree; NaN is no value. NULL if all are. */
} ProfileCounter;

typedef struct {
    const Trace *trace;
    Counters *states;     /* no counters: the selection's bursts are the threads' states */
    Selection *selection; /* of all states */
    CallTree tree;        /* the sum of the threads that ran, or that have any region */

    /* Of the bursts that `report` takes, so that both give one figure. */
    double *running_ns; /* for each entry */
    GArray *counters;   /* of ProfileCounter */
    bool is_estimate;
} Profile;

/* Before the load. Without --by, the regions are of the first kind that the trace has. */
MUST_CHECK bool profile_want(Trace *trace, const RooflineOptions *options, GError **error);
/* After it. Without `all_counters`, only instructions and cycles have counts. */
MUST_CHECK Profile *profile_new(const Trace *trace, const RooflineOptions *options,
                                bool all_counters, GError **error);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* The first counter of an amount, or NULL. */
const ProfileCounter *profile_find_counter(const Profile *profile, Amount amount);

/* For profile_new. Fills a fresh tree from one thread's records; false if it has no time to show.
 */
bool profile_walk(const Profile *profile, uint32_t thread, Span period, CallTree *tree);
