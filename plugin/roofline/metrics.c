#include "roofline/metrics.h"

#include "roofline/limits.h"

#include <string.h>

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const Code roof_codes[ROOF_CODE_COUNT] = {
    {"Not measured", 0xdddddd},
    {"L1", 0x009e73},
    {"L2", 0x0072b2},
    {"L3", 0xe69f00},
    {"DRAM", 0xd55e00},
    {"No FP operations", 0x999999},
    {"Above every roof", 0xf0e442},
    {"FP peak", 0xcc79a7},
};

static const Code bound_codes[BOUND_CODE_COUNT] = {
    {"Not measured", 0xdddddd},
    {"Memory", 0x0072b2},
    {"Mixed", 0xe69f00},
    {"Compute", 0xcc79a7},
};

/* Memory's are blue to red as the roofs are, the core's purple to brown. */
static const Code cause_codes[CAUSE_COUNT] = {
    {"Not measured", 0xdddddd},
    {"Off the CPU", 0x777777, "off_cpu"},
    {"FP peak", 0xcc79a7, "fp"},
    {"L1 bandwidth", 0x009e73, "l1"},
    {"L2 bandwidth", 0x0072b2, "l2"},
    {"L3 bandwidth", 0xe69f00, "l3"},
    {"DRAM bandwidth", 0xd55e00, "dram"},
    {"Instruction issue", 0x56b4e9, "issue"},
    {"Divider", 0x882255, "divider"},
    {"Dependency chain", 0x8c510a, "dependency"},
    {"Mispredictions", 0xf0e442, "branches"},
    {"Memory", 0xe31a1c, "memory"},
    {"Core", 0x7b5fd0, "core"},
    {"Unknown", 0xb8b8a0, "unknown"},
};

#define CODES(list) list, G_N_ELEMENTS(list)
#define PLACED (NEEDS_ROOFS | NEEDS_FLOPS)

static const Metric metrics[METRIC_COUNT] = {
    {"roof", "CARM Roof", "Roof", PLACED, CODES(roof_codes)},
    {"distance", "CARM Distance", "Distance to the roof", PLACED, .view_maximum = 10},
    {"distance_l1", "CARM Distance L1", "Distance to the L1 roof", PLACED, .view_maximum = 50},
    {"distance_l2", "CARM Distance L2", "Distance to the L2 roof", PLACED, .view_maximum = 20},
    {"distance_l3", "CARM Distance L3", "Distance to the L3 roof", PLACED, .view_maximum = 10},
    {"distance_dram", "CARM Distance DRAM", "Distance to the DRAM roof", PLACED, .view_maximum = 5},
    {"bound", "CARM Bound", "Bound", PLACED, CODES(bound_codes)},
    {"gflops", "CARM GFLOP/s", "GFLOP/s", NEEDS_FLOPS, .adds_up = true},
    {"intensity", "CARM Intensity", "Intensity (FLOP/byte)", NEEDS_FLOPS, .view_maximum = 2},
    {"gbs", "CARM GB/s", "GB/s", NEEDS_WORK, .adds_up = true},
    {"load_percent", "CARM Load %", "Loads (% of loads and stores)", NEEDS_WORK,
     .view_maximum = 100},
    {"dp_percent", "CARM DP %", "Double precision (% of FLOPs)", NEEDS_FLOPS, .view_maximum = 100},
    {"vector_width", "CARM Vector Width", "Vector width (bytes)", NEEDS_FLOPS, .view_maximum = 64},
    {"cause", "CARM Cause", "Cause: what limits each burst", 0, CODES(cause_codes)},
    {"headroom", "CARM Headroom", "Headroom: the most speed-up", NEEDS_ANY_USE, .view_maximum = 10},
    {"l2_gbs", "CARM L2 GB/s", "L2 traffic (GB/s)", NEEDS_L2, .adds_up = true},
    {"l3_gbs", "CARM L3 GB/s", "L3 traffic (GB/s)", NEEDS_L3, .adds_up = true},
    {"dram_gbs", "CARM DRAM GB/s", "DRAM traffic (GB/s)", NEEDS_DRAM, .adds_up = true},
    {"gips", .title = "GIPS"},
    {"ipc", .title = "IPC"},
    {"frequency_ghz", .title = "GHz"},
    {"use_fp", .title = "FP"},
    {"use_l1", .title = "L1"},
    {"use_l2", .title = "L2"},
    {"use_l3", .title = "L3"},
    {"use_dram", .title = "DRAM"},
    {"use_issue", .title = "issue"},
    {"use_divider", .title = "divider"},
};

