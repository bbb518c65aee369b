#include "report/report.h"

#include "base/escape.h"
#include "base/print.h"
#include "base/quantity.h"

enum {
    SHOWN_NAME_CHARACTERS = 40,
    BASELINE_COLUMNS = 5,
};

static const TableColumn region_columns[] = {
    {"name", NULL, CELL_TEXT},
    {NULL, "Region", CELL_TEXT},
    {"time_s", "Time", CELL_SECONDS},
    {"time_share", "Share", CELL_SHARE},
    {"flops", NULL, CELL_REAL},
    {"bytes", NULL, CELL_REAL},
    {"intensity", "FLOP/B", CELL_REAL},
    {"gflops", "GFLOP/s", CELL_REAL},
    {"roof", NULL, CELL_COUNT},
    {"roof_name", NULL, CELL_TEXT},
    {NULL, "Roof", CELL_TEXT},
    {"distance", "Distance", CELL_RATIO},
    {NULL, "Gain", CELL_TEXT},
    {"limit", "Limit", CELL_TEXT},
    {"gain_s", NULL, CELL_SECONDS},
    {"highest_gain_s", NULL, CELL_SECONDS},
    {"bound", NULL, CELL_COUNT},
    {"distance_l1", NULL, CELL_RATIO},
    {"distance_l2", NULL, CELL_RATIO},
    {"distance_l3", NULL, CELL_RATIO},
    {"distance_dram", NULL, CELL_RATIO},
    {"gbs", NULL, CELL_REAL},
    {"load_percent", NULL, CELL_REAL},
    {"dp_percent", NULL, CELL_REAL},
    {"vector_width", NULL, CELL_REAL},
    {"bursts", NULL, CELL_COUNT},
    {"samples", NULL, CELL_COUNT},
    {"flops_measured_share", NULL, CELL_SHARE},
    {"memory_measured_share", NULL, CELL_SHARE},
    {"waiting_share", NULL, CELL_SHARE},
    {"estimate", NULL, CELL_FLAG},
    {"blended", NULL, CELL_FLAG},
    {"intensity_is_upper_bound", NULL, CELL_FLAG},
    {"baseline_time_s", NULL, CELL_SECONDS},
    {"baseline_intensity", NULL, CELL_REAL},
    {"baseline_gflops", NULL, CELL_REAL},
    {"baseline_distance", NULL, CELL_RATIO},
    {"speedup", NULL, CELL_RATIO},
};

/* Row 0 is the total. */
static const Region *region_of_row(const Roofline *roofline, size_t row)
{
    return row == 0 ? &roofline->total : &roofline->regions.at[row - 1];
}

GHashTable *report_index_regions(const Roofline *roofline)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = roofline ? roofline->regions.count : 0; i-- > 0;)
        g_hash_table_insert(index, roofline->regions.at[i].name, &roofline->regions.at[i]);
    return index;
}

static void add_shown_name(Table *table, const Region *region)
{
    g_autoptr(GString) name = g_string_new(NULL);
    escape_plain(name, region->name);
    /* The end of a long name, with its line number, tells as much as the start. */
    long excess = g_utf8_strlen(name->str, -1) - SHOWN_NAME_CHARACTERS;
    if (excess > 0) {
        const char *from = g_utf8_offset_to_pointer(name->str, SHOWN_NAME_CHARACTERS / 2 - 1);
        gssize at = from - name->str;
        g_string_insert(g_string_erase(name, at, g_utf8_offset_to_pointer(from, excess + 2) - from),
                        at, "..");
    }
    if (region->is_estimate || region->is_blended || region->is_bound)
        g_string_append_printf(name, " %s%s%s", region->is_estimate ? "*" : "",
                               region->is_blended ? "~" : "", region->is_bound ? "^" : "");
    table_add_text(table, name->str);
}

