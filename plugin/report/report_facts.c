#include "base/print.h"
#include "base/quantity.h"
#include "report/counters_text.h"
#include "report/report.h"
#include "run/uncore.h"

#include <inttypes.h>

/* Smaller shares of the time are not worth a line. */
#define NOTABLE_SHARE 0.005

static void append_rate(GString *out, const char *before, double rate)
{
    text_print(g_string_append(out, before), print_rounded, rate, 3);
}

static void add_trace(Facts *facts, const Roofline *roofline)
{
    const Trace *trace = roofline->trace;
    uint32_t threads = roofline->run->thread_counts[THREAD_CPU];
    g_autofree char *length = quantity_time_text((double)trace->last_ns);
    facts_add(facts, "Trace", "%s: %u thread%s, %s", trace->path, threads, threads == 1 ? "" : "s",
              length);
}

static void add_filters(Facts *facts, const Selection *selection, const RooflineOptions *options)
{
    RooflineOptions filters = options_of_kinds(options, OPTIONS_SCOPE | OPTIONS_FILTERS);
    filters.window = filters.window_csv = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    options_write(&filters, text);
    if (text->len > 0)
        facts_add(facts, "Filters", "%s", text->str + 1);
    if (selection->window && selection->window_masks)
        facts_add(facts, "Window", "only where %s is not 0", selection->window->name);
}

static void add_coverage(Facts *facts, const Roofline *roofline, double running_ns)
{
    const Region *total = &roofline->total;
    const Selection *selection = roofline->selection;
    if (total->bursts == 0) {
        facts_add(facts, "Measured", "no burst is selected");
        return;
    }
    g_autoptr(GString) shares = g_string_new(NULL);
    if (roofline->counters->flops_mask)
        g_string_printf(shares, "FLOPs in %.1f%% and memory in %.1f%% of ",
                        100 * total->flops_ns / total->time_ns,
                        100 * total->memory_ns / total->time_ns);
    else if (roofline_has_counts(roofline))
        g_string_printf(shares, "counters in %.1f%% of ",
                        100 * MAX(total->point.duration_ns, total->memory_ns) / total->time_ns);
    g_autofree char *time = quantity_time_text(total->time_ns);
    facts_add(facts, "Measured", "%s%s (%.0f %sburst%s%s)", shares->str, time, total->bursts,
              selection->all_states ? "" : "Running ", total->bursts == 1 ? "" : "s",
              roofline->run->thread_counts[THREAD_CPU] > 1 ? ", summed over threads" : "");
    if (!selection->all_states && total->waiting_ns >= NOTABLE_SHARE * total->time_ns)
        facts_add(facts, "",
                  "%.1f%% of that time is not Running: counters were not read at every "
                  "change of state, so bursts mix computation and waiting",
                  100 * total->waiting_ns / total->time_ns);
    double left_ns = running_ns - (total->time_ns - total->waiting_ns);
    g_autofree char *left = quantity_time_text(left_ns);
    if (left_ns >= NOTABLE_SHARE * total->time_ns)
        facts_add(facts, "", "another %s of Running time (%.1f%% of it) is in no selected burst",
                  left, 100 * left_ns / running_ns);
}

static void add_counting(Facts *facts, Counting counting)
{
    if (!counting.is_counted)
        return;
    if (isnan(counting.counted_share)) {
        facts_add(facts, "Counted", "in software, which slowed the run; it has no sample");
        return;
    }
    facts_add(facts, "Counted", "%.1f%% of the program's CPU time, in software",
              100 * counting.counted_share);
    facts_add(facts, "",
              "counting slowed the run: it added %.0f%% that is in no loop, and loops run a "
              "little slower than they do alone",
              100 * counting.overhead_share);
}

static void add_traffic(Facts *facts, const Roofline *roofline)
{
    const Region *total = &roofline->total;
    const Counters *counters = roofline->counters;
    MemoryTraffic node = uncore_traffic(roofline->run, &roofline->selection->scope);
    g_autoptr(GString) text = g_string_new(NULL);
    if (node.read_gbs >= 0 || node.written_gbs >= 0)
        g_string_append(text, "the memory controllers");
    if (node.read_gbs >= 0)
        append_rate(text, " read ", node.read_gbs);
    if (node.written_gbs >= 0)
        append_rate(text, node.read_gbs >= 0 ? " and write " : " write ", node.written_gbs);
    if (text->len > 0)
        facts_add(facts, "Memory", "%s GB/s in all", text->str);
    bool has_write_backs = false, has_traffic = false;
    for (Level cache = LEVEL_L1; cache < LEVEL_DRAM; cache++) {
        has_write_backs |= counters->amount_masks[AMOUNT_L1_WRITE_BACKS + cache] != 0;
        has_traffic |= !isnan(total->verdict.at[METRIC_L2_GBS + cache]);
    }
    g_string_truncate(text, 0);
    if (has_traffic && !has_write_backs)
        g_string_printf(text, "traffic is misses x %g bytes, and write-backs are not counted",
                        counters->line_bytes);
    if (!isnan(total->verdict.at[METRIC_USE_ISSUE]) && roofline->model.assumes_issue_width)
        g_string_append_printf(text, "%sa core issues %g instructions a cycle",
                               text->len ? "; " : "", roofline->model.issue_width);
    if (text->len > 0)
        facts_add(facts, "Assumed", "%s", text->str);
}

