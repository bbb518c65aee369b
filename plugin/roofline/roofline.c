#include "roofline/roofline.h"

#include "base/ranks.h"
#include "base/sort.h"
#include "roofline/limits.h"
#include "run/extrae.h"

/* The widest ISA with this share of the FLOPs gives the roofs. */
#define ISA_SHARE_MIN 0.1
/* With this share of the time in bursts that have all counters, the rest needs no note. */
#define COMPLETE_SHARE_MIN 0.99
/* A region with more of the time than this is broken down. */
#define DOMINANT_SHARE 0.8

bool roofline_want(Trace *trace, const RooflineOptions *options, GError **error)
{
    g_autoptr(Machine) machine = NULL;
    if (!selection_want(trace, options, error) || !roofs_check_options(options, error) ||
        !counters_check_options(options, error) ||
        !machine_find(trace, options->roofs, &machine, error))
        return false;
    return ranks_concur(trace->job, machine ? machine->rows->len : 0) ||
           fail(error, "%s: the ranks do not all find the same roofs; name them with --roofs",
                trace->path);
}

static Workload workload_of(const Counters *counters, const RegionSums *sums)
{
    Selection all = selection_of_all(counters);
    g_autofree Exact *row = region_sums_total(sums);
    Region total;
    region_from_sums(&total, &all, row);
    Workload workload = {
        .isa = counters->width_rule == WIDTH_NONE || !counters->flops_mask
                   ? ISA_COUNT
                   : isa_from_width(counters->default_width_bytes),
        .precision = PRECISION_DOUBLE,
        .load_share = isnan(total.point.load_share) ? USUAL_LOAD_SHARE : total.point.load_share,
        .threads_per_node = counters->run->threads_per_node,
        .tasks_per_node = counters->run->tasks_per_node,
        .most_library_threads = sums->most_threads,
    };
    for (Isa isa = ISA_SCALAR; isa < ISA_COUNT; isa++)
        if (total.isa_shares[isa] >= ISA_SHARE_MIN)
            workload.isa = isa;
    for (Precision precision = PRECISION_SINGLE; precision < PRECISION_COUNT; precision++)
        if (total.precision_shares[precision] > total.precision_shares[workload.precision])
            workload.precision = precision;
    return workload;
}

/* `sums` are the selection's; they serve if it has no filter. The trace keeps the result. */
static Workload find_workload(const Roofline *roofline, const RooflineOptions *options,
                              const RegionSums *sums)
{
    g_autoptr(GString) key = g_string_new("workload");
    options_write(&(RooflineOptions){.family = options->family,
                                     .width = options->width,
                                     .sve_bits = options->sve_bits},
                  key);
    GData **kept = (GData **)&roofline->trace->kept;
    Workload *workload = g_datalist_get_data(kept, key->str);
    if (workload)
        return *workload;
    const Counters *counters = roofline->counters;
    Selection all = selection_of_all(counters);
    g_auto(RegionSums) own;
    region_sums_init(&own, &all);
    bool is_filtered = selection_is_filtered(roofline->selection);
    if (is_filtered && counters->work_mask)
        region_sums_add_selection(&own, &all);
    workload = g_new(Workload, 1);
    *workload = workload_of(counters, is_filtered ? &own : sums);
    g_datalist_set_data_full(kept, key->str, workload, g_free);
    return *workload;
}

Roofline *roofline_prepare(const Trace *trace, const RooflineOptions *options, const Window *window,
                           GError **error)
{
    g_autoptr(Roofline) roofline = g_new0(Roofline, 1);
    roofline->trace = trace;
    roofline->run = run_of(trace);
    roofline->counters = counters_new(roofline->run, options, error);
    if (!roofline->counters || !machine_find(trace, options->roofs, &roofline->machine, error))
        return NULL;
    roofline->selection = selection_new(roofline->counters, options, window, error);
    if (!roofline->selection)
        return NULL;
    /* The caller may drop the records before it finishes. */
    if (selection_is_filtered(roofline->selection))
        find_workload(roofline, options, NULL);
    return g_steal_pointer(&roofline);
}

static void sum_total(Roofline *roofline, const RegionSums *sums)
{
    g_autofree Exact *row = region_sums_total(sums);
    region_from_sums(&roofline->total, roofline->selection, row);
    roofline->total.name = g_strdup("total");
    roofline->total.is_blended = false;
    roofline->total.time_error = NAN;
}

/* Stands for a row of the sums in sorts, as a Region is large. */
typedef struct {
    int64_t order;
    size_t row;
    char *name;
} Ranking;

