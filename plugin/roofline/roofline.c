#include "roofline/roofline.h"

#include <stdlib.h>
#include <sys/stat.h>

/* The widest ISA with this share of the FLOPs gives the roofs. */
#define ISA_SHARE_MIN 0.1

bool roofline_want(Trace *trace, const RooflineOptions *options, GError **error)
{
    /* A pipe can be read only once. */
    struct stat status;
    bool is_pipe = options->roofs && stat(options->roofs, &status) == 0 && S_ISFIFO(status.st_mode);
    g_autoptr(Machine) machine = NULL;
    return selection_want(trace, options, error) && roofs_check_options(options, error) &&
           counters_want(trace, error) &&
           (is_pipe || machine_find(trace, options->roofs, &machine, error));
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

static int compare_keys(const void *a, const void *b)
{
    const Region *left = a, *right = b;
    return (left->key > right->key) - (left->key < right->key);
}

static int compare_regions(const void *a, const void *b)
{
    const Region *left = a, *right = b;
    if (left->time_ns != right->time_ns)
        return left->time_ns > right->time_ns ? -1 : 1;
    return compare_keys(a, b);
}

static void sum_total(Roofline *roofline, const Tally *tally)
{
    g_autofree Exact *sums = g_new0(Exact, tally->row_length);
    for (size_t row = 0; row < tally->regions.count; row++)
        for (size_t i = 0; i < tally->row_length; i++)
            sums[i] += tally_row(tally, row)[i];
    region_from_sums(&roofline->total, roofline->selection, sums);
    roofline->total.name = g_strdup("total");
    roofline->total.is_blended = false;
}

/* Static functions may share a name; a baseline is matched by name. */
static void number_namesakes(Roofline *roofline)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    qsort(roofline->regions.at, roofline->regions.count, sizeof(Region), compare_keys);
    for (size_t i = 0; i < roofline->regions.count; i++) {
        char **name = &roofline->regions.at[i].name;
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, *name)) + 1;
        g_hash_table_insert(counts, *name, GUINT_TO_POINTER(count));
        if (count > 1) {
            g_autofree char *shared = *name;
            *name = g_strdup_printf("%s (%u)", shared, count);
        }
    }
}

bool roofline_finish(Roofline *roofline, const RooflineOptions *options, const Tally *tally,
                     GError **error)
{
    sum_total(roofline, tally);
    if (roofline->counters->needs_sve_bits && roofline->total.has_scalable_counts)
        return fail(error,
                    "%s counts SVE operations, but not the vector length: pass --sve-bits "
                    "(128 for Neoverse V2 and Grace, 256 for V1, 512 for A64FX)",
                    roofline->trace->path);
    roofline->workload = workload_of(roofline, tally->most_threads);
    if (roofline->machine) {
        roofline->roofs = roofs_choose(roofline->machine, options, &roofline->workload, error);
        if (!roofline->roofs)
            return false;
    }
    region_judge(&roofline->total, roofline->counters, roofline->roofs);
    column_resize(tally->pool, &roofline->regions, tally->regions.count);
    for (size_t row = 0; row < tally->regions.count; row++) {
        Region *region = &roofline->regions.at[roofline->regions.count++];
        region->key = tally->regions.at[row];
        region->name = grouping_region_name(&roofline->selection->grouping, region->key);
        region_from_sums(region, roofline->selection, tally_row(tally, row));
        region_judge(region, roofline->counters, roofline->roofs);
    }
    number_namesakes(roofline);
    qsort(roofline->regions.at, roofline->regions.count, sizeof(Region), compare_regions);
    return pool_check(tally->pool, error);
}

Roofline *roofline_new(const Trace *trace, const RooflineOptions *options, const Window *window,
                       GError **error)
{
    g_autoptr(Roofline) roofline = roofline_prepare(trace, options, window, error);
    if (!roofline)
        return NULL;
    g_auto(Tally) tally;
    tally_init(&tally, roofline->selection);
    tally_add_selection(&tally, roofline->selection);
    return roofline_finish(roofline, options, &tally, error) ? g_steal_pointer(&roofline) : NULL;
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
    if (total->is_estimate && total->complete_ns < total->time_ns / 2)
        job_note(roofline->trace->job,
                 "%s: its counters are in several sets, and only %.1f%% of the time is in bursts "
                 "that have them all; "
                 "the rest has no intensity or roof here, but 'prvroof report' places its regions",
                 roofline->trace->path, 100 * total->complete_ns / total->time_ns);
}
