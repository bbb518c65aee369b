#include "run/uncore.h"

#include "run/totals.h"

/* A controller moves this much whatever the cores' line is. */
#define TRANSFER_BYTES 64

static void add_rate(double *gbs, const Counters *counters, const RegionTotals *totals, Term term)
{
    double transfers = counts_sum(counters, &totals->counts, term);
    if (transfers > 0)
        *gbs = (isnan(*gbs) ? 0 : *gbs) + transfers * TRANSFER_BYTES / totals->counted_ns;
}

/* Each thread reads controllers of its own, so the threads' rates add up. */
static void add_threads(MemoryTraffic *traffic, const Selection *selection)
{
    g_auto(RegionSums) sums;
    region_sums_init(&sums, selection);
    region_sums_add_selection(&sums, selection);
    for (uint32_t thread = 0; thread < selection->trace->header->thread_count; thread++) {
        uint32_t row = intmap_get(&sums.rows, thread);
        if (row == INTMAP_ABSENT)
            continue;
        RegionTotals totals;
        totals_from_sums(&totals, selection->counters, region_sums_row(&sums, row));
        add_rate(&traffic->read_gbs, selection->counters, &totals, TERM_NODE_READS);
        add_rate(&traffic->written_gbs, selection->counters, &totals, TERM_NODE_WRITES);
    }
}

MemoryTraffic uncore_traffic(const Run *run, const Scope *scope)
{
    MemoryTraffic traffic = {NAN, NAN};
    for (unsigned next = 0; next < run->counter_types->len;) {
        g_autoptr(Counters) counters = counters_take_types(run, COUNTERS_OF_UNCORE, &next);
        Selection selection = selection_of_all(counters);
        selection.grouping.rule = GROUP_BY_THREAD;
        selection.scope = (Scope){scope->begin_ns, scope->end_ns};
        selection.all_states = true;
        selection.thread_kind =
            run->thread_counts[THREAD_UNCORE_READER] ? THREAD_UNCORE_READER : THREAD_CPU;
        if (counters->count > 0)
            add_threads(&traffic, &selection);
    }
    return traffic;
}
