#include "web/api.h"

#include "base/escape.h"
#include "report/findings_text.h"
#include "report/pop_report.h"
#include "report/report.h"
#include "report/report_html.h"

enum {
    SELECTED_REGIONS_MAX = 200
};

static const Roofline *roofline_of(const Findings *findings, const Grouping *grouping)
{
    const Roofline *others[] = {findings->breakdown, findings->narrowed,
                                findings->narrowed_breakdown};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i] && &others[i]->selection->grouping == grouping)
            return others[i];
    return findings->roofline;
}

/* Those of one grouping, as the page has one at a time. A finding lists only its first few. */
static json_t *keys_json(const Findings *findings, const Finding *finding)
{
    json_t *keys = json_array();
    if (finding->region_count == 0)
        return keys;
    const Roofline *roofline = roofline_of(findings, finding->groupings[0]);
    for (size_t i = 0; i < roofline->regions.count && json_array_size(keys) < SELECTED_REGIONS_MAX;
         i++) {
        const Region *region = &roofline->regions.at[i];
        if (region == finding->regions[0] ||
            (finding->kind == FINDING_CAUSE && region->key != REGION_START_UP &&
             verdict_cause(&region->verdict) == finding->computation.cause))
            json_array_append_new(keys, region_key_json(region));
    }
    return keys;
}

static json_t *finding_json(const Findings *findings, const Finding *finding)
{
    g_auto(FindingText) text = finding_describe(findings, finding);
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "title", escape_json_text(text.title),
                     "cost", escape_json_text(text.cost), "evidence",
                     escape_json_text(text.evidence), "next", escape_json_text(text.next), "share",
                     escape_json_number(finding->time_ns / findings->run_ns), "by_name",
                     escape_json_text(finding->region_count ? finding->groupings[0]->name : NULL),
                     "keys", keys_json(findings, finding));
}

static json_t *findings_json(const Results *results)
{
    g_autoptr(Findings) findings = findings_new(results->roofline, &results->options);
    /* It takes several times as long as the rest, and would hold up the next filter. */
    if (!selection_is_filtered(results->roofline->selection))
        report_complete_findings(findings, &results->options);
    json_t *list = json_array();
    for (size_t i = 0; i < findings->count; i++)
        json_array_append_new(list, finding_json(findings, &findings->at[i]));
    g_autofree char *summary = findings_summary(findings);
    g_autoptr(Facts) facts = report_facts(findings, &results->options);
    return json_pack("{s:o, s:o, s:o}", "findings", list, "summary", escape_json_text(summary),
                     "facts", facts_to_json(facts));
}

json_t *api_findings(Session *session, Query *query, GError **error)
{
    g_auto(Filter) filter = {0};
    Results *results = session_results(session, query, &filter, error);
    if (results && !results->findings)
        results->findings = findings_json(results);
    return results ? json_incref(results->findings) : NULL;
}

json_t *api_pop(Session *session, Query *query, GError **error)
{
    g_auto(RooflineOptions) options = {0};
    if (!session_options(session, query, "", &options, error))
        return NULL;
    g_autoptr(PopRun) run = pop_run_new(
        session->study->trace, &(PopOptions){options_of_kinds(&options, OPTIONS_SCOPE)}, error);
    g_autoptr(Pop) pop = run ? pop_new(&run, 1, (PopChoices){0}) : NULL;
    return pop ? pop_json(pop) : NULL;
}
