#include "report/causes.h"

#include "base/print.h"
#include "roofline/limits.h"

/* Further over a roof than measurement explains. */
#define IMPLAUSIBLE_USE 1.25
/* Reading counters takes a system call of some microseconds. */
#define TRACER_BURST_NS 20e3

typedef struct {
    const char *words, *advice;
} Wording;

static const Wording wordings[CAUSE_COUNT] = {
    [CAUSE_UNMEASURED] = {"not measured"},
    [CAUSE_OFF_CPU] =
        {"off the CPU",
         "Look for sleeps, locks, I/O and page faults in it, and for more threads than cores."},
    [CAUSE_FP] = {"FP peak",
                  "Only wider vectors, fused multiply-adds or fewer operations can speed it up."},
    [CAUSE_L1] = {"L1 bandwidth",
                  "Keep values in registers: unroll and fuse loops, or use wider vectors."},
    [CAUSE_L2] = {"L2 bandwidth", "Block the loops so that their data stays in L1."},
    [CAUSE_L3] = {"L3 bandwidth", "Block the loops so that their data stays in L2."},
    [CAUSE_DRAM] = {"DRAM bandwidth",
                    "Move less data: fuse or block the loops, or use smaller types."},
    [CAUSE_ISSUE] = {"instruction issue",
                     "Run fewer instructions: vectorise, inline, and hoist work out of the loops."},
    [CAUSE_DIVIDER] = {"divider",
                       "Multiply by a reciprocal, or vectorise the divisions and square roots."},
    [CAUSE_DEPENDENCY] = {"dependency chain", "Break the chain with several accumulators, or let "
                                              "the compiler reorder it (omp simd reduction)."},
    [CAUSE_BRANCHES] = {"mispredictions",
                        "Make the branches predictable, or replace them with arithmetic or masks."},
    [CAUSE_MEMORY] = {"memory", "Go through the data in the order in which it is stored, block the "
                                "loops, and check that each thread's pages are on its own socket."},
    [CAUSE_CORE] =
        {"core",
         "Look for chains of dependent instructions, divisions, and loops that did not vectorise."},
    [CAUSE_UNKNOWN] = {"unknown"},
};

/* Only roofs, and counters that see all of the traffic, can rule bandwidth out. */
static bool is_latency(const Verdict *verdict, const Model *model)
{
    return !isnan(verdict->at[METRIC_USE_DRAM]) && model->sees_prefetches;
}

/* Without cycles, only sampled time in the kernel gives that cause. */
static bool is_in_kernel(const Verdict *verdict)
{
    return verdict_cause(verdict) == CAUSE_OFF_CPU && isnan(verdict->at[METRIC_FREQUENCY]);
}

const char *cause_words(const Verdict *verdict, const Model *model)
{
    Cause cause = verdict_cause(verdict);
    if (is_in_kernel(verdict))
        return "time in the kernel";
    return cause == CAUSE_MEMORY && is_latency(verdict, model) ? "memory latency"
                                                               : wordings[cause].words;
}

static void append_figure(GString *out, const char *before, double figure, const char *after)
{
    text_print(g_string_append(out, before), print_rounded, figure, 3);
    g_string_append(out, after);
}

static void append_percent(GString *out, const char *before, double share, const char *after)
{
    g_string_append_printf(out, "%s%.0f%%%s", before, 100 * share, after);
}

static void append_issue_rate(GString *out, const Verdict *verdict, const Model *model)
{
    const double *at = verdict->at;
    if (!isnan(at[METRIC_IPC]))
        append_figure(out, "IPC ", at[METRIC_IPC], "");
    else if (!isnan(at[METRIC_USE_ISSUE]))
        append_figure(out, "about ", at[METRIC_USE_ISSUE] * model->issue_width,
                      " instructions a cycle");
    else if (!isnan(at[METRIC_GIPS]))
        append_figure(out, "", at[METRIC_GIPS], " GIPS");
    else if (!isnan(at[METRIC_GFLOPS]))
        append_figure(out, "", at[METRIC_GFLOPS], " GFLOP/s");
}

static const char *separator(const GString *out)
{
    return out->len ? "; " : "";
}