static void add_gain_range(Table *table, const Region *region)
{
    g_autofree char *least = quantity_time_text(region->gain_ns);
    g_autofree char *most = quantity_time_text(region->highest_gain_ns);
    g_autofree char *range = g_strconcat(least, " to ", most, NULL);
    table_add_text(table, isnan(region->gain_ns) ? NULL : g_str_equal(least, most) ? least : range);
}

static void add_verdict(Table *table, const Region *region)
{
    static const MetricId later[] = {METRIC_BOUND,        METRIC_DISTANCE_L1,    METRIC_DISTANCE_L2,
                                     METRIC_DISTANCE_L3,  METRIC_DISTANCE_DRAM,  METRIC_GBS,
                                     METRIC_LOAD_PERCENT, METRIC_DOUBLE_PERCENT, METRIC_WIDTH};
    const double *at = region->verdict.at;
    const char *roof =
        isnan(at[METRIC_ROOF]) ? NULL : metric_get(METRIC_ROOF)->codes[(int)at[METRIC_ROOF]].name;
    table_add_number(table, at[METRIC_INTENSITY]);
    table_add_number(table, at[METRIC_GFLOPS]);
    table_add_number(table, at[METRIC_ROOF]);
    table_add_text(table, roof);
    table_add_text(table, isnan(at[METRIC_DISTANCE])      ? NULL
                          : at[METRIC_ROOF] == ROOF_ABOVE ? "above"
                                                          : roof);
    table_add_number(table, at[METRIC_DISTANCE]);
    add_gain_range(table, region);
    table_add_text(table, metrics_describe_limit(&region->verdict));
    table_add_number(table, region->gain_ns / 1e9);
    table_add_number(table, region->highest_gain_ns / 1e9);
    for (size_t i = 0; i < G_N_ELEMENTS(later); i++)
        table_add_number(table, at[later[i]]);
}

static void add_region(Table *table, const Roofline *roofline, const Region *region)
{
    bool is_sample = roofline->selection->grouping.is_sampled && region->key != 0;
    table_add_text(table, region->name);
    add_shown_name(table, region);
    table_add_number(table, region->time_ns / 1e9);
    table_add_number(table, region->time_ns / roofline->total.time_ns);
    table_add_number(table, region->point.flops);
    table_add_number(table, region->point.bytes);
    add_verdict(table, region);
    table_add_number(table, region->bursts);
    table_add_number(table, is_sample ? region->bursts : NAN);
    table_add_number(table, region->flops_ns / region->time_ns);
    table_add_number(table, region->memory_ns / region->time_ns);
    table_add_number(table, region->waiting_ns / region->time_ns);
    table_add_number(table, region->is_estimate);
    table_add_number(table, region->is_blended);
    table_add_number(table, region->is_bound);
}

static double metric_of(const Region *region, MetricId id)
{
    return region ? region->verdict.at[id] : NAN;
}

static double time_s(const Region *region)
{
    return region ? region->time_ns / 1e9 : NAN;
}

static Table *regions_table_new(const Roofline *roofline, bool with_baseline)
{
    TableColumn columns[G_N_ELEMENTS(region_columns)];
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        columns[i] = region_columns[i];
        const char *heading = columns[i].heading ? columns[i].heading : "";
        if (g_strcmp0(columns[i].key, "samples") == 0 && roofline->selection->grouping.is_sampled)
            columns[i].heading = "Samples";
        if (!roofline->roofs &&
            g_strv_contains((const char *[]){"Roof", "Distance", "Gain", "Limit", NULL}, heading))
            columns[i].heading = NULL;
    }
    return table_new(columns, G_N_ELEMENTS(columns) - (with_baseline ? 0 : BASELINE_COLUMNS));
}

Table *report_regions(const Roofline *roofline, const Roofline *baseline)
{
    Table *table = regions_table_new(roofline, baseline != NULL);
    g_autoptr(GHashTable) index = report_index_regions(baseline);
    for (size_t row = 0; row <= roofline->regions.count; row++) {
        const Region *region = region_of_row(roofline, row);
        add_region(table, roofline, region);
        if (!baseline)
            continue;
        const Region *before = row ? g_hash_table_lookup(index, region->name) : &baseline->total;
        table_add_number(table, time_s(before));
        table_add_number(table, metric_of(before, METRIC_INTENSITY));
        table_add_number(table, metric_of(before, METRIC_GFLOPS));
        table_add_number(table, metric_of(before, METRIC_DISTANCE));
        table_add_number(table, time_s(before) / time_s(region));
    }
    return table;
}

