#include "report/report.h"

#include "report/causes.h"
#include "run/names.h"
#include "run/suggestion.h"

enum {
    SHOWN_NAME_CHARACTERS = 40,
};

/* Columns with a heading are for people, who see only those in which the total has a value. */
static const TableColumn region_columns[] = {
    {"name", NULL, CELL_TEXT},
    {NULL, "Region", CELL_TEXT},
    {"time_s", "Time", CELL_SECONDS},
    {"time_share", "Share", CELL_SHARE},
    {NULL, "Error", CELL_SHARE},
    {"flops", NULL, CELL_REAL},
    {"bytes", NULL, CELL_REAL},
    {"intensity", "FLOP/B", CELL_REAL},
    {"gflops", "GFLOP/s", CELL_REAL},
    {"roof", NULL, CELL_COUNT},
    {"roof_name", NULL, CELL_TEXT},
    {NULL, "Roof", CELL_TEXT},
    {"distance", "Distance", CELL_RATIO},
    {NULL, "GIPS", CELL_REAL},
    {NULL, "IPC", CELL_RATIO},
    {NULL, "L2 GB/s", CELL_RATIO},
    {NULL, "L3 GB/s", CELL_RATIO},
    {NULL, "DRAM GB/s", CELL_RATIO},
    {NULL, "Vector", CELL_SHARE},
    {NULL, "Trips", CELL_COUNT},
    {NULL, "Gain", CELL_SECONDS},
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
    {"samples", "Samples", CELL_COUNT},
    {"flops_measured_share", NULL, CELL_SHARE},
    {"memory_measured_share", NULL, CELL_SHARE},
    {"waiting_share", NULL, CELL_SHARE},
    {"estimate", NULL, CELL_FLAG},
    {"blended", NULL, CELL_FLAG},
    {"intensity_is_upper_bound", NULL, CELL_FLAG},
    {"instructions", NULL, CELL_REAL},
    {"cycles", NULL, CELL_REAL},
    {"gips", NULL, CELL_REAL},
    {"ipc", NULL, CELL_REAL},
    {"frequency_ghz", NULL, CELL_REAL},
    {"l2_gbs", NULL, CELL_REAL},
    {"l3_gbs", NULL, CELL_REAL},
    {"dram_gbs", NULL, CELL_REAL},
    {"use_fp", NULL, CELL_SHARE},
    {"use_l1", NULL, CELL_SHARE},
    {"use_l2", NULL, CELL_SHARE},
    {"use_l3", NULL, CELL_SHARE},
    {"use_dram", NULL, CELL_SHARE},
    {"use_issue", NULL, CELL_SHARE},
    {"use_divider", NULL, CELL_SHARE},
    {"headroom", NULL, CELL_RATIO},
    {"cause", NULL, CELL_TEXT},
    {"evidence", NULL, CELL_TEXT},
    {"advice", NULL, CELL_TEXT},
    {"time_error", NULL, CELL_SHARE},
    {"vector_share", NULL, CELL_SHARE},
    {"trips", NULL, CELL_REAL},
};

/* Row 0 is the total. */
static const Region *region_of_row(const Roofline *roofline, size_t row)
{
    return row == 0 ? &roofline->total : &roofline->regions.at[row - 1];
}

void report_add_name(Table *table, const Region *region)
{
    g_autofree char *name = name_shortened(region->name, SHOWN_NAME_CHARACTERS);
    g_autofree char *marks =
        g_strconcat(region->is_estimate || region->is_blended || region->is_bound ? " " : "",
                    region->is_estimate ? "*" : "", region->is_blended ? "~" : "",
                    region->is_bound ? "^" : "", NULL);
    g_autofree char *shortened = g_strconcat(name, marks, NULL);
    g_autofree char *whole = g_strconcat(region->name, marks, NULL);
    table_add_shortened(table, shortened, whole);
}

static void add_metrics(Table *table, const Region *region, MetricId first, MetricId last)
{
    for (MetricId id = first; id <= last; id++)
        table_add_number(table, region->verdict.at[id]);
}

