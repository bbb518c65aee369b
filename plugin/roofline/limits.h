/* What limits a burst or a region: each resource's use, the headroom and the cause. */
#pragma once

#include "roofline/metrics.h"

/* The figures on which a cause turns. docs/model.md lists them. */
typedef struct {
    double off_cpu_share, off_cpu_ghz; /* of the busy bursts' cycles a second; and at all */
    double binding_use;
    double least_stream_use;  /* of DRAM; binds if it is the highest and nothing else explains */
    double least_sampled_use; /* binds if the error of a sampled time may hide the rest */
    double most_time_error;   /* with a larger one, the rates give no cause */
    double chain_share;
    double misprediction_cycles, misprediction_share;
    double stalled_ipc, l3_hit_cycles, dram_cycles, miss_share;
    double issue_width, clock_ghz; /* assumed where nothing tells them */
    double most_gips;              /* of any core; bounds the headroom where there is no clock */
    double least_gbs[LEVEL_COUNT]; /* that a thread of a busy server has; only to doubt `core` */
    double roof_tolerance;         /* roofs are measurements: this far over one is on it */
} Thresholds;

const Thresholds *limits_thresholds(void);

/* `roofs` may be NULL. */
Model model_new(const Counters *counters, const Roofs *roofs);

/* How much of the time work at `ghz` had a CPU; 1 unless that is little enough to be its cause. */
double limits_on_cpu_share(double ghz, double busy_ghz);

/* For metrics_compute: sets the metrics from METRIC_CAUSE on, and the verdict's evidence. */
void limits_judge(const Point *point, const Model *model, Verdict *verdict);
/* After that, if the time is sampled with this standard error, which may change the cause. */
void limits_allow_for_error(double time_error, Verdict *verdict);

/* The bytes that a level from L2 on delivered and took back; NaN if they are not counted. */
double limits_traffic_bytes(const Point *point, const Model *model, Level level);
