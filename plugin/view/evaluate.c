#include "view/evaluate.h"

#include "view/aggregate.h"
#include "view/carm.h"
#include "view/compose.h"
#include "view/derive.h"
#include "view/reading.h"
#include "view/visits.h"

#include <omp.h>

enum {
    BATCH_RECORDS = 100000 /* for each worker */
};

typedef struct Result {
    Series series; /* first, so that a Series pointer converts to its Result */
    uint32_t references;
    Evaluator *owner;
    struct Result *next_spare;
} Result;

typedef struct {
    uint32_t object;
    /* Paraver's window starts at `anchor`; a controlled function asks for data from earlier. */
    double from, anchor;
} Request;

/* A result that is kept for the operator's other uses. */
typedef struct {
    Request request;
    Result *result;
    uint32_t uses_left;
} Memo;

struct Evaluator {
    Evaluation *evaluation;
    MarkLists mark_lists;
    Memo *memos;
    Aggregator *aggregator;
    Result *spares;
};

struct Evaluation {
    SharedRecords records;
    const Roofline *roofline;
    Pool *pool;
    size_t record_count;
    int worker_count;
    Evaluator **workers;
    Visits **visits; /* for each CPU operator */
};

static Result *result_new(Evaluator *evaluator)
{
    Result *result = evaluator->spares ? evaluator->spares : g_new0(Result, 1);
    evaluator->spares = result->next_spare;
    *result = (Result){result->series, 1, evaluator};
    return result;
}

static void result_release(Result *result)
{
    if (result && --result->references == 0) {
        result->next_spare = result->owner->spares;
        result->owner->spares = result;
    }
}

void series_release(const Series *series)
{
    result_release((Result *)series);
}

static void share(Evaluator *caller, uint32_t count, ObjectWork work, void *data)
{
    Evaluation *evaluation = caller->evaluation;
    int workers = (int)MIN((uint32_t)evaluation->worker_count, count);
    if (workers <= 1 || omp_in_parallel()) {
        for (uint32_t i = 0; i < count; i++)
            work(caller, i, data);
        return;
    }
#pragma omp parallel for schedule(dynamic, count / 256 + 1) num_threads(workers)
    for (uint32_t i = 0; i < count; i++)
        work(evaluation->workers[omp_get_thread_num()], i, data);
}

void evaluation_share(Evaluation *evaluation, uint32_t count, ObjectWork work, void *data)
{
    share(evaluation->workers[0], count, work, data);
}

/* Drops the steps that end before `from`, and with `inclusive` those that end at it. */
static void skip(Series *series, double from, bool inclusive)
{
    const Step *first = series->at;
    while (first < series_last(series) &&
           (step_end(first) < from || (inclusive && step_end(first) == from)))
        first++;
    series->count -= (size_t)(first - series->at);
    if (first > series->at)
        memmove(series->at, first, (series->count + 1) * sizeof *first);
}

static bool has_flag(const Operator *op, FunctionFlags flag)
{
    return op->call.function && (op->call.function->flags & flag);
}

static Result *fetch(Evaluator *evaluator, const Operator *op, Request request);

static Result *run_thread(Evaluator *evaluator, const Operator *op, Request request)
{
    MarkLists *mark_lists = &evaluator->mark_lists;
    Result *result = result_new(evaluator);
    if (op->call.function == &carm_function) {
        carm_run(mark_lists->records->trace, evaluator->evaluation->roofline, carm_metric(op),
                 request.object, &result->series);
        return result;
    }
    bool start_matters =
        request.anchor > 0 && (request.from < request.anchor || has_flag(op, FUNCTION_RESUMES));
    const Marks *marks = start_matters ? marks_collect_zoomed(mark_lists, op, request.object,
                                                              request.anchor, request.from)
                                       : marks_collect(mark_lists, op, request.object, 0);
    reading_run(mark_lists, op, request.object, marks, &result->series);
    return result;
}

static Result *run_cpu(Evaluator *evaluator, const Operator *op, Request request)
{
    Result *result = result_new(evaluator);
    visits_run(evaluator->evaluation->visits[op->index], request.object, &result->series);
    return result;
}

static Result *run_one_input(Evaluator *evaluator, const Operator *op, Request request)
{
    Result *input = fetch(evaluator, op->inputs[0], request);
    bool composes = op->kind == OPERATOR_COMPOSE;
    bool in_place = composes && !op->call.function->reshape && input->references == 1;
    Result *result = in_place ? input : result_new(evaluator);
    (composes ? compose_run : shift_run)(evaluator->evaluation->pool, op, &input->series,
                                         &result->series);
    if (!in_place)
        result_release(input);
    return result;
}

static Result *fetch_operand(Evaluator *evaluator, const Operator *op, int which, Request request)
{
    request.object = level_ancestor(evaluator->evaluation->records.trace->header, op->level,
                                    request.object, op->inputs[which]->level);
    return fetch(evaluator, op->inputs[which], request);
}

static Result *run_derive(Evaluator *evaluator, const Operator *op, Request request)
{
    Result *second = fetch_operand(evaluator, op, 1, request);
    if (has_flag(op, FUNCTION_CONTROLLED))
        request.from = second->series.at->begin;
    Result *first = fetch_operand(evaluator, op, 0, request);
    Result *result = result_new(evaluator);
    derive_run(evaluator->evaluation->pool, op, &first->series, &second->series, &result->series);
    result_release(first);
    result_release(second);
    return result;
}

typedef struct {
    const Operator *op;
    Request first;
    const Series **series;
} Children;

static void fetch_child(Evaluator *evaluator, uint32_t index, void *data)
{
    Children *children = data;
    Request request = children->first;
    request.object += index;
    children->series[index] = &fetch(evaluator, children->op, request)->series;
}

