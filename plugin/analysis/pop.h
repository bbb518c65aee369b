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
    POP_COMPUTATION,
    POP_INSTRUCTIONS,
    POP_IPC_SCALING,
    POP_FREQUENCY_SCALING,
    POP_EFFICIENCY_COUNT, /* the rest are plain figures */
    POP_ELAPSED = POP_EFFICIENCY_COUNT,
    POP_IDEAL,
    POP_SPEEDUP,
    POP_IPC,
    POP_FREQUENCY,
    POP_GFLOPS,
    POP_DISTANCE,
    POP_METRIC_COUNT,
} PopMetricId;

/* Which hierarchy people are shown. */
typedef enum {
    POP_MPI = 1,
    POP_OPENMP = 2,
    POP_HYBRID = 4,
} PopModel;

/* "mpi", "openmp" or "hybrid" */
const char *pop_model_name(PopModel model);

typedef struct {
    const char *key, *title;
    int depth;         /* in the hierarchy */
    unsigned models;   /* the PopModels that show it */
    const char *cause; /* of a low value */
} PopMetric;

const PopMetric *pop_metric(PopMetricId id);

typedef struct {
    PopModel model; /* 0 to choose by the traces */
    bool is_additive, is_weak;
    const PopRun *reference; /* NULL for the run with the fewest threads */
} PopChoices;

typedef struct {
    const PopRun *run;
    char *label;                 /* short, and different for each */
    double at[POP_METRIC_COUNT]; /* NaN is no value */
} PopColumn;

typedef struct {
    PopChoices choices; /* with the defaults filled in */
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
/* The lowest efficiency of a run, among those that are not shown broken down further. */
PopMetricId pop_largest_loss(const Pop *pop, const PopColumn *column);
