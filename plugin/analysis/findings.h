/* What to fix first: the largest losses of a run, in thread time. No time counts in two of them. */
#pragma once

#include "analysis/loads.h"
#include "analysis/variance.h"
#include "roofline/roofline.h"

/* A smaller share of the run is not worth anybody's attention. */
#define FINDING_LEAST_SHARE 0.05

enum {
    FINDINGS_MAX = 5,
    FINDING_REGIONS_MAX = 3,
};

typedef enum {
    FINDING_CAUSE, /* of the regions that share one */
    FINDING_SERIAL,
    FINDING_OPENMP_IMBALANCE,
    FINDING_IMBALANCE,
    FINDING_COMMUNICATION,
    FINDING_IO,
    FINDING_VARIANCE,
    FINDING_IDLE, /* off the CPU outside the regions' time, in a recording */
} FindingKind;

typedef struct {
    FindingKind kind;
    double time_ns; /* the most that can be gained, summed over threads */

    /* Where it is: the largest first. They are of one of the findings' rooflines. */
    const Region *regions[FINDING_REGIONS_MAX];
    const Grouping *groupings[FINDING_REGIONS_MAX]; /* that of each */
    size_t region_count;                            /* of all, listed or not */

    union {
        struct {
            Cause cause;
        } computation;
        struct {
            double length_ns; /* on a rank's first thread */
            bool is_off_cpu;
        } serial;
        Spread imbalance;
        struct {
            double length_ns; /* in which even the busiest rank does not compute */
            bool is_mpi, has_gpu;
        } communication;
        struct {
            uint32_t busiest;
            double length_ns;
            bool is_flush;
        } io;
        Slowdown variance;
    };
} Finding;

typedef struct {
    const Roofline *roofline;
    Roofline *breakdown; /* of its dominant region; or NULL */
    /* Of the judged period alone, where the roofline's regions do not set the rest apart; or NULL.
     */
    Roofline *narrowed, *narrowed_breakdown;
    Span period; /* that is judged: the scope, without start-up and shutdown */
    uint32_t thread_count;
    double run_ns;       /* the thread time of which shares are taken */
    double start_up_ns;  /* thread time that is left out as start-up, or with tracing off */
    double unjudged_ns;  /* of computation that has no headroom, for want of counters or roofs */
    double running_ns;   /* in the scope, start-up included, whether in a burst or not */
    bool judges_waiting; /* false where useful time is not known, and with --all-states */
    size_t count;
    Finding at[FINDINGS_MAX]; /* the largest first */
} Findings;

/* Before the load. */
MUST_CHECK bool findings_want(Trace *trace, GError **error);
/* The roofline must outlive the result. All MPI ranks must call it. */
Findings *findings_new(const Roofline *roofline, const RooflineOptions *options);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/* Adds the worst of a variance's findings, which takes more than the roofline's one walk. */
void findings_add_variance(Findings *findings, const Variance *variance);

/* `serial`, `imbalance`, `communication`, `io`, `variance`, or a cause's key. */
const char *finding_key(const Finding *finding);
