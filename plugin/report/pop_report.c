#include "report/pop_report.h"

#include "base/print.h"
#include "report/pop_summary.h"
#include "run/names.h"

#include <math.h>
#include <string.h>

enum {
    TEXT_REGIONS = 5,
};

#define REGION_SHARE_MIN 0.01

Grade pop_grade(double efficiency)
{
    return isnan(efficiency)            ? GRADE_NONE
           : efficiency >= POP_GOOD_MIN ? GRADE_GOOD
           : efficiency >= POP_FAIR_MIN ? GRADE_FAIR
                                        : GRADE_POOR;
}

Grade pop_value_grade(const PopColumn *column, PopMetricId id)
{
    return id < POP_EFFICIENCY_COUNT ? pop_grade(column->at[id]) : GRADE_NONE;
}

char *pop_value_text(const PopColumn *column, PopMetricId id)
{
    double value = column->at[id];
    char text[PRINT_BYTES_MAX];
    if (isnan(value))
        return g_strdup("-");
    if (id < POP_EFFICIENCY_COUNT || id >= POP_FLOPS_SHARE)
        g_stpcpy(print_fixed(text, 100 * value, 1), "%");
    else
        *print_rounded(text, value, 4) = '\0';
    return g_strdup(text);
}

const char *pop_label_title(const Pop *pop)
{
    if (pop->choices.model == POP_GPU)
        return "Threads + GPUs";
    if (pop->choices.model & (POP_HYBRID | POP_BSC))
        return "Ranks x threads";
    for (size_t i = 0; i < pop->count; i++)
        if (pop->columns[i].run->loads.useful.count > pop->columns[i].run->loads.rank_count)
            return "Threads";
    return pop->choices.model == POP_MPI && pop->columns[pop->count - 1].run->loads.rank_count > 1
               ? "Ranks"
               : "Threads";
}

static int column_width(const Pop *pop, const PopColumn *column)
{
    size_t width = strlen(column->label);
    for (size_t i = 0; i < pop->shown_count; i++) {
        g_autofree char *text = pop_value_text(column, pop->shown[i]);
        width = MAX(width, strlen(text));
    }
    return (int)width;
}

static void write_tree(const Pop *pop, bool coloured, GString *out)
{
    static const char *const colours[GRADE_COUNT] = {NULL, "\033[32m", "\033[33m", "\033[1;31m"};
    int title_width = (int)strlen(pop_label_title(pop));
    for (size_t i = 0; i < pop->shown_count; i++)
        title_width = MAX(title_width, 2 * pop_depth(pop, pop->shown[i]) +
                                           (int)strlen(pop_metric(pop->shown[i])->title));
    g_string_append_printf(out, "%-*s", title_width, pop_label_title(pop));
    for (size_t i = 0; i < pop->count; i++)
        g_string_append_printf(out, "  %*s", column_width(pop, &pop->columns[i]),
                               pop->columns[i].label);
    for (size_t row = 0; row < pop->shown_count; row++) {
        PopMetricId id = pop->shown[row];
        int indent = 2 * pop_depth(pop, id);
        g_string_append_printf(out, "\n%s%*s%-*s", id == POP_ELAPSED ? "\n" : "", indent, "",
                               title_width - indent, pop_metric(id)->title);
        for (size_t i = 0; i < pop->count; i++) {
            const PopColumn *column = &pop->columns[i];
            g_autofree char *text = pop_value_text(column, id);
            const char *colour = coloured ? colours[pop_value_grade(column, id)] : NULL;
            g_string_append_printf(out, "  %s%*s%s", colour ? colour : "",
                                   column_width(pop, column), text, colour ? "\033[0m" : "");
        }
    }
    g_string_append_c(out, '\n');
}

size_t pop_count_notable_regions(const PopRun *run, size_t most)
{
    size_t count = 0;
    while (count < MIN(run->regions.count, most) &&
           (count == 0 ||
            run->regions.at[count].counts.time_ns >= REGION_SHARE_MIN * run->counts.time_ns))
        count++;
    return count;
}