static void append_use(GString *out, const Verdict *verdict, const Model *model)
{
    const double *at = verdict->at;
    Cause cause = verdict_cause(verdict);
    double use = at[metric_of_use(cause)];
    if (cause == CAUSE_ISSUE) {
        append_issue_rate(out, verdict, model);
        append_figure(out, model->assumes_issue_width ? ", of an assumed " : ", of the core's ",
                      model->issue_width, "");
        return;
    }
    if (cause == CAUSE_DIVIDER) {
        append_percent(out, "the divider is busy for ", use, " of the time");
        return;
    }
    if (cause == CAUSE_FP) {
        append_figure(out, "", at[METRIC_GFLOPS], " GFLOP/s");
        append_percent(out, ", ", use, " of the peak at its operand width");
    } else if (cause == CAUSE_L1) {
        append_percent(out, "its loads and stores take ", use, " of what L1 can serve");
    } else {
        append_figure(out, "", at[METRIC_L2_GBS + cause - CAUSE_L2], " GB/s a thread from ");
        append_percent(g_string_append(out, level_name(LEVEL_L1 + cause - CAUSE_L1)), ", ", use,
                       " of its roof");
    }
    if (use > IMPLAUSIBLE_USE)
        g_string_append(out, ", so check that the roofs are of this machine");
}

static void append_misses(GString *out, const Region *region)
{
    const double *amounts = region->point.amounts;
    const char *before = separator(out);
    for (Level cache = LEVEL_L2; cache <= LEVEL_L3; cache++) {
        double per_thousand =
            1000 * amounts[AMOUNT_L1_MISSES + cache] / amounts[AMOUNT_INSTRUCTIONS];
        if (!isfinite(per_thousand))
            continue;
        append_figure(out, before, per_thousand, " ");
        g_string_append(out, level_name(cache));
        before = " and ";
    }
    if (*before == ' ')
        g_string_append(out, " misses per 1000 instructions");
}

static void append_memory(GString *out, const Region *region, const Model *model)
{
    const Verdict *verdict = &region->verdict;
    append_issue_rate(out, verdict, model);
    append_misses(out, region);
    g_string_append(out, separator(out));
    if (verdict->miss_share < 1)
        append_percent(out, "one at a time, the misses would take ", verdict->miss_share,
                       " of its time");
    else
        g_string_append(out, "one at a time, the misses would take all of its time");
    if (is_latency(verdict, model))
        append_percent(out, ", though it uses only ", verdict->at[METRIC_USE_DRAM],
                       " of DRAM's bandwidth");
    else
        g_string_append(out, "; that may be bandwidth or latency");
}

static void append_core(GString *out, const Region *region, const Model *model)
{
    const Verdict *verdict = &region->verdict;
    append_issue_rate(out, verdict, model);
    append_misses(out, region);
    double use = 0;
    for (Level level = LEVEL_L2; level < LEVEL_COUNT; level++)
        use = fmax(use, verdict->at[METRIC_USE_L1 + level]);
    if (model->roofs)
        append_percent(out, "; its traffic takes at most ", use, " of any level's roof");
    else
        g_string_append(out, "; too little traffic to fill a cache or memory");
}

/* The CARM roof above a point hangs on its bytes, so an assumed width gives no position. */
static void append_position(GString *out, const Verdict *verdict, const Roofline *roofline)
{
    double roof = verdict->at[METRIC_ROOF];
    if (!(roof >= ROOF_L1 && roof <= ROOF_DRAM) || roofline->counters->width_rule == WIDTH_SCALAR)
        return;
    Level above = LEVEL_L1 + ((int)roof - ROOF_L1), below = LEVEL_COUNT;
    const double *distances = &verdict->at[METRIC_DISTANCE_L1];
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
        if (distances[level] < distances[above] &&
            (below == LEVEL_COUNT || distances[level] > distances[below]))
            below = level;
    if (below == LEVEL_COUNT)
        g_string_append_printf(out, "%sit lies under every roof", separator(out));
    else
        g_string_append_printf(out, "%sit lies between the %s and %s roofs", separator(out),
                               level_name(above), level_name(below));
    g_string_append(out, ", which is a position and no cause");
}