const Metric *metric_get(MetricId id)
{
    return &metrics[id];
}

MetricId metric_find_function(const char *name)
{
    MetricId id = 0;
    while (id < METRIC_LABEL_COUNT && strcmp(metrics[id].function, name) != 0)
        id++;
    return id;
}

static BoundCode bound_of(const Roof *roof, double intensity)
{
    double fastest_gbs = 0, slowest_gbs = 0;
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        if (roof->bandwidth_gbs[level] == 0)
            continue;
        fastest_gbs = fastest_gbs > 0 ? fastest_gbs : roof->bandwidth_gbs[level];
        slowest_gbs = roof->bandwidth_gbs[level];
    }
    return intensity * fastest_gbs < roof->peak_gflops   ? BOUND_MEMORY
           : intensity * slowest_gbs > roof->peak_gflops ? BOUND_COMPUTE
                                                         : BOUND_MIXED;
}

static void judge(const Roof *roof, Verdict *verdict)
{
    double *at = verdict->at;
    double gflops = at[METRIC_GFLOPS], per_gflops = 1 / gflops;
    double lowest_over = INFINITY, highest = 0, tolerance = limits_thresholds()->roof_tolerance;
    RoofCode code = ROOF_ABOVE;
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        if (roof->bandwidth_gbs[level] == 0)
            continue;
        double height = roof_height_gflops(roof, level, at[METRIC_INTENSITY]);
        at[METRIC_DISTANCE_L1 + level] = height * per_gflops;
        highest = MAX(highest, height);
        if (gflops <= height * tolerance && height <= lowest_over) {
            lowest_over = height;
            code = height == roof->peak_gflops ? ROOF_PEAK : ROOF_L1 + level;
        }
    }
    at[METRIC_ROOF] = code;
    at[METRIC_DISTANCE] = (code == ROOF_ABOVE ? highest : lowest_over) * per_gflops;
}

void metrics_place(const Point *point, const Roofs *roofs, Verdict *verdict)
{
    double *at = verdict->at;
    for (MetricId id = 0; id <= METRIC_BOUND; id++)
        at[id] = NAN;
    at[METRIC_GFLOPS] = point->flops / point->duration_ns;
    at[METRIC_INTENSITY] = point->flops / point->bytes;
    at[METRIC_GBS] = point->bytes / point->duration_ns;
    at[METRIC_LOAD_PERCENT] = point->load_share * 100;
    at[METRIC_DOUBLE_PERCENT] = point->double_share * 100;
    at[METRIC_WIDTH] = point->width_bytes;
    if (!roofs)
        return;
    const Roof *roof = roofs_for_threads(roofs, point->threads);
    bool placed = !isnan(at[METRIC_INTENSITY]);
    at[METRIC_BOUND] = placed ? bound_of(roof, at[METRIC_INTENSITY]) : BOUND_UNMEASURED;
    at[METRIC_ROOF] = point->flops == 0 ? ROOF_NO_FLOPS : ROOF_UNMEASURED;
    if (placed && point->flops > 0)
        judge(roof, verdict);
}

double metrics_gain_ns(double time_ns, double distance)
{
    return distance < 1 ? 0 : time_ns * (1 - 1 / distance);
}

void metrics_compute(const Point *point, const Model *model, Verdict *verdict)
{
    metrics_place(point, model->roofs, verdict);
    limits_judge(point, model, verdict);
}
