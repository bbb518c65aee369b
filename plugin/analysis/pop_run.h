/* What the POP metrics need of one trace. It outlives the trace. */
#pragma once

#include "analysis/loads.h"
#include "analysis/replay.h"
#include "run/options.h"

enum {
    POP_PERIODS_MAX = 20,
};

/* Which hierarchy people are shown. */
typedef enum {
    POP_MPI = 1,
    POP_OPENMP = 2,
    POP_HYBRID = 4,
    POP_BSC = 8,
    POP_GPU = 16,
} PopModel;

typedef struct {
    RooflineOptions chosen; /* --by, the scope and the roofs. The strings are borrowed. */
    PopModel model;         /* 0 to choose by the trace */
    bool with_roofs;        /* puts a trace that has FP counters on the roofline too */
    bool whole_run, only_roi;
} PopOptions;

/* Of Running bursts, as `report` gives them. A count is NaN without its counter. */
typedef struct {
    double time_ns, counted_ns, instructions, cycles;
} PopCounts;

static inline double pop_ipc(const PopCounts *counts)
{
    return counts->instructions > 0 && counts->cycles > 0 ? counts->instructions / counts->cycles
                                                          : NAN;
}

static inline double pop_frequency_ghz(const PopCounts *counts)
{
    return counts->cycles > 0 ? counts->cycles / counts->counted_ns : NAN;
}

typedef struct {
    char name[THREAD_NAME_BYTES];
    uint32_t rank; /* in its application, from 0 */
    bool is_judged;
    Activity activity;
    int64_t runtime_ns;     /* in any state but Idle and Tracing disabled */
    int64_t outside_mpi_ns; /* of a rank's first thread */
    PopCounts counts;
} PopThread;

typedef struct {
    char *name;
    bool is_named;
    PopCounts counts;
    uint32_t busiest;  /* the thread with the most Running time in it... */
    double most_ns;    /* ...and that time */
    double longest_ns; /* that any thread is in it, Running or not; NaN if that is not known */
} PopRegion;

/* How the busiest threads, or ranks, compare with the others. A ratio is NaN without its counters.
 */
typedef struct {
    GArray *threads; /* of uint32_t, rising; of a rank, its first. NULL if none stands out. */
    double time_ratio, instruction_ratio, ipc_ratio, frequency_ratio;
} PopImbalance;

/* Where a loss is. */
typedef struct {
    const PopRegion *region; /* NULL if none has much of it */
    double region_share;
    Span when; /* empty if it is spread over the run */
    PopImbalance imbalance;
} PopPlace;

/* Takes the region as the place if it has much of the loss, and more than any before it. */
static inline void pop_place_offer(PopPlace *place, const PopRegion *region, double share)
{
    if (region->is_named && share >= LOSS_PLACE_SHARE && share > place->region_share) {
        place->region = region;
        place->region_share = share;
    }
}

/* The letters are those of docs/pop.md. NaN is no value. */
typedef struct {
    char *path;
    GPtrArray *notes; /* of strings: what the user should know of these figures */
    RunRange range;
    bool has_mpi, is_burst_mode;
    bool compares_ranks; /* it is one application, and N is one time for each of its ranks */
    bool is_lower_bound; /* of the useful time */

    PopThread *threads; /* all of the trace's */
    uint32_t thread_count;
    Loads loads, periods[POP_PERIODS_MAX];
    uint32_t period_count;
    PopCounts counts;
    double on_cpu_share;
    Spread outside_mpi; /* O, over threads */
    Spread devices;     /* G, over devices */
    double most_device_active_ns;

    Replay replay;
    double ideal_ns;          /* Ti */
    bool replays_outside_mpi; /* the replay took O as work, and not N */

    char *region_title;        /* NULL without regions */
    bool regions_end_in_calls; /* each is the computation before a call site */
    COLUMN(PopRegion) regions; /* the longest first */
    PopPlace places[LOSS_COUNT];

    /* On the roofline, as `report` gives it; and the share of the time in which FLOPs were counted.
     */
    double gflops, distance, flops_share;
} PopRun;

/* Whether so much time is enough of the run's useful time to stand for all of it. */
static inline bool pop_covers_run(const PopRun *run, double time_ns)
{
    return time_ns >= 0.9 * (run->loads.useful.sum_ns - run->loads.idle_ns);
}

/* Before the load. */
MUST_CHECK bool pop_want(Trace *trace, const PopOptions *options, GError **error);

/* After it, with the same options. Fails if there is no useful time. The job must outlive it. */
MUST_CHECK PopRun *pop_run_new(const Trace *trace, const PopOptions *options, GError **error);
void pop_run_free(PopRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PopRun, pop_run_free)
