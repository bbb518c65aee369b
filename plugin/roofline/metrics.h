/* The roofline's metrics: one table for labels, views, CSV windows, the module and the page. */
#pragma once

#include "roofline/roofs.h"
#include "run/counters.h"

/* A burst, or a group of bursts, on the roofline. NaN is no value. */
typedef struct {
    double duration_ns; /* in which all this was counted */
    double flops, bytes;
    double load_share, double_share; /* from 0 to 1 */
    double width_bytes;
    uint32_t threads; /* whose roofs it is judged against */
    double moves;     /* loads and stores */
    double amounts[AMOUNT_COUNT];
} Point;

/* In the order of their label events, which are never renumbered. */
typedef enum {
    METRIC_ROOF,
    METRIC_DISTANCE,
    METRIC_DISTANCE_L1,
    METRIC_DISTANCE_L2,
    METRIC_DISTANCE_L3,
    METRIC_DISTANCE_DRAM,
    METRIC_BOUND,
    METRIC_GFLOPS,
    METRIC_INTENSITY,
    METRIC_GBS,
    METRIC_LOAD_PERCENT,
    METRIC_DOUBLE_PERCENT,
    METRIC_WIDTH,
    METRIC_CAUSE,
    METRIC_HEADROOM,
    METRIC_L2_GBS,
    METRIC_L3_GBS,
    METRIC_DRAM_GBS,
    METRIC_LABEL_COUNT, /* the rest are in reports, but not in Paraver */
    METRIC_GIPS = METRIC_LABEL_COUNT,
    METRIC_IPC,
    METRIC_FREQUENCY,
    METRIC_USE_FP, /* these are in the order of their causes */
    METRIC_USE_L1, /* + a Level */
    METRIC_USE_L2,
    METRIC_USE_L3,
    METRIC_USE_DRAM,
    METRIC_USE_ISSUE,
    METRIC_USE_DIVIDER,
    METRIC_COUNT,
} MetricId;

enum {
    LABEL_FIRST_TYPE = 96000001, /* + a MetricId */
    LABEL_LAST_TYPE = 96000099,  /* kept for later metrics */
    LABEL_DECIMALS = 6,
    METRIC_CAP = 1000000,
};

typedef enum {
    ROOF_UNMEASURED,
    ROOF_L1, /* + a Level */
    ROOF_L2,
    ROOF_L3,
    ROOF_DRAM,
    ROOF_NO_FLOPS,
    ROOF_ABOVE,
    ROOF_PEAK,
    ROOF_CODE_COUNT,
} RoofCode;

typedef enum {
    BOUND_UNMEASURED,
    BOUND_MEMORY,
    BOUND_MIXED,
    BOUND_COMPUTE,
    BOUND_CODE_COUNT,
} BoundCode;

/* Values of a label, so never renumbered. */
typedef enum {
    CAUSE_UNMEASURED,
    CAUSE_OFF_CPU,
    CAUSE_FP,
    CAUSE_L1, /* + a Level */
    CAUSE_L2,
    CAUSE_L3,
    CAUSE_DRAM,
    CAUSE_ISSUE,
    CAUSE_DIVIDER,
    CAUSE_DEPENDENCY,
    CAUSE_BRANCHES,
    CAUSE_MEMORY,
    CAUSE_CORE,
    CAUSE_UNKNOWN,
    CAUSE_COUNT,
} Cause;

typedef struct {
    const char *name;
    int32_t colour;  /* 0xRRGGBB */
    const char *key; /* of a cause, in CSV and JSON */
} Code;

/* What a trace must have for a metric. */
typedef enum {
    NEEDS_ROOFS = 1,
    NEEDS_FLOPS = 2,
    NEEDS_WORK = 4, /* FLOPs, or loads and stores */
    NEEDS_L2 = 8,   /* << (a Level - LEVEL_L2): that level's traffic */
    NEEDS_L3 = 16,
    NEEDS_DRAM = 32,
    NEEDS_ANY_USE = 64,
    NEEDS_USER_FUNCTIONS = 128, /* only views do */
} Needs;

typedef struct {
    const char *key;      /* "distance_l1": in columns and file names */
    const char *function; /* "CARM Distance L1": the semantic function; NULL if there is none */
    const char *title;    /* for people, with the unit */
    Needs needs;
    const Code *codes; /* indexed by value; NULL for a real number */
    unsigned code_count;
    double view_maximum; /* where a view's gradient ends; 0 to fit it to the trace */
    bool adds_up;        /* over threads */
} Metric;

const Metric *metric_get(MetricId id);
/* By the semantic function's name; METRIC_LABEL_COUNT if there is none. */
MetricId metric_find_function(const char *name);

/* The use that makes a cause from CAUSE_FP to CAUSE_DIVIDER. */
static inline MetricId metric_of_use(Cause cause)
{
    return METRIC_USE_FP + (cause - CAUSE_FP);
}

/* What a point is judged against; see limits.h. NaN is unknown. */
typedef struct {
    const Roofs *roofs; /* or NULL */
    double busy_ghz;    /* of the trace */
    double clock_ghz;   /* of the machine, for a trace that counts no cycles */
    double issue_width, divisions_per_ns, line_bytes;
    bool assumes_issue_width, knows_operand_width, sees_prefetches, has_no_l3;
} Model;

/* NaN is no value; intensity and headroom may be infinite. */
typedef struct {
    double at[METRIC_COUNT];
    /* The cause's further evidence: the shares of the cycles that these would fill. */
    double chain_share, misprediction_share;
    double miss_share, most_miss_share; /* as counted; and if uncounted misses all went to DRAM */
    bool hangs_on_width;                /* another operand width would give another cause */
    bool lacks_samples;                 /* its time is too uncertain for its rates to give one */
} Verdict;

/* Only the metrics before METRIC_CAUSE, from the point's FLOPs and bytes. `roofs` may be NULL. */
void metrics_place(const Point *point, const Roofs *roofs, Verdict *verdict);
void metrics_compute(const Point *point, const Model *model, Verdict *verdict);

static inline Cause verdict_cause(const Verdict *verdict)
{
    return (Cause)verdict->at[METRIC_CAUSE];
}

/* A value as labels and semantic functions give it: 0 for no value, and capped. */
static inline double metric_for_paraver(double value)
{
    return value >= 0 ? MIN(value, METRIC_CAP) : 0;
}

/* The time that reaching a roof at this distance would save; NaN if there is no distance. */
double metrics_gain_ns(double time_ns, double distance);
