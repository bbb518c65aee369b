#include "report/projection.h"

#include "roofline/limits.h"

static const struct {
    const char *name, *rate_unit, *x_title, *y_title;
} kinds[PLOT_KIND_COUNT] = {
    {"flops", "GFLOP/s", "Arithmetic intensity (FLOP/byte", "Performance (GFLOP/s)"},
    {"instructions", "GIPS", "Instruction intensity (instructions/byte",
     "Instructions a second (GIPS)"},
};

const char *plot_kind_name(PlotKind kind)
{
    return kinds[kind].name;
}

bool plot_kind_parse(const char *name, PlotKind *kind, GError **error)
{
    *kind = 0;
    while (*kind < PLOT_KIND_COUNT && g_strcmp0(name, kinds[*kind].name) != 0)
        (*kind)++;
    return !name || *kind < PLOT_KIND_COUNT ||
           fail_usage(error, "--plot takes flops or instructions, not '%s'", name);
}

bool plot_kind_is_possible(PlotKind kind, const Counters *counters)
{
    return kind == PLOT_FLOPS
               ? counters->flops_mask != 0
               : kind == PLOT_INSTRUCTIONS && counters->amount_masks[AMOUNT_INSTRUCTIONS] != 0;
}

Projection projection_new(const Roofline *roofline, PlotKind kind)
{
    const Counters *counters = roofline->counters;
    if (!plot_kind_is_possible(kind, counters))
        for (kind = 0; kind < PLOT_KIND_COUNT && !plot_kind_is_possible(kind, counters);)
            kind++;
    Projection projection = {kind, 0, LEVEL_COUNT, &roofline->model};
    Needs met = roofline_meets(roofline);
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        if (level == LEVEL_L1 ? !counters->memory_mask : !(met & NEEDS_L2 << (level - LEVEL_L2)))
            continue;
        projection.levels |= 1U << level;
        /* The CARM takes bytes as the core sees them, and the other plot those furthest from it. */
        if (kind != PLOT_FLOPS || projection.main_level != LEVEL_L1)
            projection.main_level = level;
    }
    return projection;
}

double projection_work(const Projection *projection, const Point *point)
{
    return projection->kind == PLOT_FLOPS ? point->flops : point->amounts[AMOUNT_INSTRUCTIONS];
}

LogPoint projection_place(const Projection *projection, const Point *point, double bursts,
                          Level level)
{
    double work = projection_work(projection, point);
    double x = level == LEVEL_COUNT ? point->duration_ns / MAX(bursts, 1) / 1e6
               : level == LEVEL_L1  ? work / point->bytes
                                    : work / limits_traffic_bytes(point, projection->model, level);
    if (!(work > 0 && x > 0))
        return (LogPoint){NAN, NAN};
    return (LogPoint){MIN(log10(x), LOG_INFINITE), log10(work / point->duration_ns)};
}

Level projection_nearest_level(const Projection *projection, const Verdict *verdict)
{
    Level nearest = LEVEL_COUNT;
    double highest = 0;
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        if (projection->levels >> level & 1 && verdict->at[METRIC_USE_L1 + level] > highest) {
            highest = verdict->at[METRIC_USE_L1 + level];
            nearest = level;
        }
    }
    return nearest;
}

const char *projection_rate_unit(const Projection *projection)
{
    return kinds[projection->kind].rate_unit;
}

char *projection_x_title(const Projection *projection)
{
    Level level = projection->main_level;
    if (level == LEVEL_COUNT)
        return g_strdup("Duration of a burst (ms)");
    bool names_level = level != LEVEL_L1 && projection->levels == 1U << level;
    return g_strconcat(kinds[projection->kind].x_title, names_level ? " from " : "",
                       names_level ? level_name(level) : "", ")", NULL);
}

const char *projection_y_title(const Projection *projection)
{
    return kinds[projection->kind].y_title;
}
