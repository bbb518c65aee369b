/* The POP metrics of a set of runs. */
#pragma once

#include "analysis/pop_run.h"

typedef enum {
    POP_GLOBAL,
    POP_PARALLEL,
    POP_LOAD_BALANCE,
    POP_COMMUNICATION,
    POP_SERIALISATION,
    POP_TRANSFER,
    POP_PROCESS,
    POP_MPI_LOAD_BALANCE, /* these four mirror the four above */
    POP_MPI_COMMUNICATION,
    POP_MPI_SERIALISATION,
    POP_MPI_TRANSFER,
    POP_THREAD,
    POP_OPENMP_REGION,
    POP_SERIAL_REGION,
    POP_BSC_MPI_PARALLEL,
    POP_BSC_MPI_LOAD_BALANCE, /* and these four */
    POP_BSC_MPI_COMMUNICATION,
    POP_BSC_MPI_SERIALISATION,
    POP_BSC_MPI_TRANSFER,
    POP_BSC_OPENMP_PARALLEL,
    POP_BSC_OPENMP_LOAD_BALANCE,
    POP_BSC_OPENMP_COMMUNICATION,
    POP_OFFLOAD,
    POP_COMPUTATION,
    POP_INSTRUCTIONS,
    POP_IPC_SCALING,
    POP_FREQUENCY_SCALING,
    POP_DEVICE_GLOBAL,
    POP_DEVICE_PARALLEL,
    POP_DEVICE_LOAD_BALANCE,
    POP_DEVICE_COMMUNICATION,
    POP_DEVICE_ORCHESTRATION,
    POP_DEVICE_COMPUTATION,
    POP_IO,
    POP_IO_LOAD_BALANCE,
    POP_ON_CPU,
    POP_EFFICIENCY_COUNT, /* the rest are plain figures */
    POP_ELAPSED = POP_EFFICIENCY_COUNT,
    POP_IDEAL,
    POP_SPEEDUP,
    POP_IPC,
    POP_FREQUENCY,
    POP_GFLOPS,
    POP_DISTANCE,
    POP_FLOPS_SHARE, /* from here on, shares */
    POP_FLUSH_SHARE,
    POP_POSIX_IO_SHARE,
    POP_MPI_IO_SHARE,
    POP_METRIC_COUNT,
} PopMetricId;

/* As --model takes it. */
const char *pop_model_name(PopModel model);

typedef struct {
    const char *key, *title;
    int depth;         /* in the hierarchy */
    unsigned models;   /* the PopModels that show it */
    const char *cause; /* of a low value; NULL if it is never blamed */
    unsigned losses;   /* one bit for each Loss whose place may be its own */
} PopMetric;

const PopMetric *pop_metric(PopMetricId id);

typedef enum {
    SCALING_BY_TRACES,
    SCALING_STRONG,
    SCALING_WEAK,
} Scaling;

typedef struct {
    PopModel model; /* 0 to choose by the traces */
    bool is_additive;
    Scaling scaling;
    const PopRun *reference; /* NULL for the run with the fewest threads */
} PopChoices;

typedef struct {
    const PopRun *run;
    char *label;                 /* short, and different for each */
    double at[POP_METRIC_COUNT]; /* NaN is no value */
} PopColumn;

typedef struct {
    PopChoices choices;        /* with the defaults filled in */
    const char *scaling_basis; /* what told the scaling; NULL if it was given, or nothing did */
    bool is_scaling_assumed;
    size_t count;
    PopColumn *columns; /* the fewest threads first */
    /* What people are shown: the model's metrics, where they tell something. */
    PopMetricId shown[POP_METRIC_COUNT];
    size_t shown_count;
} Pop;

/* There is at least one run. The runs must outlive the result. */
Pop *pop_new(PopRun *const *runs, size_t count, PopChoices choices);
void pop_free(Pop *pop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pop, pop_free)

/* How far a shown metric is indented. */
int pop_depth(const Pop *pop, PopMetricId id);

/* The parallel efficiency of one of a run's periods; NaN if tracing was off in all of it. */
static inline double pop_period_efficiency(const PopRun *run, uint32_t period)
{
    return spread_mean_ns(&run->periods[period].useful) / run->periods[period].elapsed_ns;
}

typedef struct {
    PopMetricId id;
    bool is_small; /* no loss is worth a word */
    Loss loss;     /* the run's loss that explains it, or LOSS_COUNT */
    PopPlace place;
} PopLoss;

/* The lowest efficiency of a run, among those that are not shown broken down further. */
PopLoss pop_largest_loss(const Pop *pop, const PopColumn *column);
