#include "roofline/roofline.h"

#include "base/ranks.h"
#include "base/sort.h"

/* The widest ISA with this share of the FLOPs gives the roofs. */
#define ISA_SHARE_MIN 0.1
/* With this share of the time in bursts that have all counters, the rest needs no note. */
#define COMPLETE_SHARE_MIN 0.99

bool roofline_want(Trace *trace, const RooflineOptions *options, GError **error)
{
    g_autoptr(Machine) machine = NULL;
    if (!selection_want(trace, options, error) || !roofs_check_options(options, error) ||
        !counters_check_options(options, error) || !counters_want(trace, error) ||
        !machine_find(trace, options->roofs, &machine, error))
        return false;
    return ranks_concur(trace->job, machine ? machine->rows->len : 0) ||
           fail(error, "%s: the ranks do not all find the same roofs; name them with --roofs",
                trace->path);
}

Roofline *roofline_prepare(const Trace *trace, const RooflineOptions *options, const Window *window,
                           GError **error)
{
    g_autoptr(Roofline) roofline = g_new0(Roofline, 1);
    roofline->trace = trace;
    roofline->counters = counters_new(trace, options, error);
    if (!roofline->counters || !counters_require(roofline->counters, trace, error) ||
        !machine_find(trace, options->roofs, &roofline->machine, error))
        return NULL;
    roofline->selection = selection_new(trace, roofline->counters, options, window, error);
    return roofline->selection ? g_steal_pointer(&roofline) : NULL;
}

static Workload workload_of(const Roofline *roofline, uint32_t most_library_threads)
{
    const Region *total = &roofline->total;
    const Header *header = roofline->trace->header;
    Workload workload = {
        .isa = roofline->counters->software
                   ? ISA_COUNT
                   : isa_from_width(roofline->counters->default_width_bytes),
        .precision = PRECISION_DOUBLE,
        .load_share = isnan(total->point.load_share) ? USUAL_LOAD_SHARE : total->point.load_share,
        .threads_per_node = header_most_per_node(header, true),
        .tasks_per_node = header_most_per_node(header, false),
        .most_library_threads = most_library_threads,
    };
    for (Isa isa = ISA_SCALAR; isa < ISA_COUNT; isa++)
        if (total->isa_shares[isa] >= ISA_SHARE_MIN)
            workload.isa = isa;
    for (Precision precision = PRECISION_SINGLE; precision < PRECISION_COUNT; precision++)
        if (total->precision_shares[precision] > total->precision_shares[workload.precision])
            workload.precision = precision;
    return workload;
}

static void sum_total(Roofline *roofline, const RegionSums *sums)
{
    g_autofree Exact *row_sums = g_new0(Exact, sums->row_length);
    for (size_t row = 0; row < sums->regions.count; row++)
        for (size_t i = 0; i < sums->row_length; i++)
            row_sums[i] += region_sums_row(sums, row)[i];
    region_from_sums(&roofline->total, roofline->selection, row_sums);
    roofline->total.name = g_strdup("total");
    roofline->total.is_blended = false;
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
        region_judge(region, roofline->counters, roofline->roofs);
    }
}

bool roofline_finish(Roofline *roofline, const RooflineOptions *options, const RegionSums *sums,
                     GError **error)
{
    sum_total(roofline, sums);
    if (roofline->counters->needs_sve_bits && roofline->total.has_scalable_counts)
        return fail(error,
                    "%s counts SVE operations, but not the vector length: pass --sve-bits "
                    "(128 for Neoverse V2 and Grace, 256 for V1, 512 for A64FX)",
                    roofline->trace->path);
    roofline->workload = workload_of(roofline, sums->most_threads);
    if (roofline->machine) {
        roofline->roofs = roofs_choose(roofline->machine, options, &roofline->workload, error);
        if (!roofline->roofs)
            return false;
    }
    region_judge(&roofline->total, roofline->counters, roofline->roofs);
    make_regions(roofline, sums);
    return pool_check(sums->pool, error);
}

Roofline *roofline_new(const Trace *trace, const RooflineOptions *options, const Window *window,
                       GError **error)
{
    g_autoptr(Roofline) roofline = roofline_prepare(trace, options, window, error);
    if (!roofline)
        return NULL;
    g_auto(RegionSums) sums;
    region_sums_init(&sums, roofline->selection);
    region_sums_add_selection(&sums, roofline->selection);
    return roofline_finish(roofline, options, &sums, error) ? g_steal_pointer(&roofline) : NULL;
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
    if (total->is_estimate && total->complete_ns < total->time_ns * COMPLETE_SHARE_MIN)
        job_note(roofline->trace->job,
                 "%s: its counters are in several sets, and %.1f%% of the time is in bursts that "
                 "have them all; a burst that lacks a metric's counters has no value for it here, "
                 "but 'prvroof report' places the regions",
                 roofline->trace->path, 100 * total->complete_ns / total->time_ns);
}
