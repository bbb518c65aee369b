#include "view/view.h"

#include "view/carm.h"
#include "view/share.h"

enum {
    VIEW_CPUS_MAX = HEADER_THREADS_MAX
};

/* A record that no filter passes still matters for its time, so each line keeps its ends. */
static void want_all_records(Trace *trace)
{
    trace->wants.states = true;
    trace_want_line_ends(trace);
}

static void want_for_operator(const Operator *op, Trace *trace, bool is_zoomed)
{
    const Function *function = op->call.function;
    if (op->kind == OPERATOR_CPU)
        want_all_records(trace);
    if (is_zoomed && function && (function->flags & (FUNCTION_RESUMES | FUNCTION_CONTROLLED))) {
        /* For marks_collect_zoomed. */
        want_all_records(trace);
        trace->wants.messages = true;
    }
    if (op->kind != OPERATOR_THREAD || function == &carm_function)
        return;
    trace->wants.states |= (function->steps_at & MARKS_STATES) != 0;
    trace->wants.messages |= ((function->steps_at | function->looks_at) & MARKS_MESSAGES) != 0;
    if (function->steps_at & MARKS_EVENTS)
        filter_want_events(&op->window->filter, trace);
}

static void add_histogram(View *view, Trace *trace)
{
    const CfgHistogram *histogram = view->histogram;
    bool of_messages = histogram->statistic->samples != SAMPLES_TIME;
    trace->wants.messages |= of_messages;
    view->timeline = graph_add(view->graph, histogram->columns.window);
    view->data = graph_add(view->graph, of_messages ? histogram->columns.window : histogram->data);
    if (histogram->planes.window)
        view->planes = graph_add(view->graph, histogram->planes.window);
}

/* A bit for each MetricId that the view's windows show. */
static unsigned list_metrics(const View *view)
{
    unsigned metrics = 0;
    for (unsigned i = 0; i < view->graph->operators->len; i++) {
        const Operator *op = view->graph->operators->pdata[i];
        metrics |= op->call.function == &carm_function ? 1U << carm_metric(op) : 0;
    }
    return metrics;
}

static bool want_metrics(View *view, Trace *trace, const RooflineOptions *options, GError **error)
{
    if (options)
        options_copy(&view->private.options, options);
    return (options || options_read_environment(&view->private.options, error)) &&
           carm_want(trace, &view->private.options, error);
}

/* Each CPU is evaluated, even one without records, and a short header can declare millions. */
static bool check_cpu_count(const View *view, GError **error)
{
    uint32_t count = level_object_count(view->trace->header, LEVEL_CPU);
    for (unsigned i = 0; count > VIEW_CPUS_MAX && i < view->graph->operators->len; i++) {
        const Operator *op = view->graph->operators->pdata[i];
        if (op->kind == OPERATOR_CPU)
            return fail_at(error, view->cfg->path, operator_source(op)->window->line,
                           "the window is of %u CPUs, where the limit is %d; give it the level of "
                           "threads or tasks",
                           count, VIEW_CPUS_MAX);
    }
    return true;
}

View *view_open(const char *path, Trace *trace, const Preferences *preferences,
                const RooflineOptions *options, ViewPart part, GError **error)
{
    Cfg *cfg = cfg_read(trace->job, path, trace, preferences, error);
    if (!cfg)
        return NULL;
    g_autoptr(View) view = g_new(View, 1);
    *view = (View){trace, *preferences, cfg, graph_new(cfg, trace->header),
                   part == VIEW_RESULT ? cfg->histogram : NULL};
    /* Later lines may have changed a window since the histogram took it. */
    const char *conflict = view->histogram ? cfg_histogram_conflict(view->histogram) : NULL;
    if (conflict) {
        fail_at(error, path, view->histogram->line, "the histogram cannot be made: %s", conflict);
        return NULL;
    }
    if (view->histogram)
        add_histogram(view, trace);
    else
        view->timeline = graph_add(view->graph, cfg_last_window(cfg));
    if (!check_cpu_count(view, error))
        return NULL;
    CfgPeriod period = view->histogram ? view->histogram->period : view->timeline.window->period;
    for (unsigned i = 0; i < view->graph->operators->len; i++)
        want_for_operator(view->graph->operators->pdata[i], trace, period.begin.value > 0);
    share_want(view, trace);
    return !list_metrics(view) || want_metrics(view, trace, options, error) ? g_steal_pointer(&view)
                                                                            : NULL;
}

void view_free(View *view)
{
    g_clear_pointer(&view->private.roofline, roofline_free);
    options_clear(&view->private.options);
    graph_free(view->graph);
    cfg_free(view->cfg);
    g_free(view);
}

typedef struct {
    bool some_present, some_absent;
} TypePresence;

/* If a range of types has any event, Paraver ignores the absent types listed before it. */
static void look_in_range(const Condition *types, const Trace *trace, TypePresence *presence)
{
    if (types->comparison != COMPARE_RANGE || types->operands.count < 2)
        return;
    g_autoptr(GArray) present = trace_list_types(trace);
    for (unsigned i = 0; i < present->len; i++)
        if (condition_holds(types, (double)g_array_index(present, int64_t, i)))
            *presence = (TypePresence){.some_present = true};
}

static void look_for_events(const Condition *types, const Trace *trace, TypePresence *presence)
{
    for (size_t i = 0; i < types->operands.count; i++)
        *(trace_has_type(trace, (int64_t)types->operands.at[i]) ? &presence->some_present
                                                                : &presence->some_absent) = true;
    look_in_range(types, trace, presence);
}

static bool selects_any(const CfgWindow *window, const Header *header)
{
    for (uint32_t i = 0; i < level_object_count(header, window->level); i++)
        if (cfg_selects(window, window->level, i))
            return true;
    return false;
}

static void judge(View *view)
{
    TypePresence presence = {.some_present = view->cfg->needs_no_events || view->private.roofline};
    bool has_objects = true;
    for (unsigned i = 0; i < view->cfg->windows->len; i++) {
        const CfgWindow *window = view->cfg->windows->pdata[i];
        look_for_events(&window->filter.conditions[FILTER_TYPE], view->trace, &presence);
        has_objects &= selects_any(window, view->trace->header);
    }
    if (view->cfg->histogram)
        look_in_range(cfg_first_types(cfg_last_window(view->cfg)), view->trace, &presence);
    if (!presence.some_present)
        view->remark = "None of the events specified in the filter appear in the trace.";
    else if (!has_objects)
        view->remark = "Some timeline has 0 objects selected at some level.";
    else if (presence.some_absent)
        view->remark = "Some of the events specified in the filter doesn't appear in the trace.";
    else if (cfg_last_window(view->cfg)->has_ambiguous_labels)
        view->remark = "Some of the events specified in the filter have multiple instances. "
                       "All of them will be included.";
    view->applies = presence.some_present && has_objects;
}

bool view_prepare(View *view, GError **error)
{
    if (list_metrics(view) && !carm_prepare(view->trace, &view->private.options, list_metrics(view),
                                            &view->private.roofline, error))
        return false;
    judge(view);
    return true;
}

Period view_period(const View *view, CfgPeriod period)
{
    return cfg_resolve(period, trace_end_ticks(view->trace));
}

Evaluation *view_evaluation_new(const View *view)
{
    return evaluation_new(view->trace, view->graph, view->private.roofline,
                          view->preferences.fill_state_gaps);
}
