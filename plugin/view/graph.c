#include "view/graph.h"

#include "view/compose.h"

Graph *graph_new(const Cfg *cfg, const Header *header)
{
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){g_ptr_array_new_with_free_func(g_free), header,
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_new0(Timeline, cfg->windows->len)};
    return graph;
}

void graph_free(Graph *graph)
{
    g_ptr_array_unref(graph->operators);
    g_hash_table_unref(graph->private.by_description);
    g_free(graph->private.timelines);
    g_free(graph);
}

const Operator *operator_source(const Operator *op)
{
    while (op->inputs[0])
        op = op->inputs[0];
    return op;
}

static char *describe(const Operator *op)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%d %d %p %p %p %a %a %a ", op->kind, op->level, op->inputs[0],
                    op->inputs[1], op->call.function, op->units.factor, op->units.divisor,
                    op->amount);
    for (int i = 0; i < PARAMETERS_MAX; i++)
        numbers_describe(&op->call.parameters[i], key);
    if (op->window) {
        /* The window's level says what the objects in its filter are. */
        filter_describe(&op->window->filter, key);
        g_string_append_printf(key, " %d", op->window->level);
    }
    return g_string_free(key, FALSE);
}

static void use(Graph *graph, const Operator *input, ObjectLevel level)
{
    Operator *used = graph->operators->pdata[input->index];
    used->use_count++;
    used->serves_finer_level |=
        level_finest(level) == level_finest(used->level) && level > used->level;
}

/* The graph's operator that equals `wanted`; a new one if there is none. */
static const Operator *intern(Graph *graph, Operator wanted)
{
    g_autofree char *key = describe(&wanted);
    Operator *op = g_hash_table_lookup(graph->private.by_description, key);
    if (op)
        return op;
    op = g_new(Operator, 1);
    *op = wanted;
    op->index = graph->operators->len;
    g_ptr_array_add(graph->operators, op);
    g_hash_table_insert(graph->private.by_description, g_steal_pointer(&key), op);
    for (int i = 0; i < 2 && op->inputs[i]; i++)
        use(graph, op->inputs[i], op->level);
    return op;
}

/* Puts an operator on top of the timeline, of which it may change the meaning. */
static void stack(Graph *graph, Timeline *timeline, Operator op)
{
    const Function *function = op.call.function;
    op.units = conversion_to(graph->private.header, timeline->window->unit);
    timeline->top = intern(graph, op);
    if (function && function->meaning != MEANS_SAME)
        timeline->meaning = function->meaning;
}

static void stack_compose(Graph *graph, Timeline *timeline, Call call)
{
    const Operator *top = timeline->top;
    if (!compose_is_identity(call.function))
        stack(graph, timeline, (Operator){OPERATOR_COMPOSE, top->level, {top}, call});
}

static void stack_records(Graph *graph, Timeline *timeline)
{
    const CfgWindow *window = timeline->window;
    stack(graph, timeline,
          (Operator){OPERATOR_THREAD, LEVEL_THREAD, .call = window->levels[LEVEL_THREAD],
                     .window = window});
    if (!level_is_hardware(window->level))
        return;
    stack_compose(graph, timeline, window->composes[LEVEL_THREAD]);
    stack(graph, timeline, (Operator){OPERATOR_CPU, LEVEL_CPU, {timeline->top}});
    stack_compose(graph, timeline, window->levels[LEVEL_CPU]);
}

static const Operator *operand(Graph *graph, const Operator *op, int shift, const Function *scale,
                               double factor)
{
    if (shift != 0)
        op = intern(graph, (Operator){OPERATOR_SHIFT, op->level, {op}, .amount = shift});
    if (factor != 1)
        op =
            intern(graph, (Operator){OPERATOR_COMPOSE, op->level, {op}, {scale}, .amount = factor});
    return op;
}

static Timeline build(Graph *graph, const CfgWindow *window);

static void stack_derivation(Graph *graph, Timeline *timeline)
{
    const CfgWindow *window = timeline->window;
    bool controlled = window->operation.function->flags & FUNCTION_CONTROLLED;
    /* Paraver puts the finer parent first, but leaves the factors where they are. */
    bool swaps = !controlled && window->parents[0]->level < window->parents[1]->level;
    Operator op = {OPERATOR_DERIVE, cfg_derived_level(window), .call = window->operation};
    for (int i = 0; i < 2; i++)
        op.inputs[i] = operand(graph, build(graph, window->parents[i ^ swaps]).top,
                               window->shifts[i] ? window->shifts[i ^ swaps] : 0,
                               controlled ? &compose_plain_factor : &compose_factor,
                               controlled && i == 1 ? 1 : window->factors[i]);
    timeline->meaning = build(graph, window->parents[0]).meaning;
    stack(graph, timeline, op);
}

static Timeline build(Graph *graph, const CfgWindow *window)
{
    Timeline *timeline = &graph->private.timelines[window->index];
    if (timeline->top)
        return *timeline;
    timeline->window = window;
    (window->is_derived ? stack_derivation : stack_records)(graph, timeline);
    for (ObjectLevel level = timeline->top->level;; level--) {
        stack_compose(graph, timeline, window->composes[level]);
        if (level == window->level)
            break;
        stack(
            graph, timeline,
            (Operator){OPERATOR_AGGREGATE, level - 1, {timeline->top}, window->levels[level - 1]});
    }
    for (uint32_t i = 0; i < 2 + window->extra_count; i++)
        stack_compose(graph, timeline, window->top_composes[i]);
    return *timeline;
}

Timeline graph_add(Graph *graph, const CfgWindow *window)
{
    Timeline timeline = build(graph, window);
    use(graph, timeline.top, window->level);
    return timeline;
}
