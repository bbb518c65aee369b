#include "report/changes.h"

#include "base/quantity.h"
#include "report/report.h"

static double length_ns(const ComparedRun *run)
{
    Span period = trace_period(run->roofline->trace);
    return (double)(period.end_ns - period.begin_ns);
}

double changes_run_speedup(const Comparison *comparison)
{
    return length_ns(&comparison->before) / length_ns(&comparison->now);
}

char *changes_summary(const Comparison *comparison, const Roofline *roofline)
{
    const Roofline *before = comparison->before.roofline;
    double speedup = changes_run_speedup(comparison);
    g_autofree char *was = quantity_time_text(length_ns(&comparison->before));
    g_autofree char *now = quantity_time_text(length_ns(&comparison->now));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Against %s, the run is %.2f times %s: %s, from %s.", before->trace->path,
                    MAX(speedup, 1 / speedup), speedup < 1 ? "longer" : "shorter", now, was);
    if (comparison->now.thread_counts)
        g_string_append_printf(
            text, " Threads went from %u to %u, so speed-ups are of a thread's time.",
            before->run->thread_counts[THREAD_CPU], roofline->run->thread_counts[THREAD_CPU]);
    if (comparison_is_partial(comparison, roofline))
        g_string_append(text, " The filtered work is set against the baseline's time for as much, "
                              "and the total covers the regions that both runs have.");
    return g_string_free(text, FALSE);
}

static double metric_of(const Region *region, MetricId id)
{
    return region ? region->verdict.at[id] : NAN;
}

typedef struct {
    const Region *now; /* or NULL */
    Change change;
} RegionChange;

static int compare_rows(const void *a, const void *b)
{
    double moved_ns[2];
    for (int i = 0; i < 2; i++) {
        const Change *change = &((const RegionChange *)(i ? b : a))->change;
        moved_ns[i] = fabs(fmax(change->was_ns / change->threads_was, 0) -
                           fmax(change->now_ns / change->threads_now, 0));
    }
    return (moved_ns[0] < moved_ns[1]) - (moved_ns[0] > moved_ns[1]);
}

/* The regions, and then those that only the baseline has; at most so many of each. */
static GArray *list_rows(const Comparison *comparison, const Roofline *roofline, size_t most)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RegionChange));
    for (size_t i = 0; i < MIN(roofline->regions.count, most); i++) {
        const Region *region = &roofline->regions.at[i];
        g_array_append_vals(
            rows, &(RegionChange){region, comparison_change(comparison, roofline, region)}, 1);
    }
    g_autoptr(GPtrArray) gone = comparison_gone(comparison, roofline);
    for (size_t i = 0; i < MIN(gone->len, most); i++)
        g_array_append_vals(
            rows, &(RegionChange){NULL, comparison_of_gone(comparison, gone->pdata[i])}, 1);
    return rows;
}

static const MetricId shown_metrics[] = {METRIC_INTENSITY, METRIC_GFLOPS, METRIC_DISTANCE,
                                         METRIC_GIPS, METRIC_IPC};

static void add_change(Table *table, RegionChange row)
{
    report_add_name(table, row.now ? row.now : row.change.before);
    table_add_number(table, row.change.was_ns / row.change.threads_was / 1e9);
    table_add_number(table, row.change.now_ns / row.change.threads_now / 1e9);
    table_add_number(table, change_speedup(row.change));
    for (size_t i = 0; i < G_N_ELEMENTS(shown_metrics); i++) {
        table_add_number(table, metric_of(row.change.before, shown_metrics[i]));
        table_add_number(table, metric_of(row.now, shown_metrics[i]));
    }
}

Table *changes_table(const Comparison *comparison, const Roofline *roofline)
{
    const double *at = roofline->total.verdict.at;
    bool flops = !isnan(at[METRIC_GFLOPS]), roofs = !isnan(at[METRIC_DISTANCE]);
    bool gips = !flops && !isnan(at[METRIC_GIPS]), ipc = !flops && !isnan(at[METRIC_IPC]);
#define WAS_AND_NOW(is_shown, heading, kind)                                                       \
    {NULL, (is_shown) ? heading " was" : NULL, kind},                                              \
    {                                                                                              \
        NULL, (is_shown) ? "now" : NULL, kind                                                      \
    }
    const TableColumn columns[] = {
        {NULL, "Region", CELL_TEXT},
        {NULL, comparison->now.thread_counts ? "A thread's time was" : "Time was", CELL_SECONDS},
        {NULL, "now", CELL_SECONDS},
        {NULL, "Speed-up", CELL_RATIO},
        WAS_AND_NOW(flops, "FLOP/B", CELL_REAL),
        WAS_AND_NOW(flops, "GFLOP/s", CELL_REAL),
        WAS_AND_NOW(roofs, "Distance", CELL_RATIO),
        WAS_AND_NOW(gips, "GIPS", CELL_REAL),
        WAS_AND_NOW(ipc, "IPC", CELL_RATIO),
    };
    Table *table = table_new(columns, G_N_ELEMENTS(columns));
    add_change(table, (RegionChange){&roofline->total,
                                     comparison_change(comparison, roofline, &roofline->total)});
    g_autoptr(GArray) rows = list_rows(comparison, roofline, SIZE_MAX);
    g_array_sort(rows, compare_rows);
    for (unsigned i = 0; i < rows->len; i++)
        add_change(table, g_array_index(rows, RegionChange, i));
    return table;
}

static void add_baseline_cells(Table *table, Change change)
{
    table_add_number(table, change.was_ns / 1e9);
    table_add_number(table, metric_of(change.before, METRIC_INTENSITY));
    table_add_number(table, metric_of(change.before, METRIC_GFLOPS));
    table_add_number(table, metric_of(change.before, METRIC_DISTANCE));
    table_add_number(table, change_speedup(change));
}

/* It borrows the name. */
static Region region_without_time(const Roofline *roofline, char *name)
{
    g_auto(RegionSums) sums;
    region_sums_init(&sums, roofline->selection);
    g_autofree Exact *zeros = region_sums_total(&sums);
    Region region = {.name = name};
    region_from_sums(&region, roofline->selection, zeros);
    region_judge(&region, roofline->counters, &roofline->model);
    return region;
}

Table *changes_regions(const Comparison *comparison, const Roofline *roofline, size_t regions_max)
{
    static const TableColumn columns[] = {
        {"baseline_time_s", NULL, CELL_SECONDS}, {"baseline_intensity", NULL, CELL_REAL},
        {"baseline_gflops", NULL, CELL_REAL},    {"baseline_distance", NULL, CELL_RATIO},
        {"speedup", NULL, CELL_RATIO},
    };
    Table *regions = report_top_regions(roofline, MIN(regions_max, SIZE_MAX - 1) + 1);
    if (!comparison)
        return regions;
    g_autoptr(Table) changes = table_new(columns, G_N_ELEMENTS(columns));
    add_baseline_cells(changes, comparison_change(comparison, roofline, &roofline->total));
    g_autoptr(GArray) rows = list_rows(comparison, roofline, regions_max);
    for (unsigned i = 0; i < rows->len; i++) {
        RegionChange row = g_array_index(rows, RegionChange, i);
        add_baseline_cells(changes, row.change);
        if (!row.now) {
            Region gone = region_without_time(roofline, row.change.before->name);
            report_add_region(regions, roofline, &gone);
        }
    }
    table_append_columns(regions, changes);
    return regions;
}