static void add_position(Table *table, const Region *region)
{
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
}

static void add_coverage(Table *table, const Region *region)
{
    table_add_number(table, region->bursts);
    table_add_number(table, region->samples);
    table_add_number(table, region->flops_ns / region->time_ns);
    table_add_number(table, region->memory_ns / region->time_ns);
    table_add_number(table, region->waiting_ns / region->time_ns);
    table_add_number(table, region->is_estimate);
    table_add_number(table, region->is_blended);
    table_add_number(table, region->is_bound);
}

static void add_limits(Table *table, const Roofline *roofline, const Region *region)
{
    g_autofree char *evidence = cause_evidence(region, roofline);
    g_autofree char *advice = cause_advice(region, roofline);
    table_add_number(table, region->point.amounts[AMOUNT_INSTRUCTIONS]);
    table_add_number(table, region->point.amounts[AMOUNT_CYCLES]);
    add_metrics(table, region, METRIC_GIPS, METRIC_FREQUENCY);
    add_metrics(table, region, METRIC_L2_GBS, METRIC_DRAM_GBS);
    add_metrics(table, region, METRIC_USE_FP, METRIC_USE_DIVIDER);
    table_add_number(table, region->verdict.at[METRIC_HEADROOM]);
    table_add_text(table, metric_get(METRIC_CAUSE)->codes[verdict_cause(&region->verdict)].key);
    table_add_text(table, evidence);
    table_add_text(table, advice);
}

/* In the order of region_columns. */
void report_add_region(Table *table, const Roofline *roofline, const Region *region)
{
    table_add_text(table, region->name);
    report_add_name(table, region);
    table_add_number(table, region->time_ns / 1e9);
    table_add_number(table, region->time_ns / roofline->total.time_ns);
    table_add_number(table, region->time_error);
    table_add_number(table, region->point.flops);
    table_add_number(table, region->point.bytes);
    add_position(table, region);
    add_metrics(table, region, METRIC_GIPS, METRIC_IPC);
    add_metrics(table, region, METRIC_L2_GBS, METRIC_DRAM_GBS);
    table_add_number(table, region->vector_share);
    table_add_number(table, round(region->trips));
    table_add_number(table, region->highest_gain_ns / 1e9);
    table_add_text(table,
                   region->is_mixed ? "mixed" : cause_words(&region->verdict, &roofline->model));
    table_add_number(table, region->gain_ns / 1e9);
    table_add_number(table, region->highest_gain_ns / 1e9);
    table_add_number(table, region->verdict.at[METRIC_BOUND]);
    add_metrics(table, region, METRIC_DISTANCE_L1, METRIC_DISTANCE_DRAM);
    add_metrics(table, region, METRIC_GBS, METRIC_WIDTH);
    add_coverage(table, region);
    add_limits(table, roofline, region);
    table_add_number(table, region->time_error);
    table_add_number(table, region->vector_share);
    table_add_number(table, region->trips);
}

/* Beside the CARM's columns there is no room for the instruction roofline's. */
static bool is_worth_showing(const Roofline *roofline, const char *heading)
{
    const Region *total = &roofline->total;
    const double *at = total->verdict.at;
    double without_flops = isnan(at[METRIC_GFLOPS]) ? 0 : NAN;
    double of_loops = roofline->selection->grouping.has_own_counts ? 0 : NAN;
    const struct {
        const char *heading;
        double value;
    } values[] = {
        {"FLOP/B", at[METRIC_GFLOPS]},
        {"GFLOP/s", at[METRIC_GFLOPS]},
        {"Roof", at[METRIC_DISTANCE]},
        {"Distance", at[METRIC_DISTANCE]},
        {"GIPS", at[METRIC_GIPS] + without_flops},
        {"IPC", at[METRIC_IPC]},
        {"L2 GB/s", at[METRIC_L2_GBS] + without_flops},
        {"L3 GB/s", at[METRIC_L3_GBS] + without_flops},
        {"DRAM GB/s", at[METRIC_DRAM_GBS] + without_flops},
        {"Gain", total->highest_gain_ns},
        {"Limit", roofline_has_counts(roofline) ? 0 : NAN},
        {"Samples", isnan(of_loops) ? total->samples : NAN},
        {"Error", of_loops},
        {"Vector", of_loops + at[METRIC_GFLOPS]},
        {"Trips", of_loops},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        if (g_strcmp0(heading, values[i].heading) == 0)
            return !isnan(values[i].value);
    return true;
}

static Table *regions_table_new(const Roofline *roofline)
{
    TableColumn columns[G_N_ELEMENTS(region_columns)];
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        columns[i] = region_columns[i];
        if (!is_worth_showing(roofline, columns[i].heading))
            columns[i].heading = NULL;
    }
    return table_new(columns, G_N_ELEMENTS(columns));
}

