#include "base/escape.h"
#include "report/pop_report.h"
#include "report/pop_summary.h"

static json_t *seconds(int64_t time_ns)
{
    return escape_json_number((double)time_ns / 1e9);
}

static json_t *imbalance_json(const PopRun *run, Loss loss)
{
    const PopPlace *place = &run->places[loss];
    const PopImbalance *uneven = &place->imbalance;
    if (!uneven->threads)
        return json_null();
    json_t *threads = json_array();
    for (guint i = 0; i < uneven->threads->len; i++)
        json_array_append_new(
            threads, json_string(run->threads[g_array_index(uneven->threads, uint32_t, i)].name));
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "region",
                     escape_json_text(place->region ? place->region->name : NULL), "threads",
                     threads, "time_ratio", escape_json_number(uneven->time_ratio),
                     "instruction_ratio", escape_json_number(uneven->instruction_ratio),
                     "ipc_ratio", escape_json_number(uneven->ipc_ratio), "frequency_ratio",
                     escape_json_number(uneven->frequency_ratio));
}

static json_t *periods_json(const PopRun *run)
{
    json_t *periods = json_array();
    for (uint32_t i = 0; i < run->period_count; i++) {
        const Loads *loads = &run->periods[i];
        Span span = span_period(run->range.judged, i, run->period_count);
        json_array_append_new(
            periods,
            json_pack("{s:o, s:o, s:o, s:o, s:o}", "begin_s", seconds(span.begin_ns), "end_s",
                      seconds(span.end_ns), pop_metric(POP_PARALLEL)->key,
                      escape_json_number(pop_period_efficiency(run, i)),
                      pop_metric(POP_LOAD_BALANCE)->key,
                      escape_json_number(spread_mean_ns(&loads->useful) / loads->useful.most_ns),
                      pop_metric(POP_COMMUNICATION)->key,
                      escape_json_number(loads->useful.most_ns / loads->elapsed_ns)));
    }
    return periods;
}

static void add_details(json_t *object, const Pop *pop, const PopColumn *column)
{
    const PopRun *run = column->run;
    PopLoss largest = pop_largest_loss(pop, column);
    const PopPlace *place = &largest.place;
    bool has_time = span_length_ns(place->when) > 0;
    g_autoptr(Table) regions = pop_regions_table(run, SIZE_MAX);
    json_t *notes = json_array();
    for (guint i = 0; i < run->notes->len; i++)
        json_array_append_new(notes, escape_json_text(run->notes->pdata[i]));
    g_autoptr(json_t) details =
        json_pack("{s:s?, s:{s:o, s:o, s:o}, s:o, s:o, s:o, s:o, s:o, s:o}", "largest_loss",
                  run->is_lower_bound ? NULL : pop_metric(largest.id)->key, "place", "region",
                  escape_json_text(place->region ? place->region->name : NULL), "begin_s",
                  has_time ? seconds(place->when.begin_ns) : json_null(), "end_s",
                  has_time ? seconds(place->when.end_ns) : json_null(), "imbalance",
                  imbalance_json(run, LOSS_IMBALANCE), "openmp_imbalance",
                  imbalance_json(run, LOSS_OPENMP), "by", escape_json_text(run->region_title),
                  "regions", table_to_json(regions), "periods", periods_json(run), "notes", notes);
    json_object_update(object, details);
}

/* The rows that people are shown. */
static json_t *tree_json(const Pop *pop)
{
    static const char *const grade_keys[GRADE_COUNT] = {NULL, "good", "fair", "poor"};
    json_t *tree = json_array();
    for (const PopMetricId *id = pop->shown; id < pop->shown + pop->shown_count; id++) {
        json_t *values = json_array(), *texts = json_array(), *grades = json_array();
        for (const PopColumn *column = pop->columns; column < pop->columns + pop->count; column++) {
            g_autofree char *text = pop_value_text(column, *id);
            json_array_append_new(values, escape_json_number(column->at[*id]));
            json_array_append_new(texts, json_string(text));
            json_array_append_new(grades,
                                  escape_json_text(grade_keys[pop_value_grade(column, *id)]));
        }
        json_array_append_new(tree, json_pack("{s:s, s:s, s:i, s:o, s:o, s:o}", "key",
                                              pop_metric(*id)->key, "title", pop_metric(*id)->title,
                                              "depth", pop_depth(pop, *id), "values", values,
                                              "texts", texts, "grades", grades));
    }
    return tree;
}

json_t *pop_json(const Pop *pop)
{
    g_autoptr(Table) table = pop_runs_table(pop);
    g_autoptr(Facts) summary = pop_summary(pop);
    json_t *runs = table_to_json(table);
    for (size_t i = 0; i < pop->count; i++)
        add_details(json_array_get(runs, i), pop, &pop->columns[i]);
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o, s:o}", "model",
                     pop_model_name(pop->choices.model), "metrics",
                     pop->choices.is_additive ? "additive" : "multiplicative", "scaling",
                     pop->choices.scaling == SCALING_WEAK ? "weak" : "strong", "reference",
                     escape_json_text(pop->choices.reference->path), "summary",
                     facts_to_json(summary), "runs", runs, "tree", tree_json(pop));
}
