/* Misses are a lower bound on traffic, so a high use is always sound, and a low one is not. */
#include "roofline/limits.h"

static const Thresholds thresholds = {
    .off_cpu_share = 0.6,
    .off_cpu_ghz = 0.3,
    .binding_use = 0.6,
    .least_stream_use = 0.4,
    .least_sampled_use = 0.45,
    .most_time_error = 0.5,
    .chain_share = 0.6,
    .misprediction_cycles = 15,
    .misprediction_share = 0.2,
    .stalled_ipc = 1,
    .l3_hit_cycles = 50,
    .dram_cycles = 200,
    .miss_share = 0.5,
    .issue_width = 4,
    .clock_ghz = 3,
    .most_gips = 48,
    .least_gbs = {[LEVEL_L2] = 30, [LEVEL_L3] = 10, [LEVEL_DRAM] = 3},
    .roof_tolerance = 1.1,
};

const Thresholds *limits_thresholds(void)
{
    return &thresholds;
}

Model model_new(const Counters *counters, const Roofs *roofs)
{
    Core core = roofs ? roofs->machine->core : (Core){0};
    return (Model){
        .roofs = roofs,
        .busy_ghz = counters->run->busy_ghz,
        .clock_ghz = core.frequency_ghz > 0 ? core.frequency_ghz : NAN,
        .issue_width = core.issue_width > 0 ? core.issue_width : thresholds.issue_width,
        .divisions_per_ns = core.divisions_per_ns > 0 ? core.divisions_per_ns : NAN,
        .line_bytes = counters->line_bytes,
        .assumes_issue_width = core.issue_width == 0,
        .knows_operand_width =
            counters->width_rule == WIDTH_COUNTED || counters->width_rule == WIDTH_GIVEN,
        .sees_prefetches = counters->sees_prefetches || counters->has_no_l3,
        .has_no_l3 = counters->has_no_l3,
    };
}

