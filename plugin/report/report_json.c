#include "base/escape.h"
#include "report/changes.h"
#include "report/counters_text.h"
#include "report/findings_text.h"
#include "report/report.h"

enum {
    REPORT_JSON_VERSION = 1
};

static json_t *rate_json(double rate)
{
    return escape_json_number(rate > 0 ? rate : NAN);
}

static json_t *roofs_json(const Roofs *roofs)
{
    const RoofRow *row = roofs->row;
    const Roof *roof = roofs_for_threads(roofs, 1);
    json_t *bandwidths = json_object();
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
        json_object_set_new(bandwidths, level_name(level), rate_json(roof->bandwidth_gbs[level]));
    return json_pack(
        "{s:o, s:o, s:I, s:o, s:s, s:i, s:o, s:o, s:o, s:b, s:o, s:o, s:o, s:o, s:o, s:o}",
        "machine", escape_json_text(roofs->machine->name), "file",
        escape_json_text(roofs->machine->path), "line", (json_int_t)row->line, "isa",
        escape_json_text(row->isa), "precision", precision_name(row->precision), "threads",
        (int)row->threads, "loads", escape_json_number(row->loads), "stores",
        escape_json_number(row->stores), "date", escape_json_text(row->date), "per_thread",
        !roofs->whole_machine, "bandwidth_gbs", bandwidths, "fma_peak_gflops",
        rate_json(roof->peak_gflops), "fp_peak_gflops", rate_json(roof->plain_peak_gflops),
        "widest_isa", escape_json_text(roofs->widest_row ? roofs->widest_row->isa : NULL),
        "widest_peak_gflops", rate_json(roofs->widest_peak_gflops), "mismatch",
        escape_json_text(roofs->mismatch));
}

static json_t *counting_json(const Run *run)
{
    if (!run->counting.is_counted)
        return json_null();
    return json_pack("{s:o, s:o}", "counted_share", escape_json_number(run->counting.counted_share),
                     "overhead_share", escape_json_number(run->counting.overhead_share));
}

/* Sets "by", "total" and "regions". */
static json_t *add_regions(json_t *object, const Roofline *roofline, const Comparison *comparison,
                           size_t regions_max)
{
    g_autoptr(Table) table = changes_regions(comparison, roofline, regions_max);
    json_t *regions = table_to_json(table);
    json_object_set_new(object, "by", escape_json_text(roofline->selection->grouping.title));
    json_object_set(object, "total", json_array_get(regions, 0));
    json_array_remove(regions, 0);
    json_object_set_new(object, "regions", regions);
    return object;
}

json_t *report_json(const Findings *findings, const Comparison *comparison, size_t regions_max,
                    size_t breakdown_max)
{
    const Roofline *roofline = findings->roofline, *parts = findings->breakdown;
    json_t *breakdown =
        parts ? add_regions(json_pack("{s:o}", "of", escape_json_text(roofline->regions.at->name)),
                            parts, NULL, breakdown_max)
              : json_null();
    return add_regions(
        json_pack("{s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "version", REPORT_JSON_VERSION,
                  "trace", escape_json_text(roofline->trace->path), "baseline",
                  escape_json_text(comparison ? comparison->before.roofline->trace->path : NULL),
                  "run_speedup",
                  escape_json_number(comparison ? changes_run_speedup(comparison) : NAN),
                  "counters", counters_to_json(roofline->counters), "counting",
                  counting_json(roofline->run), "roofs",
                  roofline->roofs ? roofs_json(roofline->roofs) : json_null(), "findings",
                  findings_to_json(findings), "breakdown", breakdown),
        roofline, comparison, regions_max);
}