/* Static functions may share a name; a baseline is matched by name. */
static void number_namesakes(Ranking *rankings, size_t count)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++) {
        char **name = &rankings[i].name;
        unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, *name)) + 1;
        g_hash_table_insert(counts, *name, GUINT_TO_POINTER(number));
        if (number > 1) {
            g_autofree char *shared = *name;
            *name = g_strdup_printf("%s (%u)", shared, number);
        }
    }
}

/* Names the rows in the order of their keys, and then puts the longest first. */
static Ranking *rank_rows(const Grouping *grouping, const RegionSums *sums)
{
    size_t count = sums->regions.count;
    Ranking *rankings = pool_array(sums->pool, Ranking, count);
    for (size_t row = 0; row < count; row++)
        rankings[row] = (Ranking){sums->regions.at[row], row};
    sort_by_time(sums->pool, rankings, count, sizeof *rankings);
#pragma omp parallel for num_threads(job_workers_for(grouping->trace->job, count))
    for (size_t i = 0; i < count; i++) {
        rankings[i].name = grouping_region_name(grouping, rankings[i].order);
        /* A sum may pass 2^63 ns; doubles from 0 up are in the order of their bits. */
        double time_ns = exact_value(region_sums_row(sums, rankings[i].row)[SUM_NS]);
        rankings[i].order = -window_value_key(time_ns);
    }
    number_namesakes(rankings, count);
    sort_by_time(sums->pool, rankings, count, sizeof *rankings);
    return rankings;
}

static void make_regions(Roofline *roofline, const RegionSums *sums)
{
    size_t count = sums->regions.count;
    pool_auto Ranking *rankings = rank_rows(&roofline->selection->grouping, sums);
    column_resize(sums->pool, &roofline->regions, count);
    roofline->regions.count = count;
#pragma omp parallel for num_threads(job_workers_for(roofline->trace->job, count))
    for (size_t i = 0; i < count; i++) {
        Region *region = &roofline->regions.at[i];
        region->key = sums->regions.at[rankings[i].row];
        region->name = rankings[i].name;
        region_from_sums(region, roofline->selection, region_sums_row(sums, rankings[i].row));
        if (region_is_unnamed(&roofline->selection->grouping, region->key))
            region->samples = NAN;
        /* The share of the samples that a region gets is binomial. */
        region->time_error *= sqrt(MAX(1 - region->time_ns / roofline->total.time_ns, 0));
        region_judge(region, roofline->counters, &roofline->model);
    }
}

/* The average of regions with different limits has a limit that none of them need have. */
static bool total_is_mixed(const Roofline *roofline)
{
    double lead_ns = 0;
    for (size_t i = 0; i < roofline->regions.count; i++) {
        const Region *region = &roofline->regions.at[i];
        Cause cause = verdict_cause(&region->verdict);
        if (cause == verdict_cause(&roofline->total.verdict))
            lead_ns += region->time_ns;
        else if (cause != CAUSE_UNMEASURED && cause != CAUSE_UNKNOWN)
            lead_ns -= region->time_ns;
    }
    return lead_ns < 0;
}

static bool walk_and_finish(Roofline *roofline, const RooflineOptions *options, GError **error);

bool roofline_finish(Roofline *roofline, const RooflineOptions *options, const RegionSums *sums,
                     GError **error)
{
    /* The counts of loops do not come from a caller's walk over the bursts. */
    if (roofline->selection->grouping.has_own_counts && !sums->total)
        return walk_and_finish(roofline, options, error);
    sum_total(roofline, sums);
    if (roofline->counters->needs_sve_bits && roofline->total.has_scalable_counts)
        return fail(error,
                    "%s counts SVE operations, but not the vector length: pass --sve-bits "
                    "(128 for Neoverse V2 and Grace, 256 for V1, 512 for A64FX)",
                    roofline->trace->path);
    roofline->workload = find_workload(roofline, options, sums);
    roofline->workload.most_library_threads =
        MAX(roofline->workload.most_library_threads, sums->most_threads);
    if (roofline->machine) {
        roofline->roofs = roofs_choose(roofline->machine, options, &roofline->workload, error);
        if (!roofline->roofs)
            return false;
    }
    roofline->model = model_new(roofline->counters, roofline->roofs);
    region_judge(&roofline->total, roofline->counters, &roofline->model);
    make_regions(roofline, sums);
    roofline->total.is_mixed = total_is_mixed(roofline);
    return pool_check(sums->pool, error);
}

static bool walk_and_finish(Roofline *roofline, const RooflineOptions *options, GError **error)
{
    g_auto(RegionSums) sums;
    region_sums_init(&sums, roofline->selection);
    region_sums_add_selection(&sums, roofline->selection);
    return roofline_finish(roofline, options, &sums, error);
}

Roofline *roofline_new(const Trace *trace, const RooflineOptions *options, const Window *window,
                       GError **error)
{
    g_autoptr(Roofline) roofline = roofline_prepare(trace, options, window, error);
    return roofline && walk_and_finish(roofline, options, error) ? g_steal_pointer(&roofline)
                                                                 : NULL;
}

