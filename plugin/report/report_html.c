#include "report/report_html.h"

#include "report/causes.h"
#include "report/changes.h"
#include "report/findings_text.h"
#include "report/html.h"
#include "report/pop_plot.h"
#include "report/profile_report.h"
#include "report/report.h"

/* A region with this share of the time has its cause explained. */
#define EXPLAINED_SHARE 0.02

enum {
    REGION_ROWS = 200,
    PROFILE_ROWS = 50,
    UNFOLDED_ROWS = 16,
    EXPLAINED_MAX = 8,
};

bool report_html_want(Trace *trace, const RooflineOptions *options, GError **error)
{
    RooflineOptions scope = options_of_kinds(options, OPTIONS_SCOPE);
    trace->wants.split = SPLIT_NOTHING; /* the profile is summed in one place */
    return pop_want(trace, &(PopOptions){scope}, error) && profile_want(trace, &scope, error);
}

void report_complete_findings(Findings *findings, const RooflineOptions *options)
{
    const Roofline *roofline = findings->roofline;
    /* Variance takes no window, and chooses its own regions. */
    RooflineOptions bursts = *options;
    bursts.by = NULL;
    if (roofline->selection->window && roofline->selection->window_masks)
        return;
    g_autoptr(Variance) variance =
        variance_new(roofline->trace, &bursts, VARIANCE_USUAL_THRESHOLD, NULL);
    if (variance)
        findings_add_variance(findings, variance);
}

static void write_findings(const Findings *findings, GString *page)
{
    html_heading(page, "What to fix first");
    for (size_t i = 0; i < findings->count; i++) {
        g_auto(FindingText) text = finding_describe(findings, &findings->at[i]);
        html_finding(page, &text, findings->at[i].time_ns / findings->run_ns);
    }
    g_autofree char *summary = findings_summary(findings);
    html_paragraph(page, summary);
}

static void write_regions(const Roofline *roofline, const char *heading, GString *page)
{
    g_autoptr(Table) table = report_top_regions(roofline, REGION_ROWS);
    html_heading(page, heading);
    html_table(page, table, UNFOLDED_ROWS, REGION_ROWS);
}

static void add_causes(Table *table, const Roofline *roofline, size_t first, double all_ns)
{
    for (size_t i = first; i < roofline->regions.count && table_row_count(table) < EXPLAINED_MAX;
         i++) {
        const Region *region = &roofline->regions.at[i];
        g_autofree char *evidence = cause_evidence(region, roofline);
        g_autofree char *advice = cause_advice(region, roofline);
        if (region->time_ns < EXPLAINED_SHARE * all_ns)
            break;
        if (!evidence)
            continue;
        report_add_name(table, region);
        table_add_text(table, cause_words(&region->verdict, &roofline->model));
        table_add_text(table, evidence);
        table_add_text(table, advice);
    }
}

static void write_causes(const Findings *findings, GString *page)
{
    static const TableColumn columns[] = {{NULL, "Region", CELL_TEXT},
                                          {NULL, "Limit", CELL_TEXT},
                                          {NULL, "Evidence", CELL_TEXT},
                                          {NULL, "What to try", CELL_TEXT}};
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    double all_ns = findings->roofline->total.time_ns;
    if (findings->breakdown)
        add_causes(table, findings->breakdown, 0, all_ns);
    add_causes(table, findings->roofline, findings->breakdown != NULL, all_ns);
    if (table_row_count(table) == 0)
        return;
    html_heading(page, "What limits the longest regions");
    table_write_html(table, EXPLAINED_MAX, page);
}

static void write_pop(const Trace *trace, const RooflineOptions *scope, GString *page)
{
    g_autoptr(GError) obstacle = NULL;
    g_autoptr(PopRun) run = pop_run_new(trace, &(PopOptions){*scope}, &obstacle);
    g_autoptr(Pop) pop = run ? pop_new(&run, 1, (PopChoices){0}) : NULL;
    if (pop)
        pop_write_html(pop, page);
    else
        html_paragraph(page, obstacle->message);
}

static void write_profile(const Trace *trace, const RooflineOptions *scope, GString *page)
{
    g_autoptr(GError) obstacle = NULL;
    g_autoptr(Profile) profile = profile_new(trace, scope, false, &obstacle);
    if (!profile) {
        html_paragraph(page, obstacle->message);
        return;
    }
    g_autoptr(Facts) facts = profile_facts(profile);
    g_autoptr(Table) table = profile_table(profile, false, PROFILE_ROWS);
    facts_write_html(facts, page);
    html_table(page, table, UNFOLDED_ROWS, PROFILE_ROWS);
}

bool report_html(const Findings *findings, const Comparison *comparison,
                 const RooflineOptions *options, const char *plot, GString *page, GError **error)
{
    const Roofline *roofline = findings->roofline;
    g_autofree char *title = g_path_get_basename(roofline->trace->path);
    html_begin(page, title);
    html_filters(page, options);
    write_findings(findings, page);
    if (comparison) {
        g_autoptr(Table) changes = changes_table(comparison, roofline);
        g_autofree char *summary = changes_summary(comparison, roofline);
        html_heading(page, "What changed");
        html_paragraph(page, summary);
        html_table(page, changes, UNFOLDED_ROWS, REGION_ROWS);
    }
    g_string_append(page, plot);

    write_regions(roofline, "Regions", page);
    g_autofree char *inside = findings->breakdown ? report_breakdown_heading(findings) : NULL;
    if (inside)
        write_regions(findings->breakdown, inside, page);
    g_autoptr(Facts) notes = report_notes(roofline, findings->breakdown, REGION_ROWS);
    facts_write_html(notes, page);
    write_causes(findings, page);

    RooflineOptions scope = options_of_kinds(options, OPTIONS_SCOPE);
    if (roofline->run->thread_counts[THREAD_CPU] > 1) {
        html_heading(page, "Parallel efficiency");
        write_pop(roofline->trace, &scope, page);
    }
    html_heading(page, "Profile, waiting included");
    write_profile(roofline->trace, &scope, page);
    g_autoptr(Facts) facts = report_facts(findings, options);
    html_heading(page, "What was measured");
    facts_write_html(facts, page);
    html_end(page);
    return pool_check(roofline->trace->job->pool, error);
}
