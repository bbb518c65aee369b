#include "report/pop_report.h"

#include "base/escape.h"
#include "base/print.h"

#include <math.h>
#include <string.h>

/* POP audits look into what is below 80%. */
static const double good_min = 0.8, fair_min = 0.6;
static const double loss_worth_naming = 0.0005;

Grade pop_grade(const PopColumn *column, PopMetricId id)
{
    double value = column->at[id];
    if (id >= POP_EFFICIENCY_COUNT || isnan(value))
        return GRADE_NONE;
    return value >= good_min ? GRADE_GOOD : value >= fair_min ? GRADE_FAIR : GRADE_POOR;
}

char *pop_value_text(const PopColumn *column, PopMetricId id)
{
    double value = column->at[id];
    char text[PRINT_BYTES_MAX];
    if (isnan(value))
        return g_strdup("-");
    if (id < POP_EFFICIENCY_COUNT)
        g_stpcpy(print_fixed(text, 100 * value, 1), "%");
    else
        *print_rounded(text, value, 4) = '\0';
    return g_strdup(text);
}

const char *pop_label_title(const Pop *pop)
{
    if (pop->choices.model == POP_HYBRID)
        return "Ranks x threads";
    for (size_t i = 0; i < pop->count; i++)
        if (pop->columns[i].run->thread_count > pop->columns[i].run->rank_count)
            return "Threads";
    return pop->choices.model == POP_MPI ? "Ranks" : "Threads";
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

void pop_write_text(const Pop *pop, bool coloured, GString *out)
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
            const char *colour = coloured ? colours[pop_grade(column, id)] : NULL;
            g_string_append_printf(out, "  %s%*s%s", colour ? colour : "",
                                   column_width(pop, column), text, colour ? "\033[0m" : "");
        }
    }
    g_string_append_c(out, '\n');
}

static void add_largest_loss(const Pop *pop, Facts *facts)
{
    const PopColumn *column = &pop->columns[pop->count - 1];
    PopMetricId id = pop_largest_loss(pop, column);
    g_autofree char *value = pop_value_text(column, id);
    g_autofree char *where = pop->count > 1 ? g_strconcat(" at ", column->label, NULL) : NULL;
    if (column->at[id] > 1 - loss_worth_naming)
        facts_add(facts, "Largest loss", "none%s", where ? where : "");
    else
        facts_add(facts, "Largest loss", "%s, %s%s: %s", pop_metric(id)->title, value,
                  where ? where : "", pop_metric(id)->cause);
}

Facts *pop_facts(const Pop *pop)
{
    Facts *facts = facts_new();
    add_largest_loss(pop, facts);
    facts_add(facts, "Metrics", "%s%s", pop->choices.is_additive ? "additive" : "multiplicative",
              pop->count == 1        ? ""
              : pop->choices.is_weak ? ", weak scaling"
                                     : ", strong scaling");
    for (size_t i = 0; i < pop->count && pop->count > 1; i++) {
        const PopColumn *column = &pop->columns[i];
        facts_add(facts, i ? "" : "Runs", "%s: %s%s", column->label, column->run->path,
                  column->run == pop->choices.reference ? " (the reference)" : "");
    }
    const char *label = "Notes";
    for (size_t i = 0; i < pop->count; i++) {
        const PopRun *run = pop->columns[i].run;
        for (guint j = 0; j < run->notes->len; j++, label = "")
            facts_add(facts, label, "%s: %s", run->path, (char *)run->notes->pdata[j]);
    }
    return facts;
}

Table *pop_runs_table(const Pop *pop)
{
    enum {
        LEADING = 5
    };
    TableColumn columns[LEADING + POP_METRIC_COUNT] = {
        {"trace", NULL, CELL_TEXT},
        {"ranks", NULL, CELL_COUNT},
        {"threads", NULL, CELL_COUNT},
        {"unmatched_messages", NULL, CELL_COUNT},
        {"unmatched_collectives", NULL, CELL_COUNT},
    };
    for (PopMetricId id = 0; id < POP_METRIC_COUNT; id++)
        columns[LEADING + id] = (TableColumn){pop_metric(id)->key, NULL, CELL_REAL};
    Table *table = table_new(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < pop->count; i++) {
        const PopRun *run = pop->columns[i].run;
        table_add_text(table, run->path);
        table_add_number(table, run->rank_count);
        table_add_number(table, run->thread_count);
        table_add_number(table, (double)run->replay.unmatched_messages);
        table_add_number(table, (double)run->replay.unmatched_collectives);
        for (PopMetricId id = 0; id < POP_METRIC_COUNT; id++)
            table_add_number(table, pop->columns[i].at[id]);
    }
    return table;
}

static void add_thread_row(Table *table, const PopRun *run, const PopThread *thread)
{
    const PopWork *work = &thread->all;
    const int64_t times_ns[] = {thread->runtime_ns, work->useful_ns, work->serial_ns,
                                work->useful_ns - work->serial_ns, work->openmp_ns};
    table_add_text(table, run->path);
    table_add_text(table, thread->name);
    for (size_t i = 0; i < G_N_ELEMENTS(times_ns); i++)
        table_add_number(table, (double)times_ns[i]);
    table_add_number(table, work->instructions);
    table_add_number(table, work->cycles);
    table_add_number(table, work->cycles > 0 ? work->instructions / work->cycles : NAN);
    table_add_number(table, work->cycles > 0 ? work->cycles / (double)work->useful_ns : NAN);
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
        for (guint j = 0; j < run->threads->len; j++)
            add_thread_row(table, run, &g_array_index(run->threads, PopThread, j));
    }
    return table;
}

json_t *pop_json(const Pop *pop)
{
    g_autoptr(Table) table = pop_runs_table(pop);
    json_t *runs = table_to_json(table);
    for (size_t i = 0; i < pop->count; i++) {
        const PopColumn *column = &pop->columns[i];
        json_t *run = json_array_get(runs, i), *notes = json_array();
        for (guint j = 0; j < column->run->notes->len; j++)
            json_array_append_new(notes, escape_json_text(column->run->notes->pdata[j]));
        json_object_set_new(run, "largest_loss",
                            json_string(pop_metric(pop_largest_loss(pop, column))->key));
        json_object_set_new(run, "notes", notes);
    }
    return json_pack("{s:s, s:s, s:s, s:o, s:o}", "model", pop_model_name(pop->choices.model),
                     "metrics", pop->choices.is_additive ? "additive" : "multiplicative", "scaling",
                     pop->choices.is_weak ? "weak" : "strong", "reference",
                     escape_json_text(pop->choices.reference->path), "runs", runs);
}