static void append_bandwidths(GString *text, const double *bandwidths_gbs, Level first)
{
    const char *separator = "";
    for (Level level = first; level < LEVEL_COUNT; level++) {
        if (bandwidths_gbs[level] == 0)
            continue;
        g_string_append_printf(text, "%s %s", separator, level_name(level));
        append_rate(text, " ", bandwidths_gbs[level]);
        separator = ",";
    }
}

static void add_carm_roofs(Facts *facts, const Roofs *roofs)
{
    if (roofs->mismatch)
        facts_add(facts, "", "%s", roofs->mismatch);
    const Roof *roof = roofs_for_threads(roofs, 1);
    g_autoptr(GString) text =
        g_string_new(roofs->whole_machine ? "all its threads:" : "per thread:");
    append_bandwidths(text, roof->bandwidth_gbs, LEVEL_L1);
    bool has_fma = roof->peak_gflops != roof->plain_peak_gflops;
    append_rate(text, has_fma ? " GB/s; FMA peak " : " GB/s; FP peak ", roof->peak_gflops);
    g_string_append(text, " GFLOP/s");
    if (roofs->widest_row) {
        append_rate(text, " (", roofs->widest_peak_gflops);
        g_string_append_printf(text, " if vectorised for %s)", roofs->widest_row->isa);
    }
    facts_add(facts, "", "%s", text->str);
    if (roof->bandwidth_gbs[LEVEL_L1] == 0 || roof->bandwidth_gbs[LEVEL_DRAM] == 0)
        facts_add(facts, "",
                  "this row lacks L1 or DRAM, so verdicts may name the wrong roof; --roof-date "
                  "takes another");
}

static void add_roofs(Facts *facts, const Roofline *roofline)
{
    const Roofs *roofs = roofline->roofs;
    if (!roofs) {
        facts_add(facts, "Roofs", "none, so no %s: %s",
                  roofline->counters->flops_mask ? "distances" : "use of bandwidth",
                  ROOFLINE_NO_ROOFS_ADVICE);
        return;
    }
    g_autofree char *row = roof_row_describe(roofs->row);
    if (roofline->counters->flops_mask) {
        facts_add(facts, "Roofs", "%s, line %" PRIu64 ": %s", roofs->machine->name,
                  roofs->row->line, row);
        add_carm_roofs(facts, roofs);
    } else {
        facts_add(facts, "Roofs", "%s, its rows of %u thread%s", roofs->machine->name,
                  roofs->row->threads, roofs->row->threads == 1 ? "" : "s");
    }
    g_autoptr(GString) best = g_string_new("the best of any row, per thread:");
    append_bandwidths(best, roofs->ceilings.level_gbs, LEVEL_L2);
    if (roofline_meets(roofline) & (NEEDS_L2 | NEEDS_L3 | NEEDS_DRAM))
        facts_add(facts, "", "%s GB/s", best->str);
    if (roofs->shares_scaled)
        facts_add(
            facts, "",
            "L3 and DRAM are shared among the trace's %u threads a node, up to one thread's rate",
            roofline->workload.threads_per_node);
    if (roofs->count > 1)
        facts_add(facts, "",
                  "a threaded library call is judged against the roofs of all its threads");
}

Facts *report_facts(const Findings *findings, const RooflineOptions *options)
{
    const Roofline *roofline = findings->roofline;
    Facts *facts = facts_new();
    add_trace(facts, roofline);
    add_filters(facts, roofline->selection, options);
    counters_add_facts(facts, roofline->counters);
    add_coverage(facts, roofline, findings->running_ns);
    add_counting(facts, roofline->run->counting);
    add_traffic(facts, roofline);
    if (roofline_has_counts(roofline))
        add_roofs(facts, roofline);
    return facts;
}
