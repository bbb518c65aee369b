#include "base/escape.h"
#include "base/facts.h"
#include "base/quantity.h"
#include "base/table.h"
#include "cli/commands.h"
#include "report/counters_text.h"
#include "run/clocks.h"
#include "run/grouping.h"
#include "run/suggestion.h"

#include <inttypes.h>

static void add_contents(Facts *facts, const Trace *trace)
{
    const Header *header = trace->header;
    const RecordCounts *counts = &trace->counts;
    g_autofree char *length = quantity_time_text((double)trace->last_ns);
    g_autofree char *declared = quantity_time_text((double)header->end_ns);
    facts_add(facts, "Trace", "%s", trace->path);
    if (g_str_equal(length, declared))
        facts_add(facts, "Length", "%s", length);
    else
        facts_add(facts, "Length", "%s, though the header says %s", length, declared);
    if (header->cut_original) {
        g_autofree char *offset = quantity_time_text((double)header->cut_offset_ns);
        facts_add(facts, "Cut from", "%s, moved back by %s", header->cut_original, offset);
    }
    facts_add(facts, "Objects", "applications %u, tasks %u, threads %u, nodes %u",
              header->application_count, header->task_count, header->thread_count,
              header->node_count);
    facts_add(facts, "Records", "states %" PRIu64 ", events %" PRIu64 ", messages %" PRIu64,
              counts->states, counts->events, counts->messages);
}

static void add_thread_kinds(Facts *facts, const Run *run)
{
    const uint32_t *counts = run->thread_counts;
    if (counts[THREAD_CPU] < run->trace->header->thread_count)
        facts_add(facts, "Threads", "on CPUs %u, GPU streams %u, readers of uncore counters %u",
                  counts[THREAD_CPU], counts[THREAD_GPU_STREAM], counts[THREAD_UNCORE_READER]);
}

static void add_groupings(Facts *facts, const Trace *trace)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Grouping *grouping = groupings_named(); grouping->name; grouping++)
        if (grouping_is_possible(grouping, trace, NULL))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", grouping->name);
    g_autofree char *advice = strcmp(names->str, "thread") == 0 ? grouping_suggest(trace) : NULL;
    facts_add(facts, "Regions", "by %s%s%s", names->str, advice ? "; or try " : "",
              advice ? advice : "");
}

static const char *counter_use(const Trace *trace, const Counters *counters, int64_t type)
{
    int slot = trace_slot(trace, type);
    unsigned role = slot == TRACE_NO_SLOT ? ROLE_NONE : counters->slot_roles[slot];
    if (role >= COUNTERS_MAX)
        return role == ROLE_OTHER_COUNTER ? "unused counter" : "";
    CounterMask bit = (CounterMask)1 << role;
    return counters->at[role].terms[TERM_FLOPS] > 0 ? "FLOPs"
           : bit & counters->memory_mask            ? "memory"
           : bit & counters->isa_mask               ? "width"
           : counters->software && !(bit & counters->work_mask) &&
                   !counters->amount_masks[AMOUNT_INSTRUCTIONS]
               ? ""
           : bit & (counters->amount_masks[AMOUNT_INSTRUCTIONS] |
                    counters->amount_masks[AMOUNT_CYCLES])
               ? "IPC"
               : "cause";
}

static Table *list_types(const Trace *trace, const Counters *counters)
{
    static const TableColumn columns[] = {{"type", "Event type", CELL_COUNT},
                                          {"use", "Roofline", CELL_TEXT},
                                          {"label", "Label", CELL_TEXT}};
    Table *table = table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) types = trace_list_types(trace);
    for (unsigned i = 0; i < types->len; i++) {
        int64_t type = g_array_index(types, int64_t, i);
        const PcfType *declared = pcf_type(trace->pcf, type);
        table_add_number(table, (double)type);
        table_add_text(table, counter_use(trace, counters, type));
        table_add_text(table, declared ? declared->label : NULL);
    }
    return table;
}

static json_t *info_json(const Trace *trace, const Counters *counters, const Table *types)
{
    const Header *header = trace->header;
    return json_pack("{s:o, s:o, s:i, s:i, s:i, s:i, s:I, s:I, s:I, s:o, s:o}", "trace",
                     escape_json_text(trace->path), "length_s",
                     escape_json_number((double)trace->last_ns / 1e9), "applications",
                     header->application_count, "tasks", header->task_count, "threads",
                     header->thread_count, "nodes", header->node_count, "states",
                     (json_int_t)trace->counts.states, "events", (json_int_t)trace->counts.events,
                     "messages", (json_int_t)trace->counts.messages, "counters",
                     counters_to_json(counters), "event_types", table_to_json(types));
}

bool command_info(Cli *cli, GError **error)
{
    static const Usage usage = {
        "TRACE",
        "What a trace holds, which counters were recognised, and which are missing.",
        "prvroof info run.prv",
        1,
        1,
        true};
    g_autofree char *format_name = NULL;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "text, csv or json", "FORMAT"},
        {NULL}};
    Format format;
    if (!cli_parse(cli, &usage, entries, NULL, error) || !format_parse(format_name, &format, error))
        return false;
    g_autoptr(Trace) trace = trace_open(cli->job, cli->argv[1], error);
    if (!trace)
        return false;
    trace->wants.messages = true;
    if (!run_want(trace, error) || !grouping_want(trace, NULL, error) ||
        !grouping_want(trace, "mpi", error) || !grouping_want(trace, "kernel", error) ||
        !trace_load(trace, error))
        return false;
    g_autoptr(Counters) counters = counters_new(run_of(trace), &(RooflineOptions){0}, error);
    if (!counters)
        return false;

    ClockSkew skew = clocks_check(trace);
    g_autoptr(Table) types = list_types(trace, counters);
    g_autoptr(GString) text = g_string_new(NULL);
    if (format == FORMAT_CSV) {
        table_write_csv(types, text);
    } else if (format == FORMAT_JSON) {
        g_autoptr(json_t) document = info_json(trace, counters, types);
        json_object_set_new(document, "clock_skew_s",
                            escape_json_number((double)skew.most_ns / 1e9));
        escape_json_dump(text, document);
    } else {
        g_autoptr(Facts) facts = facts_new();
        add_contents(facts, trace);
        g_autofree char *clocks = clocks_describe(skew);
        if (clocks)
            facts_add(facts, "Clocks", "%s", clocks);
        add_thread_kinds(facts, counters->run);
        add_groupings(facts, trace);
        counters_add_facts(facts, counters);
        facts_write_text(facts, text);
        table_write_text(types, SIZE_MAX, g_string_append_c(text, '\n'));
    }
    return cli_print(cli, text, error);
}