Table *report_top_regions(const Roofline *roofline, size_t rows_max)
{
    Table *table = regions_table_new(roofline, false);
    size_t rows = roofline->regions.count + 1;
    for (size_t row = 0; row < MIN(rows, rows_max); row++)
        add_region(table, roofline, region_of_row(roofline, row));
    table_count_unshown(table, rows - MIN(rows, rows_max));
    return table;
}

/* Either region may be NULL. */
static void add_change(Table *table, const Region *before, const Region *now)
{
    static const MetricId metrics[] = {METRIC_INTENSITY, METRIC_GFLOPS, METRIC_DISTANCE};
    add_shown_name(table, now ? now : before);
    table_add_number(table, time_s(before));
    table_add_number(table, time_s(now));
    table_add_number(table, time_s(before) / time_s(now));
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++) {
        table_add_number(table, metric_of(before, metrics[i]));
        table_add_number(table, metric_of(now, metrics[i]));
    }
}

Table *report_changes(const Roofline *roofline, const Roofline *baseline)
{
    static const TableColumn columns[] = {
        {"name", "Region", CELL_TEXT},
        {"baseline_time_s", "Time was", CELL_SECONDS},
        {"time_s", "now", CELL_SECONDS},
        {"speedup", "Speed-up", CELL_RATIO},
        {"baseline_intensity", "FLOP/B was", CELL_REAL},
        {"intensity", "now", CELL_REAL},
        {"baseline_gflops", "GFLOP/s was", CELL_REAL},
        {"gflops", "now", CELL_REAL},
        {"baseline_distance", "Distance was", CELL_RATIO},
        {"distance", "now", CELL_RATIO},
    };
    Table *table = table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GHashTable) before = report_index_regions(baseline);
    g_autoptr(GHashTable) now = report_index_regions(roofline);
    add_change(table, &baseline->total, &roofline->total);
    for (size_t i = 0; i < roofline->regions.count; i++)
        add_change(table, g_hash_table_lookup(before, roofline->regions.at[i].name),
                   &roofline->regions.at[i]);
    for (size_t i = 0; i < baseline->regions.count; i++)
        if (!g_hash_table_contains(now, baseline->regions.at[i].name))
            add_change(table, &baseline->regions.at[i], NULL);
    return table;
}

Facts *report_notes(const Roofline *roofline, size_t rows_max)
{
    const Grouping *grouping = &roofline->selection->grouping;
    bool estimate = false, blended = false, bound = false;
    for (size_t row = 0; row <= roofline->regions.count && row < rows_max; row++) {
        estimate |= region_of_row(roofline, row)->is_estimate;
        blended |= region_of_row(roofline, row)->is_blended;
        bound |= region_of_row(roofline, row)->is_bound;
    }
    Facts *notes = facts_new();
    facts_add(notes, "Region", "by %s; rates are per thread", grouping->title);
    if (roofline->roofs) {
        facts_add(notes, "Distance", "1 is on the roof, 4 is four times too slow");
        facts_add(notes, "Gain",
                  "the most time saved by reaching that roof, and by reaching the highest one");
    }
    if (estimate)
        facts_add(
            notes, "*",
            "estimate: its counters were measured at different times, as in several counter sets");
    if (blended)
        facts_add(notes, "~",
                  grouping->is_sampled
                      ? "sampled: the time is sound, but the rates blend in those of its neighbours"
                      : "blended: it shares bursts with other regions, as no counters were read at "
                        "its edges");
    if (bound)
        facts_add(
            notes, "^",
            "the bytes are the least that the calls need, so the intensity is an upper bound");
    return notes;
}
