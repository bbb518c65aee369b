#include "report/variance_report.h"

#include "base/escape.h"
#include "base/print.h"
#include "base/quantity.h"

#include <stdlib.h>

enum {
    FINDINGS_SHOWN = 10,
    THREADS_PER_BLOCK = 16,
};

typedef struct {
    double order; /* the highest comes first */
    size_t number;
    Timing timing;
} Entry;

static char *thread_name(const Variance *variance, size_t thread)
{
    char name[THREAD_NAME_BYTES];
    *header_print_thread(variance->trace->header, name, (uint32_t)thread, '.') = '\0';
    return g_strdup(name);
}

/* NULL for node 0, which stands for none. */
static char *node_name(const Variance *variance, size_t node)
{
    const char *name = node ? row_name(variance->trace->row, "NODE", node - 1) : NULL;
    return name || !node ? g_strdup(name) : g_strdup_printf("%zu", node);
}

static char *span_name(Span span)
{
    g_autofree char *begin = quantity_time_text((double)span.begin_ns);
    g_autofree char *end = quantity_time_text((double)span.end_ns);
    return g_strconcat(begin, " to ", end, NULL);
}

static char *period_name(const Variance *variance, size_t period)
{
    return span_name(variance_periods(variance, (int)period, (int)period));
}

static char *site_name(const Variance *variance, size_t site)
{
    const Grouping *grouping = &variance->selection->grouping;
    return grouping->rule == GROUP_BY_THREAD
               ? g_strdup("(anywhere)")
               : grouping_region_name(grouping, variance->sites.at[site].region);
}

static char *finding_name(const Variance *variance, const Slowdown *finding)
{
    return finding->kind == SLOW_THREAD ? thread_name(variance, finding->which)
                                        : node_name(variance, finding->which);
}

static const char *const finding_kinds[] = {"thread", "node", "period"};

static void add_finding(Facts *facts, const char *label, const Variance *variance,
                        const Slowdown *finding)
{
    g_autofree char *name = finding_name(variance, finding);
    g_autofree char *when = span_name(finding->when);
    g_autofree char *excess = quantity_time_text(finding->excess_ns);
    if (finding->kind == SLOW_PERIOD)
        facts_add(facts, label, "most threads, %s: %.2f times slower than usual, costing %s", when,
                  finding->slowdown, excess);
    else
        facts_add(facts, label, "%s %s, %s: %.2f times slower than the others, costing %s",
                  finding_kinds[finding->kind], name, when, finding->slowdown, excess);
}

Facts *variance_facts(const Variance *variance)
{
    Facts *facts = facts_new();
    Timing total = variance->total;
    const Grouping *grouping = &variance->selection->grouping;
    bool has_sites = grouping->rule != GROUP_BY_THREAD;
    g_autofree char *time = quantity_time_text(total.time_ns);
    g_autofree char *lost = quantity_time_text(total.time_ns - total.best_ns);
    facts_add(facts, "Compared", "%s, %.1f%% of the computation: bursts with like %s%s%s", time,
              100 * total.time_ns / (double)variance->selected_ns,
              variance->counts_flops ? "FLOPs" : "instructions", has_sites ? " at one " : "",
              has_sites ? grouping->title : "");
    facts_add(facts, "Lost", "%s, %.1f%% of that, to running slower than their best", lost,
              100 * (1 - total.best_ns / total.time_ns));
    guint count = variance->findings->len;
    for (guint i = 0; i < MIN(count, FINDINGS_SHOWN); i++)
        add_finding(facts, i ? "" : "Findings", variance,
                    &g_array_index(variance->findings, Slowdown, i));
    if (count == 0)
        facts_add(facts, "Findings", "none: no thread, node or period stands out");
    if (count > FINDINGS_SHOWN)
        facts_add(facts, "", "... and %u more; --format json lists all", count - FINDINGS_SHOWN);
    return facts;
}

static void sum_cells(const Variance *variance, Ranking ranking, Entry *entries)
{
    const Header *header = variance->trace->header;
    for (uint32_t i = 0; i < header->thread_count; i++) {
        for (uint32_t period = 0; period < VARIANCE_PERIODS; period++) {
            uint32_t number = ranking == RANKING_THREADS ? i
                              : ranking == RANKING_NODES ? variance_node(header, i)
                                                         : period;
            timing_add(&entries[number].timing, variance_cells(variance, i)[period]);
        }
    }
}

static int compare_entries(const void *a, const void *b)
{
    const Entry *left = a, *right = b;
    if (left->order != right->order)
        return left->order > right->order ? -1 : 1;
    return (left->number > right->number) - (left->number < right->number);
}

static void add_pace(Table *table, Timing timing)
{
    table_add_number(table, timing.time_ns / 1e9);
    table_add_number(table, (timing.time_ns - timing.best_ns) / 1e9);
    table_add_number(table, timing_slowdown(timing));
}

