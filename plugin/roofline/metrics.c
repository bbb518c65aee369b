#include "roofline/metrics.h"

#include <math.h>
#include <string.h>

/* Roofs are measurements: a point this far over one is on it. */
#define ROOF_TOLERANCE 1.1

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

static const Metric metrics[METRIC_COUNT] = {
    {"roof", "CARM Roof", "Roof", true, roof_codes, ROOF_CODE_COUNT, ROOF_CODE_COUNT - 1},
    {"distance", "CARM Distance", "Distance to the roof", true, NULL, 0, 10},
    {"distance_l1", "CARM Distance L1", "Distance to the L1 roof", true, NULL, 0, 50},
    {"distance_l2", "CARM Distance L2", "Distance to the L2 roof", true, NULL, 0, 20},
    {"distance_l3", "CARM Distance L3", "Distance to the L3 roof", true, NULL, 0, 10},
    {"distance_dram", "CARM Distance DRAM", "Distance to the DRAM roof", true, NULL, 0, 5},
    {"bound", "CARM Bound", "Bound", true, bound_codes, BOUND_CODE_COUNT, BOUND_CODE_COUNT - 1},
    {"gflops", "CARM GFLOP/s", "GFLOP/s", false},
    {"intensity", "CARM Intensity", "Intensity (FLOP/byte)", false, NULL, 0, 2},
    {"gbs", "CARM GB/s", "GB/s", false},
    {"load_percent", "CARM Load %", "Loads (% of loads and stores)", false, NULL, 0, 100},
    {"dp_percent", "CARM DP %", "Double precision (% of FLOPs)", false, NULL, 0, 100},
    {"vector_width", "CARM Vector Width", "Vector width (bytes)", false, NULL, 0, 64},
};

const Metric *metric_get(MetricId id)
{
    return &metrics[id];
}

MetricId metric_find_function(const char *name)
{
    MetricId id = 0;
    while (id < METRIC_COUNT && strcmp(metrics[id].function, name) != 0)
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
    double lowest_over = INFINITY, highest = 0;
    RoofCode code = ROOF_ABOVE;
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        if (roof->bandwidth_gbs[level] == 0)
            continue;
        double height = roof_height_gflops(roof, level, at[METRIC_INTENSITY]);
        at[METRIC_DISTANCE_L1 + level] = height * per_gflops;
        highest = MAX(highest, height);
        if (gflops <= height * ROOF_TOLERANCE && height <= lowest_over) {
            lowest_over = height;
            code = height == roof->peak_gflops ? ROOF_PEAK : ROOF_L1 + level;
        }
    }
    at[METRIC_ROOF] = code;
    at[METRIC_DISTANCE] = (code == ROOF_ABOVE ? highest : lowest_over) * per_gflops;
    verdict->distance_to_highest = highest * per_gflops;
}

void metrics_compute(const Point *point, const Roofs *roofs, Verdict *verdict)
{
    double *at = verdict->at;
    for (MetricId id = 0; id <= METRIC_BOUND; id++)
        at[id] = NAN;
    verdict->distance_to_highest = NAN;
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

const char *metrics_describe_limit(const Verdict *verdict)
{
    static const char *const words[ROOF_CODE_COUNT][3] = {
        [ROOF_L1] = {"at L1 bandwidth", "below L1 bandwidth", "far below L1 bandwidth"},
        [ROOF_L2] = {"at L2 bandwidth", "below L2 bandwidth", "far below L2 bandwidth"},
        [ROOF_L3] = {"at L3 bandwidth", "below L3 bandwidth", "far below L3 bandwidth"},
        [ROOF_DRAM] = {"at DRAM bandwidth", "below DRAM bandwidth", "latency or non-FP work"},
        [ROOF_PEAK] = {"at the FP peak", "below the FP peak", "FP latency or narrow vectors"},
    };
    enum {
        FAR_DISTANCE = 4
    };
    double roof = verdict->at[METRIC_ROOF], distance = verdict->at[METRIC_DISTANCE];
    if (verdict->at[METRIC_GFLOPS] == 0)
        return "no FP operations";
    if (isnan(verdict->at[METRIC_INTENSITY]))
        return "not measured";
    if (isnan(roof))
        return NULL;
    if (roof == ROOF_ABOVE)
        return "above every roof: check the roofs";
    return words[(int)roof][(distance > ROOF_TOLERANCE) + (distance > FAR_DISTANCE)];
}