static bool tells_more(const Roofline *parts)
{
    for (size_t i = 0; i < parts->regions.count; i++)
        if (!region_is_unnamed(&parts->selection->grouping, parts->regions.at[i].key))
            return parts->regions.count > 1;
    return false;
}

/* The top region's time by another grouping; NULL if that tells nothing more. */
static Roofline *break_down_by(const Roofline *roofline, const RooflineOptions *options,
                               const char *by)
{
    const Selection *selection = roofline->selection;
    RooflineOptions finer = *options;
    finer.by = (char *)by;
    g_autoptr(Roofline) parts = roofline_prepare(roofline->trace, &finer, selection->window, NULL);
    if (!parts)
        return NULL;
    parts->selection->window_masks = selection->window_masks;
    parts->selection->outer = &selection->grouping;
    parts->selection->outer_region = roofline->regions.at->key;
    return walk_and_finish(parts, &finer, NULL) && tells_more(parts) ? g_steal_pointer(&parts)
                                                                     : NULL;
}

Roofline *roofline_break_down(const Roofline *roofline, const RooflineOptions *options)
{
    const Grouping *grouping = &roofline->selection->grouping;
    const Region *top = roofline->regions.at;
    /* Nothing is finer than a loop. */
    if (roofline->regions.count == 0 || top->time_ns <= DOMINANT_SHARE * roofline->total.time_ns ||
        grouping->has_own_counts)
        return NULL;
    Roofline *parts = break_down_by(roofline, options, "loop");
    const Grouping *next = groupings_named();
    while (next->name && g_strcmp0(next->name, grouping->name) != 0)
        next++;
    for (next = next->name ? next + 1 : groupings_named();
         !parts && next->rule >= GROUP_BY_NESTING && !next->is_not_running; next++)
        if (!next->has_own_counts)
            parts = break_down_by(roofline, options, next->name);
    return parts;
}

Needs roofline_meets(const Roofline *roofline)
{
    const Counters *counters = roofline->counters;
    Point counted = {1};
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++)
        counted.amounts[amount] = counters->amount_masks[amount] ? 1 : NAN;
    counted.flops = counters->flops_mask ? 1 : NAN;
    counted.bytes = counted.moves = counters->memory_mask ? 1 : NAN;
    Verdict verdict;
    metrics_compute(&counted, &roofline->model, &verdict);
    Needs met = (roofline->roofs ? NEEDS_ROOFS : 0) | (counters->flops_mask ? NEEDS_FLOPS : 0) |
                (counters->work_mask ? NEEDS_WORK : 0) |
                (isnan(verdict.at[METRIC_HEADROOM]) ? 0 : NEEDS_ANY_USE) |
                (trace_has_type(roofline->trace, EVENT_USER_FUNCTION) ? NEEDS_USER_FUNCTIONS : 0);
    for (Level level = LEVEL_L2; level < LEVEL_COUNT; level++)
        if (!isnan(verdict.at[METRIC_L2_GBS + level - LEVEL_L2]))
            met |= NEEDS_L2 << (level - LEVEL_L2);
    return met;
}

bool roofline_require_counts(const Roofline *roofline, GError **error)
{
    const Trace *trace = roofline->trace;
    if (roofline_has_counts(roofline))
        return true;
    if (!trace->pcf->exists)
        return fail(error,
                    "%s: not found; most counters are known only by their labels in the .pcf",
                    trace->pcf->path);
    return fail(
        error,
        "%s: the trace has no counters of instructions, cache misses or FLOPs. 'prvroof counters' "
        "gives the Extrae XML for a CPU, and 'prvroof record' works without hardware counters.",
        trace->path);
}

void roofline_free(Roofline *roofline)
{
    for (size_t i = 0; i < roofline->regions.count; i++)
        g_free(roofline->regions.at[i].name);
    column_clear(&roofline->regions);
    g_free(roofline->total.name);
    g_clear_pointer(&roofline->roofs, roofs_free);
    g_clear_pointer(&roofline->machine, machine_close);
    g_clear_pointer(&roofline->selection, selection_free);
    g_clear_pointer(&roofline->counters, counters_free);
    g_free(roofline);
}

void roofline_note_split_counters(const Roofline *roofline)
{
    const Region *total = &roofline->total;
    /* A counter that wrapped once also makes an estimate. */
    if (total->is_estimate && total->complete_ns < total->point.duration_ns * COMPLETE_SHARE_MIN)
        job_note(roofline->trace->job,
                 "%s: its counters are in several sets, so a burst has only the metrics of its "
                 "own set here; 'prvroof report' combines the sets for each region",
                 roofline->trace->path);
}