static Result *run_aggregate(Evaluator *evaluator, const Operator *op, Request request)
{
    Evaluation *evaluation = evaluator->evaluation;
    ObjectRange range =
        level_children(evaluation->records.trace->header, op->level, request.object);
    pool_auto const Series **series = pool_array(evaluation->pool, const Series *, range.count);
    request.object = range.first;
    share(evaluator, range.count, fetch_child, &(Children){op->inputs[0], request, series});
    Result *result = result_new(evaluator);
    aggregate_run(evaluator->aggregator, op, series, range.count,
                  trace_end_ticks(evaluation->records.trace), &result->series);
    for (uint32_t i = 0; i < range.count; i++)
        series_release(series[i]);
    return result;
}

static Result *run(Evaluator *evaluator, const Operator *op, Request request)
{
    static Result *(*const runners[])(Evaluator *, const Operator *, Request) = {
        [OPERATOR_THREAD] = run_thread,     [OPERATOR_CPU] = run_cpu,
        [OPERATOR_COMPOSE] = run_one_input, [OPERATOR_SHIFT] = run_one_input,
        [OPERATOR_DERIVE] = run_derive,     [OPERATOR_AGGREGATE] = run_aggregate,
    };
    bool from_start = op->kind == OPERATOR_SHIFT || has_flag(op, FUNCTION_FROM_START);
    Result *result =
        runners[op->kind](evaluator, op, from_start ? (Request){request.object} : request);
    /* Paraver's interval classes differ in whether they keep a step that ends exactly there. */
    if (op->kind != OPERATOR_COMPOSE || from_start)
        skip(&result->series, request.from, op->kind <= OPERATOR_COMPOSE);
    return result;
}

static Result *fetch(Evaluator *evaluator, const Operator *op, Request request)
{
    if (op->use_count == 1 && !op->serves_finer_level)
        return run(evaluator, op, request);
    Memo *memo = &evaluator->memos[op->index];
    if (!memo->result || memo->request.object != request.object ||
        memo->request.from != request.from || memo->request.anchor != request.anchor) {
        result_release(g_steal_pointer(&memo->result));
        *memo = (Memo){request, run(evaluator, op, request), op->use_count};
    }
    if (!op->serves_finer_level && --memo->uses_left == 0)
        return g_steal_pointer(&memo->result);
    memo->result->references++;
    return memo->result;
}

const Series *evaluate(Evaluator *evaluator, const Operator *op, uint32_t object, double from)
{
    return &fetch(evaluator, op, (Request){object, from, from})->series;
}

MarkLists *evaluator_marker(Evaluator *evaluator)
{
    return &evaluator->mark_lists;
}

static void visit_thread(Evaluator *evaluator, uint32_t thread, void *data)
{
    const Operator *op = data;
    const Series *values = evaluate(evaluator, op->inputs[0], thread, 0);
    visits_add_thread(evaluator->evaluation->visits[op->index], &evaluator->mark_lists, thread,
                      values);
    series_release(values);
}

Evaluation *evaluation_new(const Trace *trace, const Graph *graph, const Roofline *roofline,
                           bool fill_state_gaps)
{
    size_t record_count = trace->counts.states + trace->counts.event_lines + trace->counts.messages;
    int worker_count = job_workers_for(trace->job, record_count);
    Evaluation *evaluation = g_new(Evaluation, 1);
    *evaluation = (Evaluation){.roofline = roofline,
                               trace->job->pool,
                               record_count,
                               worker_count,
                               g_new(Evaluator *, worker_count),
                               g_new0(Visits *, graph->operators->len)};
    records_init(&evaluation->records, trace, graph, fill_state_gaps);
    for (int i = 0; i < worker_count; i++) {
        evaluation->workers[i] = g_new(Evaluator, 1);
        *evaluation->workers[i] = (Evaluator){evaluation,
                                              {&evaluation->records},
                                              g_new0(Memo, graph->operators->len),
                                              aggregator_new(trace->job)};
    }
    for (unsigned i = 0; i < graph->operators->len; i++) {
        Operator *op = graph->operators->pdata[i];
        if (op->kind != OPERATOR_CPU)
            continue;
        evaluation->visits[i] = visits_new(&evaluation->records, op);
        evaluation_share(evaluation, trace->header->thread_count, visit_thread, op);
        visits_finish(evaluation->visits[i]);
    }
    return evaluation;
}

static void evaluator_free(Evaluator *evaluator)
{
    for (uint32_t i = 0; i < evaluator->evaluation->records.operator_count; i++)
        result_release(evaluator->memos[i].result);
    for (Result *spare; (spare = evaluator->spares); g_free(spare)) {
        evaluator->spares = spare->next_spare;
        column_clear(&spare->series);
    }
    mark_lists_clear(&evaluator->mark_lists);
    aggregator_free(evaluator->aggregator);
    g_free(evaluator->memos);
    g_free(evaluator);
}

void evaluation_free(Evaluation *evaluation)
{
    for (int i = 0; i < evaluation->worker_count; i++)
        evaluator_free(evaluation->workers[i]);
    for (uint32_t i = 0; i < evaluation->records.operator_count; i++)
        g_clear_pointer(&evaluation->visits[i], visits_free);
    records_clear(&evaluation->records);
    g_free(evaluation->workers);
    g_free(evaluation->visits);
    g_free(evaluation);
}

uint32_t evaluation_batch_size(const Evaluation *evaluation, ObjectLevel level)
{
    size_t objects = level_object_count(evaluation->records.trace->header, level);
    size_t each = BATCH_RECORDS * objects / (evaluation->record_count + objects) + 1;
    return (uint32_t)MIN(each * (size_t)evaluation->worker_count, objects);
}