static inline double or_else(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

/* The place of the cache above a level among the amounts; negative if there is no such level. */
static inline int cache_above(const Model *model, Level level)
{
    if (model->has_no_l3 && level >= LEVEL_L3)
        return level == LEVEL_L3 ? -1 : LEVEL_L2;
    return (int)level - 1;
}

static inline double lines_fetched(const Point *point, const Model *model, Level level)
{
    int cache = cache_above(model, level);
    return cache < 0 ? NAN : point->amounts[AMOUNT_L1_MISSES + cache];
}

double limits_traffic_bytes(const Point *point, const Model *model, Level level)
{
    int cache = cache_above(model, level);
    return cache < 0 ? NAN
                     : (point->amounts[AMOUNT_L1_MISSES + cache] +
                        or_else(point->amounts[AMOUNT_L1_WRITE_BACKS + cache], 0)) *
                           model->line_bytes;
}

/* The cycles that the misses take if none overlaps another. Uncounted ones of L3 are all or none.
 */
static inline double miss_cycles(const Point *point, const Model *model, bool at_most)
{
    double past_l2 = lines_fetched(point, model, LEVEL_L3);
    double from_dram = lines_fetched(point, model, LEVEL_DRAM);
    if (isnan(past_l2) && isnan(from_dram))
        return NAN;
    from_dram = or_else(from_dram, at_most ? past_l2 : 0);
    return MAX(or_else(past_l2, 0) - from_dram, 0) * thresholds.l3_hit_cycles +
           from_dram * thresholds.dram_cycles;
}

static void set_rates(const Point *point, const Model *model, Verdict *verdict)
{
    const double *amounts = point->amounts;
    double *at = verdict->at, per_ns = 1 / point->duration_ns;
    double counted_cycles = amounts[AMOUNT_CYCLES] > 0 ? amounts[AMOUNT_CYCLES] : NAN;
    double per_cycle = 1 / or_else(counted_cycles, point->duration_ns * model->clock_ghz);
    double about_per_cycle = or_else(per_cycle, per_ns / thresholds.clock_ghz);
    at[METRIC_GIPS] = amounts[AMOUNT_INSTRUCTIONS] * per_ns;
    at[METRIC_IPC] = isnan(counted_cycles) ? NAN : amounts[AMOUNT_INSTRUCTIONS] * per_cycle;
    at[METRIC_FREQUENCY] = amounts[AMOUNT_CYCLES] * per_ns;
    for (Level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        double gbs = at[METRIC_L2_GBS + level - LEVEL_L2] =
            limits_traffic_bytes(point, model, level) * per_ns;
        double roof_gbs = model->roofs ? model->roofs->ceilings.level_gbs[level] : 0;
        at[METRIC_USE_L1 + level] = roof_gbs > 0 ? gbs / roof_gbs : NAN;
    }
    at[METRIC_USE_ISSUE] = amounts[AMOUNT_INSTRUCTIONS] * per_cycle / model->issue_width;
    double divider_ns =
        or_else(amounts[AMOUNT_DIVIDER_NS], amounts[AMOUNT_DIVISIONS] / model->divisions_per_ns);
    at[METRIC_USE_DIVIDER] =
        or_else(amounts[AMOUNT_DIVIDER_CYCLES] * per_cycle, divider_ns * per_ns);
    verdict->chain_share = amounts[AMOUNT_CHAIN_NS] * per_ns;
    verdict->misprediction_share =
        amounts[AMOUNT_MISPREDICTIONS] * thresholds.misprediction_cycles * about_per_cycle;
    verdict->miss_share = miss_cycles(point, model, false) * about_per_cycle;
    verdict->most_miss_share = miss_cycles(point, model, true) * about_per_cycle;
}

/* The uses of the FP units and of L1, if the operands are this wide on average. */
static void set_uses_at_width(const Point *point, const Roofs *roofs, double width_bytes,
                              double *at)
{
    const Ceilings *ceilings = &roofs->ceilings;
    double per_ns = 1 / (point->duration_ns * MAX(point->threads, 1));
    double element_bytes =
        or_else(4 + 4 * point->double_share, precision_bytes(roofs->row->precision));
    width_bytes = MAX(width_bytes, element_bytes);
    at[METRIC_USE_FP] = point->flops * per_ns * element_bytes /
                        (ceilings->lane_gflops[isa_from_width(width_bytes)] * width_bytes);
    double accesses = or_else(point->moves, point->bytes / width_bytes);
    double access_bytes = point->bytes / accesses;
    int ratio = (int)(or_else(point->load_share, USUAL_LOAD_SHARE) * LOAD_SHARE_STEPS + 0.5);
    at[METRIC_USE_L1] =
        accesses * per_ns /
        ceilings
            ->l1_accesses_per_ns[isa_from_width(access_bytes)][CLAMP(ratio, 0, LOAD_SHARE_STEPS)];
}

static inline Cause most_used(const double *at, double *use)
{
    Cause top = CAUSE_UNMEASURED;
    *use = NAN;
    for (Cause cause = CAUSE_FP; cause <= CAUSE_DIVIDER; cause++) {
        if (!isnan(at[metric_of_use(cause)]) && !(*use >= at[metric_of_use(cause)])) {
            *use = at[metric_of_use(cause)];
            top = cause;
        }
    }
    return top;
}

/* A level that is not counted has no more traffic than the one above it. */
static bool bandwidth_is_ruled_out(const Model *model, const double *at)
{
    double gbs = NAN;
    for (Level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        double roof_gbs = model->roofs ? model->roofs->ceilings.level_gbs[level] : 0;
        gbs = or_else(at[METRIC_L2_GBS + level - LEVEL_L2], gbs);
        if (cache_above(model, level) >= 0 &&
            !(gbs <
              thresholds.binding_use * (roof_gbs > 0 ? roof_gbs : thresholds.least_gbs[level])))
            return false;
    }
    return model->sees_prefetches;
}

static Cause cause_on_cpu(const Model *model, const Verdict *verdict)
{
    const double *at = verdict->at;
    double use;
    Cause top = most_used(at, &use);
    if (use >= thresholds.binding_use)
        return top;
    if (verdict->chain_share >= thresholds.chain_share)
        return CAUSE_DEPENDENCY;
    if (verdict->misprediction_share >= thresholds.misprediction_share)
        return CAUSE_BRANCHES;
    bool may_stall = !(at[METRIC_USE_ISSUE] * model->issue_width >= thresholds.stalled_ipc);
    if (may_stall && verdict->miss_share >= thresholds.miss_share)
        return CAUSE_MEMORY;
    if (top == CAUSE_DRAM && use >= thresholds.least_stream_use)
        return top;
    bool misses_explain_nothing =
        (!may_stall || verdict->most_miss_share < thresholds.miss_share) &&
        bandwidth_is_ruled_out(model, at);
    return misses_explain_nothing ? CAUSE_CORE : CAUSE_UNKNOWN;
}

/* Tries each width that the rates allow, and leaves the uses of the widest, which are the least. */
static Cause cause_at_any_width(const Point *point, const Model *model, Verdict *verdict)
{
    double *at = verdict->at;
    Cause cause = CAUSE_UNMEASURED;
    for (Isa isa = ISA_SCALAR; isa <= model->roofs->ceilings.widest; isa++) {
        Point assumed = *point;
        assumed.width_bytes = isa_width_bytes(isa, model->roofs->row->precision);
        assumed.bytes = or_else(point->moves * assumed.width_bytes, point->bytes);
        set_uses_at_width(&assumed, model->roofs, assumed.width_bytes, at);
        if (fmax(at[METRIC_USE_FP], at[METRIC_USE_L1]) > thresholds.roof_tolerance &&
            isa < model->roofs->ceilings.widest)
            continue;
        Cause own = cause_on_cpu(model, verdict);
        verdict->hangs_on_width |= cause != CAUSE_UNMEASURED && own != cause;
        cause = own;
    }
    return verdict->hangs_on_width ? CAUSE_UNKNOWN : cause;
}

double limits_on_cpu_share(double ghz, double busy_ghz)
{
    if (!(ghz < thresholds.off_cpu_ghz || ghz < thresholds.off_cpu_share * busy_ghz))
        return 1;
    bool knows_clock = busy_ghz >= thresholds.off_cpu_ghz / thresholds.off_cpu_share;
    return ghz / (knows_clock ? busy_ghz : thresholds.clock_ghz);
}

void limits_judge(const Point *point, const Model *model, Verdict *verdict)
{
    double *at = verdict->at;
    set_rates(point, model, verdict);
    at[METRIC_USE_FP] = at[METRIC_USE_L1] = NAN;
    verdict->hangs_on_width = verdict->lacks_samples = false;
    bool has_work = model->roofs && (!isnan(point->flops) || !isnan(point->bytes));
    bool knows_width = model->knows_operand_width && !isnan(point->width_bytes);
    if (has_work && knows_width)
        set_uses_at_width(point, model->roofs, point->width_bytes, at);
    Cause cause = has_work && !knows_width ? cause_at_any_width(point, model, verdict)
                                           : cause_on_cpu(model, verdict);

    double on_cpu = limits_on_cpu_share(at[METRIC_FREQUENCY], model->busy_ghz), use;
    if (on_cpu < 1) {
        cause = CAUSE_OFF_CPU;
        /* These uses are of the cycles that the thread got, not of those that it could have had. */
        at[METRIC_USE_ISSUE] *= on_cpu;
        at[METRIC_USE_DIVIDER] *= isnan(point->amounts[AMOUNT_DIVIDER_CYCLES]) ? 1 : on_cpu;
    }
    if (point->amounts[AMOUNT_KERNEL_NS] > (1 - thresholds.off_cpu_share) * point->duration_ns)
        cause = CAUSE_OFF_CPU;
    most_used(at, &use);
    if (isnan(at[METRIC_USE_ISSUE]) && use < at[METRIC_GIPS] / thresholds.most_gips)
        use = at[METRIC_GIPS] / thresholds.most_gips;
    at[METRIC_HEADROOM] = use > 1 ? 1 : 1 / use;
    bool is_measured = !isnan(point->flops) || !isnan(point->bytes);
    for (Amount amount = 0; amount < AMOUNT_COUNT && !is_measured; amount++)
        is_measured = !isnan(point->amounts[amount]);
    at[METRIC_CAUSE] = is_measured ? cause : CAUSE_UNMEASURED;
}

void limits_allow_for_error(double time_error, Verdict *verdict)
{
    double use;
    Cause cause = (Cause)verdict->at[METRIC_CAUSE], top = most_used(verdict->at, &use);
    bool is_open = cause == CAUSE_CORE || cause == CAUSE_MEMORY || cause == CAUSE_UNKNOWN;
    double share = fmax(use, verdict->chain_share);
    verdict->lacks_samples = time_error > thresholds.most_time_error;
    if (verdict->lacks_samples && cause != CAUSE_OFF_CPU && cause != CAUSE_UNMEASURED)
        verdict->at[METRIC_CAUSE] = CAUSE_UNKNOWN;
    else if (is_open && !verdict->hangs_on_width && share >= thresholds.least_sampled_use &&
             share * (1 + 2 * time_error) >= thresholds.binding_use)
        verdict->at[METRIC_CAUSE] = share == use ? top : CAUSE_DEPENDENCY;
}