char *cause_evidence(const Region *region, const Roofline *roofline)
{
    const Verdict *verdict = &region->verdict;
    const Model *model = &roofline->model;
    Cause cause = verdict_cause(verdict);
    if (cause == CAUSE_UNMEASURED)
        return NULL;
    GString *out = g_string_new(NULL);
    if (is_in_kernel(verdict)) {
        append_percent(out, "page faults and system calls take ",
                       MIN(region->point.amounts[AMOUNT_KERNEL_NS] / region->point.duration_ns, 1),
                       " of its time");
    } else if (cause == CAUSE_OFF_CPU) {
        append_figure(out, "it gets ", verdict->at[METRIC_FREQUENCY], " GHz of cycles");
        if (model->busy_ghz > verdict->at[METRIC_FREQUENCY])
            append_figure(out, " where busy bursts get ", model->busy_ghz, "");
        g_string_append(out, ", so it is blocked, descheduled or in the kernel");
        if (region->time_ns < TRACER_BURST_NS * region->bursts)
            append_figure(out, "; in bursts of ", region->time_ns / region->bursts / 1e3,
                          " us, that may be the tracer reading the counters");
    } else if (cause <= CAUSE_DIVIDER) {
        append_use(out, verdict, model);
    } else if (cause == CAUSE_DEPENDENCY) {
        append_percent(out, "each pass waits for the one before, and that chain takes ",
                       MIN(verdict->chain_share, 1), " of its time");
    } else if (cause == CAUSE_BRANCHES) {
        append_percent(out, "mispredicted branches take about ",
                       MIN(verdict->misprediction_share, 1), " of its cycles");
    } else if (cause == CAUSE_MEMORY) {
        append_memory(out, region, model);
    } else if (cause == CAUSE_CORE) {
        append_core(out, region, model);
    } else if (verdict->lacks_samples) {
        g_string_append(out, "it has too few samples to tell its rates");
    } else {
        append_issue_rate(out, verdict, model);
        append_misses(out, region);
        append_position(out, verdict, roofline);
        if (verdict->hangs_on_width)
            g_string_append_printf(out,
                                   "%sits cause hangs on the operand width, which is not counted",
                                   separator(out));
    }
    return g_string_free(out, FALSE);
}

static char *advise_on_unknown(const Region *region, const Roofline *roofline)
{
    static const struct {
        Amount amount;
        const char *name;
    } telling[] = {{AMOUNT_INSTRUCTIONS, "PAPI_TOT_INS"},
                   {AMOUNT_CYCLES, "PAPI_TOT_CYC"},
                   {AMOUNT_L1_MISSES, "PAPI_L1_DCM"},
                   {AMOUNT_L2_MISSES, "PAPI_L2_DCM"},
                   {AMOUNT_L3_MISSES, "PAPI_L3_TCM"}};
    const Counters *counters = roofline->counters;
    if (region->verdict.hangs_on_width && counters->width_rule == WIDTH_SCALAR)
        return g_strdup(
            "Pass --width with the bytes of its usual operand: 8 for scalar code, 32 for AVX2.");
    if (counters->sparse_mask && (roofline->roofs || counters->width_rule == WIDTH_NONE))
        return g_strdup(
            "Record a longer run: the samples or the cache model have seen too little of it.");
    if (counters->width_rule == WIDTH_NONE)
        return g_strdup("Record it with 'prvroof record --count on', which counts instructions and "
                        "traffic too.");
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(telling) && !counters->sparse_mask; i++)
        if (isnan(region->point.amounts[telling[i].amount]))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", telling[i].name);
    if (names->len > 0)
        return g_strdup_printf("Record %s too, or what 'prvroof counters' advises for this CPU.",
                               names->str);
    return g_strdup(
        roofline->roofs
            ? "Record the counters that 'prvroof counters' advises: these may not see prefetches."
            : "Pass --roofs: its traffic may be all that the machine can carry.");
}

char *cause_advice(const Region *region, const Roofline *roofline)
{
    Cause cause = verdict_cause(&region->verdict);
    return cause == CAUSE_UNKNOWN ? advise_on_unknown(region, roofline)
                                  : g_strdup(wordings[cause].advice);
}