/* The counts are those of `report`. */
Table *pop_regions_table(const PopRun *run, size_t rows_max)
{
    bool has_spans = false, has_threads = run->loads.useful.count > 1;
    for (size_t i = 0; i < run->regions.count; i++)
        has_spans |= !isnan(run->regions.at[i].longest_ns);
    const TableColumn columns[] = {
        {"name", NULL, CELL_TEXT},
        {NULL, run->region_title, CELL_TEXT},
        {"useful_s", "useful", CELL_SECONDS},
        {"share", "share", CELL_SHARE},
        {"parallel_efficiency", has_spans ? "parallel" : NULL, CELL_SHARE},
        {"load_balance", has_threads ? "balance" : NULL, CELL_SHARE},
        {"communication_efficiency", has_spans ? "comm." : NULL, CELL_SHARE},
        {"busiest_thread", has_threads ? "busiest" : NULL, CELL_TEXT},
        {"ipc", isnan(pop_ipc(&run->counts)) ? NULL : "IPC", CELL_RATIO},
        {"frequency_ghz", NULL, CELL_REAL},
        {"instructions", NULL, CELL_COUNT},
        {"cycles", NULL, CELL_COUNT},
    };
    Table *table = table_new(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < MIN(run->regions.count, rows_max); i++) {
        const PopRegion *region = &run->regions.at[i];
        const PopCounts *counts = &region->counts;
        double mean_ns = counts->time_ns / run->loads.useful.count;
        g_autofree char *shown = name_shortened(region->name, POP_NAME_CHARACTERS);
        table_add_text(table, region->name);
        table_add_text(table, shown);
        table_add_number(table, counts->time_ns / 1e9);
        table_add_number(table, counts->time_ns / run->counts.time_ns);
        table_add_number(table, mean_ns / region->longest_ns);
        table_add_number(table, mean_ns / region->most_ns);
        table_add_number(table, region->most_ns / region->longest_ns);
        table_add_text(table, run->threads[region->busiest].name);
        table_add_number(table, pop_ipc(counts));
        table_add_number(table, pop_frequency_ghz(counts));
        table_add_number(table, round(counts->instructions));
        table_add_number(table, round(counts->cycles));
    }
    return table;
}

static void write_periods(const PopRun *run, GString *out)
{
    g_string_append_printf(out, "Parallel efficiency (%%) in %u equal periods:\n",
                           run->period_count);
    for (uint32_t i = 0; i < run->period_count; i++) {
        double value = pop_period_efficiency(run, i);
        if (isnan(value))
            g_string_append(out, "   -");
        else
            g_string_append_printf(out, "%4.0f", 100 * value);
    }
    g_string_append_c(out, '\n');
}

void pop_write_text(const Pop *pop, bool coloured, GString *out)
{
    const PopRun *largest = pop->columns[pop->count - 1].run;
    g_autoptr(Facts) summary = pop_summary(pop);
    g_autoptr(Facts) remarks = pop_remarks(pop);
    facts_write_text(summary, out);
    write_tree(pop, coloured, g_string_append_c(out, '\n'));
    if (pop->count > 1 && (pop_shows_periods(largest) || pop_shows_regions(largest)))
        g_string_append_printf(out, "\nAt %s:", pop->columns[pop->count - 1].label);
    if (pop_shows_periods(largest))
        write_periods(largest, g_string_append_c(out, '\n'));
    if (pop_shows_regions(largest)) {
        size_t rows = pop_count_notable_regions(largest, TEXT_REGIONS);
        g_autoptr(Table) regions = pop_regions_table(largest, rows);
        table_write_text(regions, rows, g_string_append_c(out, '\n'));
        if (rows < largest->regions.count)
            g_string_append_printf(out, "... and %zu more; --format json lists all\n",
                                   largest->regions.count - rows);
    }
    facts_write_text(remarks, g_string_append_c(out, '\n'));
}

