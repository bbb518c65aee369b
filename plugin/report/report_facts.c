#include "base/print.h"
#include "base/quantity.h"
#include "base/ranks.h"
#include "report/report.h"
#include "run/extrae.h"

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
    uint32_t threads = trace->header->thread_count;
    g_autofree char *length = quantity_time_text((double)trace->last_ns);
    facts_add(facts, "Trace", "%s: %u thread%s, %s", trace->path, threads, threads == 1 ? "" : "s",
              length);
}

static void add_counters(Facts *facts, const Counters *counters)
{
    g_autofree char *width = counters_describe_width(counters);
    g_autofree char *missing = counters_describe_missing(counters);
    const Family *memory = counters->memory_family;
    if (!memory)
        facts_add(facts, "Counters", "%s", counters->flops_family->title);
    else if (memory == counters->flops_family)
        facts_add(facts, "Counters", "%s; %s", memory->title, width);
    else
        facts_add(facts, "Counters", "%s and %s; %s", counters->flops_family->title, memory->title,
                  width);
    if (missing)
        facts_add(facts, "Missing", "%s", missing);
}

/* A thread's Running time within the selection's range. */
static uint64_t running_ns(const Selection *selection, const Thread *thread)
{
    uint64_t sum_ns = 0;
    int64_t from_ns = selection->begin_ns;
    for (size_t i = 0; i < thread->states.count; i++) {
        const State *state = &thread->states.at[i];
        int64_t to_ns = MIN(state->end_ns, selection->end_ns);
        if (state->state != STATE_RUNNING || to_ns <= MAX(from_ns, state->begin_ns))
            continue;
        sum_ns += (uint64_t)(to_ns - MAX(from_ns, state->begin_ns));
        from_ns = to_ns;
    }
    return sum_ns;
}

static void add_time_left_out(Facts *facts, const Roofline *roofline)
{
    const Selection *selection = roofline->selection;
    /* The high and low halves apart, as the sum over many threads may pass 2^64 ns. */
    uint64_t halves[2] = {0};
#pragma omp parallel for reduction(+ : halves) num_threads(selection_workers(selection))
    for (uint32_t thread = 0; thread < roofline->trace->header->thread_count; thread++) {
        if (selection->threads && !selection->threads[thread])
            continue;
        uint64_t own_ns = running_ns(selection, &roofline->trace->threads[thread]);
        halves[0] += own_ns >> 32;
        halves[1] += own_ns & UINT32_MAX;
    }
    ranks_sum(roofline->trace->job, halves, 2);
    double all_ns = (double)halves[0] * 0x1p32 + (double)halves[1];
    double left_ns = all_ns - (roofline->total.time_ns - roofline->total.waiting_ns);
    g_autofree char *time = quantity_time_text(left_ns);
    if (left_ns >= NOTABLE_SHARE * roofline->total.time_ns)
        facts_add(facts, "", "another %s of Running time (%.1f%% of it) is in no selected burst",
                  time, 100 * left_ns / all_ns);
}

static void add_coverage(Facts *facts, const Roofline *roofline)
{
    const Region *total = &roofline->total;
    const Selection *selection = roofline->selection;
    if (total->bursts == 0) {
        facts_add(facts, "Measured", "no burst is selected");
        return;
    }
    g_autofree char *time = quantity_time_text(total->time_ns);
    facts_add(facts, "Measured", "FLOPs in %.1f%% and memory in %.1f%% of %s (%.0f %sburst%s%s)",
              100 * total->flops_ns / total->time_ns, 100 * total->memory_ns / total->time_ns, time,
              total->bursts, selection->all_states ? "" : "Running ", total->bursts == 1 ? "" : "s",
              roofline->trace->header->thread_count > 1 ? ", summed over threads" : "");
    if (!selection->all_states && total->waiting_ns >= NOTABLE_SHARE * total->time_ns)
        facts_add(facts, "",
                  "%.1f%% of that time is not Running: counters were not read at every "
                  "change of state, so bursts mix computation and waiting",
                  100 * total->waiting_ns / total->time_ns);
    add_time_left_out(facts, roofline);
}

static void add_roofs(Facts *facts, const Roofline *roofline)
{
    const Roofs *roofs = roofline->roofs;
    if (!roofs) {
        facts_add(facts, "Roofs", "none, so no distances: %s", ROOFLINE_NO_ROOFS_ADVICE);
        return;
    }
    g_autofree char *row = roof_row_describe(roofs->row);
    facts_add(facts, "Roofs", "%s, line %" PRIu64 ": %s", roofs->machine->name, roofs->row->line,
              row);
    if (roofs->mismatch)
        facts_add(facts, "", "%s", roofs->mismatch);

    const Roof *roof = roofs_for_threads(roofs, 1);
    g_autoptr(GString) text =
        g_string_new(roofs->whole_machine ? "all its threads:" : "per thread:");
    const char *separator = "";
    for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++) {
        if (roof->bandwidth_gbs[level] == 0)
            continue;
        g_string_append_printf(text, "%s %s", separator, level_name(level));
        append_rate(text, " ", roof->bandwidth_gbs[level]);
        separator = ",";
    }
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
    if (roofs->shares_scaled)
        facts_add(
            facts, "",
            "L3 and DRAM are shared among the trace's %u threads a node, up to one thread's rate",
            roofline->workload.threads_per_node);
    if (roofs->count > 1)
        facts_add(facts, "",
                  "a threaded library call is judged against the roofs of all its threads");
}

Facts *report_facts(const Roofline *roofline)
{
    Facts *facts = facts_new();
    const Selection *selection = roofline->selection;
    add_trace(facts, roofline);
    add_counters(facts, roofline->counters);
    if (selection->window && selection->window_masks)
        facts_add(facts, "Window", "only where %s is not 0", selection->window->name);
    add_coverage(facts, roofline);
    add_roofs(facts, roofline);
    return facts;
}
