#include "analysis/comparison.h"

#include "base/ranks.h"

/* The result borrows the strings. A window and --all-states mean the same in both traces. */
static RooflineOptions without_filters(const RooflineOptions *options)
{
    RooflineOptions whole = options_of_kinds(options, OPTIONS_ROOFS | OPTIONS_BY);
    whole.window = options->window;
    whole.all_states = options->all_states;
    return whole;
}

Study *comparison_open_baseline(Job *job, const char *path, const RooflineOptions *options,
                                GError **error)
{
    if (options->window_csv) {
        fail_usage(error, "--window-csv fits one trace only; use --window with --baseline");
        return NULL;
    }
    RooflineOptions whole = without_filters(options);
    return study_open(job, path, &whole, error);
}

static bool compared_run_init(ComparedRun *run, const Trace *trace, const RooflineOptions *options,
                              const Window *window, GError **error)
{
    run->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    run->roofline = roofline_new(trace, options, window, error);
    for (size_t i = 0; run->roofline && i < run->roofline->regions.count; i++) {
        Region *region = &run->roofline->regions.at[i];
        g_hash_table_insert(run->by_name, region->name, region);
        intmap_set(&run->rows, region->key, (uint32_t)i);
    }
    return run->roofline != NULL;
}

static void compared_run_clear(ComparedRun *run)
{
    g_clear_pointer(&run->by_name, g_hash_table_unref);
    g_clear_pointer(&run->roofline, roofline_free);
    intmap_clear(&run->rows);
    g_free(run->thread_counts);
}

static uint32_t cpu_threads(const ComparedRun *run)
{
    return run->roofline->run->thread_counts[THREAD_CPU];
}

static void count_threads(ComparedRun *run)
{
    const Selection *selection = run->roofline->selection;
    uint64_t *counts = run->thread_counts = g_new0(uint64_t, run->roofline->regions.count + 1);
#pragma omp parallel for schedule(dynamic, selection_chunk(selection))                             \
    num_threads(selection_workers(selection))
    for (uint32_t thread = 0; thread < selection->trace->header->thread_count; thread++) {
        g_auto(RegionSums) sums;
        region_sums_init(&sums, selection);
        region_sums_add_thread(&sums, selection, thread);
        for (size_t i = 0; i < sums.regions.count; i++) {
            uint32_t row = intmap_get(&run->rows, sums.regions.at[i]);
            if (row != INTMAP_ABSENT)
                __atomic_add_fetch(&counts[row], 1, __ATOMIC_RELAXED);
        }
    }
    ranks_sum(selection->trace->job, counts, run->roofline->regions.count);
}

Comparison *comparison_new(const Roofline *roofline, const Study *baseline,
                           const RooflineOptions *options, GError **error)
{
    const Selection *selection = roofline->selection;
    bool has_window = selection_uses_window(selection);
    RooflineOptions whole = without_filters(options);
    /* The baseline's own default may be another grouping. */
    whole.by = whole.by ? whole.by : (char *)selection->grouping.name;
    if (roofline->trace->header->thread_count == baseline->trace->header->thread_count)
        whole.threads = options->threads;
    g_autoptr(Comparison) comparison = g_new0(Comparison, 1);
    if (!compared_run_init(&comparison->now, roofline->trace, &whole,
                           has_window ? selection->window : NULL, error) ||
        !compared_run_init(&comparison->before, baseline->trace, &whole,
                           has_window ? baseline->window : NULL, error))
        return NULL;
    if (cpu_threads(&comparison->now) != cpu_threads(&comparison->before)) {
        count_threads(&comparison->now);
        count_threads(&comparison->before);
    }
    return g_steal_pointer(&comparison);
}

void comparison_free(Comparison *comparison)
{
    compared_run_clear(&comparison->now);
    compared_run_clear(&comparison->before);
    g_free(comparison);
}

bool comparison_is_partial(const Comparison *comparison, const Roofline *roofline)
{
    return roofline->total.time_ns < comparison->now.roofline->total.time_ns;
}

static double threads_of(const ComparedRun *run, const Region *region)
{
    if (!run->thread_counts || !region)
        return 1;
    return region == &run->roofline->total
               ? cpu_threads(run)
               : (double)MAX(run->thread_counts[region - run->roofline->regions.at], 1);
}

/* By the best measure of work that both have. */
static double share_of_work(const Region *part, const Region *whole)
{
    const Point *some = &part->point, *all = &whole->point;
    double counted = (part->time_ns / some->duration_ns) / (whole->time_ns / all->duration_ns);
    const double shares[] = {some->flops / all->flops, some->amounts[AMOUNT_INSTRUCTIONS] /
                                                           all->amounts[AMOUNT_INSTRUCTIONS]};
    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
        if (shares[i] > 0)
            return MIN(shares[i] * counted, 1);
    return part->time_ns / whole->time_ns;
}

static Change change_of(const Comparison *comparison, const Region *part, const Region *whole,
                        const Region *before)
{
    return (Change){before, before ? before->time_ns * share_of_work(part, whole) : NAN,
                    part->time_ns, threads_of(&comparison->before, before),
                    threads_of(&comparison->now, whole)};
}

static Change change_of_total(const Comparison *comparison, const Roofline *roofline)
{
    Change total = change_of(comparison, &roofline->total, &comparison->now.roofline->total,
                             &comparison->before.roofline->total);
    if (!comparison_is_partial(comparison, roofline))
        return total;
    total = (Change){NULL, 0, 0, total.threads_was, total.threads_now};
    for (size_t i = 0; i < roofline->regions.count; i++) {
        Change change = comparison_change(comparison, roofline, &roofline->regions.at[i]);
        total.was_ns += change.before ? change.was_ns : 0;
        total.now_ns += change.before ? change.now_ns : 0;
    }
    total.was_ns = total.now_ns > 0 ? total.was_ns : NAN;
    return total;
}

Change comparison_change(const Comparison *comparison, const Roofline *roofline,
                         const Region *region)
{
    if (region == &roofline->total)
        return change_of_total(comparison, roofline);
    uint32_t row = intmap_get(&comparison->now.rows, region->key);
    const Region *whole = row == INTMAP_ABSENT ? NULL : &comparison->now.roofline->regions.at[row];
    return change_of(comparison, region, whole,
                     whole ? g_hash_table_lookup(comparison->before.by_name, whole->name) : NULL);
}

Change comparison_of_gone(const Comparison *comparison, const Region *before)
{
    return (Change){before, before->time_ns, NAN, threads_of(&comparison->before, before), 1};
}

GPtrArray *comparison_gone(const Comparison *comparison, const Roofline *roofline)
{
    const Roofline *before = comparison->before.roofline;
    GPtrArray *gone = g_ptr_array_new();
    for (size_t i = 0; !comparison_is_partial(comparison, roofline) && i < before->regions.count;
         i++)
        if (!g_hash_table_contains(comparison->now.by_name, before->regions.at[i].name))
            g_ptr_array_add(gone, &before->regions.at[i]);
    return gone;
}