Table *report_top_regions(const Roofline *roofline, size_t rows_max)
{
    Table *table = regions_table_new(roofline);
    size_t rows = roofline->regions.count + 1;
    for (size_t row = 0; row < MIN(rows, rows_max); row++)
        report_add_region(table, roofline, region_of_row(roofline, row));
    table_count_unshown(table, rows - MIN(rows, rows_max));
    return table;
}

char *report_breakdown_heading(const Findings *findings)
{
    const Region *outer = findings->roofline->regions.at;
    g_autofree char *name = name_shortened(outer->name, 2 * SHOWN_NAME_CHARACTERS);
    return g_strdup_printf("Inside %s, by %s", name,
                           findings->breakdown->selection->grouping.title);
}

Facts *report_notes(const Roofline *roofline, const Roofline *breakdown, size_t rows_max)
{
    const Roofline *shown[] = {roofline, breakdown};
    const Grouping *grouping = &roofline->selection->grouping;
    bool estimate = false, sampled = false, blended = false, bound = false;
    for (size_t i = 0; i < G_N_ELEMENTS(shown) && shown[i]; i++) {
        for (size_t row = 0; row <= shown[i]->regions.count && row < rows_max; row++) {
            const Region *region = region_of_row(shown[i], row);
            estimate |= region->is_estimate;
            *(grouping_is_sampled(&shown[i]->selection->grouping) ? &sampled : &blended) |=
                region->is_blended;
            bound |= region->is_bound;
        }
    }
    Facts *notes = facts_new();
    facts_add(notes, "Region", "by %s%s; rates are per thread", grouping->title,
              grouping->rule == GROUP_BY_CALL_SITE ? ": the work that ends in that call" : "");
    g_autofree char *advice = grouping->is_fallback ? grouping_suggest(roofline->trace) : NULL;
    if (advice)
        facts_add(notes, "", "the trace has none of the usual regions; try %s", advice);
    if (is_worth_showing(roofline, "Distance"))
        facts_add(notes, "Distance",
                  "to the roof above it, which is a position and no cause: 1 is on it, 4 is a "
                  "quarter of its height");
    if (is_worth_showing(roofline, "Gain"))
        facts_add(notes, "Gain",
                  "an upper bound: the time saved if its most used resource were fully used");
    if (grouping->has_own_counts || (breakdown && breakdown->selection->grouping.has_own_counts)) {
        facts_add(notes, "Loops", "the counts are exact, and leave out inner loops and calls");
        facts_add(notes, "Error", "the standard error of the sampled time, and so of the rates");
        facts_add(notes, "Vector", "the share of the FP instructions that work on vectors");
        facts_add(notes, "Trips", "of the compiled loop, each time that it is entered");
    }
    if (estimate)
        facts_add(notes, "*",
                  "estimate: some counter was read in only part of its time, as with several "
                  "counter sets");
    if (sampled)
        facts_add(notes, "~",
                  "sampled: the time is sound, but the rates blend in those of its neighbours");
    if (blended)
        facts_add(
            notes, "~",
            "blended: it shares bursts with other regions, as no counters were read at its edges");
    if (bound)
        facts_add(
            notes, "^",
            "the bytes are the least that the calls need, so the intensity is an upper bound");
    return notes;
}
