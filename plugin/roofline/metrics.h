/* The roofline's metrics: one table for labels, views, CSV windows, the module and the page. */
#pragma once

#include "roofline/roofs.h"

/* A burst, or a group of bursts, on the roofline. NaN is no value. */
typedef struct {
    double duration_ns; /* in which the FLOPs and bytes were counted */
    double flops, bytes;
    double load_share, double_share; /* from 0 to 1 */
    double width_bytes;
    uint32_t threads; /* whose roofs it is judged against */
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

typedef struct {
    const char *name;
    int32_t colour; /* 0xRRGGBB */
} Code;

typedef struct {
    const char *key;      /* "distance_l1": in columns and file names */
    const char *function; /* "CARM Distance L1": the semantic function */
    const char *title;    /* for people, with the unit */
    bool needs_roofs;
    const Code *codes; /* indexed by value; NULL for a real number */
    unsigned code_count;
    double view_maximum; /* where a view's gradient ends; 0 to fit it to the trace */
} Metric;

const Metric *metric_get(MetricId id);
/* By the semantic function's name; METRIC_COUNT if there is none. */
MetricId metric_find_function(const char *name);

/* NaN is no value; intensity may be infinite. */
typedef struct {
    double at[METRIC_COUNT];
    double distance_to_highest;
} Verdict;

/* `roofs` may be NULL: then the metrics that need roofs have no value. */
void metrics_compute(const Point *point, const Roofs *roofs, Verdict *verdict);

/* A value as labels and semantic functions give it: 0 for no value, and capped. */
static inline double metric_for_paraver(double value)
{
    return value >= 0 ? MIN(value, METRIC_CAP) : 0;
}

/* The time that reaching a roof at this distance would save; NaN if there is no distance. */
double metrics_gain_ns(double time_ns, double distance);
/* What limits a point, in a few words; NULL if only roofs could tell. */
const char *metrics_describe_limit(const Verdict *verdict);