Table *variance_ranking(const Variance *variance, Ranking ranking, size_t rows_max)
{
    static const char *const headings[RANKING_COUNT] = {"slowest threads", "slowest nodes",
                                                        "slowest periods", "most lost at"};
    static char *(*const namers[RANKING_COUNT])(const Variance *, size_t) = {
        thread_name, node_name, period_name, site_name};
    const Header *header = variance->trace->header;
    size_t count = (size_t[]){header->thread_count, header->node_count + 1, VARIANCE_PERIODS,
                              variance->sites.count}[ranking];
    pool_auto Entry *entries = pool_array0(variance->trace->job->pool, Entry, count);
    if (ranking != RANKING_SITES)
        sum_cells(variance, ranking, entries);
    for (size_t i = 0; i < count; i++) {
        Timing timing = ranking == RANKING_SITES ? variance->sites.at[i].timing : entries[i].timing;
        double order =
            ranking == RANKING_SITES ? timing.time_ns - timing.best_ns : timing_slowdown(timing);
        entries[i] = (Entry){timing.time_ns > 0 ? order : -1, i, timing};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    const TableColumn columns[] = {{"name", headings[ranking], CELL_TEXT},
                                   {"time_s", "compared", CELL_SECONDS},
                                   {"lost_s", "lost", CELL_SECONDS},
                                   {"slowdown", "slowdown", CELL_RATIO}};
    Table *table = table_new(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < MIN(count, rows_max) && entries[i].order >= 0; i++) {
        g_autofree char *name = namers[ranking](variance, entries[i].number);
        table_add_text(table, name);
        add_pace(table, entries[i].timing);
    }
    return table;
}

static void add_span(Table *table, Span span)
{
    table_add_number(table, (double)span.begin_ns);
    table_add_number(table, (double)span.end_ns);
}

static void format_thread_rows(GString *text, const Variance *variance, uint32_t thread)
{
    g_autofree char *name = thread_name(variance, thread);
    g_autofree char *node = node_name(variance, variance_node(variance->trace->header, thread));
    g_autoptr(GString) start = g_string_append_c(g_string_new(name), ',');
    if (node)
        escape_csv(start, node);
    for (int period = 0; period < VARIANCE_PERIODS; period++) {
        Timing timing = variance_cells(variance, thread)[period];
        if (timing.time_ns == 0)
            continue;
        Span span = variance_periods(variance, period, period);
        const double cells[] = {(double)span.begin_ns, (double)span.end_ns, timing.time_ns / 1e9,
                                (timing.time_ns - timing.best_ns) / 1e9, timing_slowdown(timing)};
        g_string_append_len(text, start->str, (gssize)start->len);
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            text_print(g_string_append_c(text, ','), print_real, cells[i]);
        g_string_append_c(text, '\n');
    }
}

static void format_csv_block(GString *text, size_t number, void *data)
{
    const Variance *variance = data;
    size_t end = MIN((number + 1) * THREADS_PER_BLOCK, variance->trace->header->thread_count);
    for (size_t thread = number * THREADS_PER_BLOCK; thread < end; thread++)
        format_thread_rows(text, variance, (uint32_t)thread);
}

/* Not through a Table, which would hold a hundred rows for each thread. */
bool variance_write_csv(const Variance *variance, Output *output, GError **error)
{
    static const char top[] = "thread,node,begin_ns,end_ns,time_s,lost_s,slowdown\n";
    size_t blocks = (variance->trace->header->thread_count - 1) / THREADS_PER_BLOCK + 1;
    return output_write(output, top, strlen(top), error) &&
           output_write_blocks(output, blocks, format_csv_block, (void *)variance, error);
}

static json_t *findings_json(const Variance *variance)
{
    static const TableColumn columns[] = {
        {"kind", NULL, CELL_TEXT},      {"name", NULL, CELL_TEXT},
        {"begin_ns", NULL, CELL_COUNT}, {"end_ns", NULL, CELL_COUNT},
        {"slowdown", NULL, CELL_RATIO}, {"excess_s", NULL, CELL_SECONDS},
    };
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < variance->findings->len; i++) {
        const Slowdown *finding = &g_array_index(variance->findings, Slowdown, i);
        g_autofree char *name = finding_name(variance, finding);
        table_add_text(table, finding_kinds[finding->kind]);
        table_add_text(table, name);
        add_span(table, finding->when);
        table_add_number(table, finding->slowdown);
        table_add_number(table, finding->excess_ns / 1e9);
    }
    return table_to_json(table);
}

json_t *variance_json(const Variance *variance)
{
    static const char *const keys[RANKING_COUNT] = {"threads", "nodes", "periods", "sites"};
    Timing total = variance->total;
    json_t *document =
        json_pack("{s:o, s:o, s:o, s:o, s:o}", "trace", escape_json_text(variance->trace->path),
                  "time_s", escape_json_number(total.time_ns / 1e9), "lost_s",
                  escape_json_number((total.time_ns - total.best_ns) / 1e9), "slowdown",
                  escape_json_number(timing_slowdown(total)), "findings", findings_json(variance));
    for (Ranking ranking = 0; ranking < RANKING_COUNT; ranking++) {
        g_autoptr(Table) table = variance_ranking(variance, ranking, SIZE_MAX);
        json_object_set_new(document, keys[ranking], table_to_json(table));
    }
    return document;
}