Table *pop_runs_table(const Pop *pop)
{
    static const TableColumn leading[] = {
        {"trace", NULL, CELL_TEXT},
        {"ranks", NULL, CELL_COUNT},
        {"threads", NULL, CELL_COUNT},
        {"unmatched_messages", NULL, CELL_COUNT},
        {"unmatched_collectives", NULL, CELL_COUNT},
    };
    static const TableColumn trailing[] = {
        {"calls_without_messages", NULL, CELL_COUNT},
        {"devices", NULL, CELL_COUNT},
        {"begin_s", NULL, CELL_SECONDS},
        {"end_s", NULL, CELL_SECONDS},
        {"useful_s", NULL, CELL_SECONDS},
        {"instructions", NULL, CELL_COUNT},
        {"cycles", NULL, CELL_COUNT},
    };
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(TableColumn));
    g_array_append_vals(columns, leading, G_N_ELEMENTS(leading));
    for (PopMetricId id = 0; id < POP_METRIC_COUNT; id++)
        g_array_append_vals(columns, (&(TableColumn){pop_metric(id)->key, NULL, CELL_REAL}), 1);
    g_array_append_vals(columns, trailing, G_N_ELEMENTS(trailing));
    Table *table = table_new((const TableColumn *)columns->data, columns->len);
    for (size_t i = 0; i < pop->count; i++) {
        const PopRun *run = pop->columns[i].run;
        table_add_text(table, run->path);
        table_add_number(table, run->loads.rank_count);
        table_add_number(table, run->loads.useful.count);
        table_add_number(table, (double)run->replay.counts.unmatched_messages);
        table_add_number(table, (double)run->replay.counts.unmatched_collectives);
        for (PopMetricId id = 0; id < POP_METRIC_COUNT; id++)
            table_add_number(table, pop->columns[i].at[id]);
        table_add_number(table, (double)run->replay.counts.calls_without_messages);
        table_add_number(table, run->devices.count);
        table_add_number(table, (double)run->range.judged.begin_ns / 1e9);
        table_add_number(table, (double)run->range.judged.end_ns / 1e9);
        table_add_number(table, run->loads.useful.sum_ns / 1e9);
        table_add_number(table, round(run->counts.instructions));
        table_add_number(table, round(run->counts.cycles));
    }
    return table;
}

static void add_thread_row(Table *table, const PopRun *run, const PopThread *thread)
{
    const Activity *work = &thread->activity;
    const int64_t times_ns[] = {thread->runtime_ns, work->useful_ns, work->serial_ns,
                                work->useful_ns - work->serial_ns, work->openmp_ns};
    table_add_text(table, run->path);
    table_add_text(table, thread->name);
    for (size_t i = 0; i < G_N_ELEMENTS(times_ns); i++)
        table_add_number(table, (double)times_ns[i]);
    table_add_number(table, round(thread->counts.instructions));
    table_add_number(table, round(thread->counts.cycles));
    table_add_number(table, pop_ipc(&thread->counts));
    table_add_number(table, pop_frequency_ghz(&thread->counts));
}

Table *pop_threads_table(const Pop *pop)
{
    static const TableColumn columns[] = {
        {"trace", NULL, CELL_TEXT},
        {"thread", NULL, CELL_TEXT},
        {"runtime_ns", NULL, CELL_COUNT},
        {"useful_ns", NULL, CELL_COUNT},
        {"serial_useful_ns", NULL, CELL_COUNT},
        {"openmp_useful_ns", NULL, CELL_COUNT},
        {"openmp_ns", NULL, CELL_COUNT},
        {"instructions", NULL, CELL_COUNT},
        {"cycles", NULL, CELL_COUNT},
        {"ipc", NULL, CELL_REAL},
        {"frequency_ghz", NULL, CELL_REAL},
    };
    Table *table = table_new(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < pop->count; i++) {
        const PopRun *run = pop->columns[i].run;
        for (uint32_t j = 0; j < run->thread_count; j++)
            if (run->threads[j].is_judged)
                add_thread_row(table, run, &run->threads[j]);
    }
    return table;
}
