#include "view/carm.h"

const Function carm_function = {"CARM", .meaning = MEANS_METRIC, 1, .steps_at = MARKS_EVENTS};

bool carm_choose(Call *call, const char *name)
{
    MetricId metric = metric_find_function(name);
    if (metric == METRIC_LABEL_COUNT)
        return false;
    call_set(call, &carm_function);
    call->parameters[0].at[0] = metric;
    return true;
}

/* The result borrows the strings. */
static RooflineOptions of_all_bursts(const RooflineOptions *options)
{
    RooflineOptions chosen = options_of_kinds(options, OPTIONS_ROOFS);
    chosen.by = BY_NOTHING;
    return chosen;
}

bool carm_want(Trace *trace, const RooflineOptions *options, GError **error)
{
    RooflineOptions chosen = of_all_bursts(options);
    return roofline_want(trace, &chosen, error);
}

char *carm_explain_zeros(const Roofline *roofline, MetricId metric)
{
    Needs lacking = metric_get(metric)->needs & ~roofline_meets(roofline);
    const char *function = metric_get(metric)->function, *path = roofline->trace->path;
    if (lacking == NEEDS_ROOFS)
        return g_strdup_printf(
            "%s: no roofs, so CARM Roof, Bound and Distance are 0: put the machine's CARM results "
            "beside the trace, or name them in PRVROOF_ROOFS",
            path);
    if (lacking & (NEEDS_FLOPS | NEEDS_WORK))
        return g_strdup_printf("%s: no floating-point counters, so %s is 0; CARM Cause and CARM "
                               "Headroom work without them",
                               path, function);
    return lacking ? g_strdup_printf("%s: it lacks the counters for %s, which is 0; 'prvroof "
                                     "counters' advises them",
                                     path, function)
                   : NULL;
}

bool carm_prepare(const Trace *trace, const RooflineOptions *options, unsigned metrics,
                  Roofline **roofline, GError **error)
{
    RooflineOptions chosen = of_all_bursts(options);
    g_autoptr(Roofline) found = roofline_new(trace, &chosen, NULL, error);
    g_autoptr(GError) lack = NULL;
    if (!found)
        return false;
    if (!roofline_require_counts(found, &lack)) {
        job_note(trace->job, "the CARM functions are 0: %s", lack->message);
        return true;
    }
    roofline_note_split_counters(found);
    for (; metrics; metrics &= metrics - 1) {
        g_autofree char *reason = carm_explain_zeros(found, (MetricId)__builtin_ctz(metrics));
        if (reason) {
            job_note(trace->job, "%s", reason);
            break;
        }
    }
    *roofline = g_steal_pointer(&found);
    return true;
}

static double burst_value(const BurstWalk *walk, const Model *model, MetricId metric)
{
    if (!burst_is_running(walk->burst))
        return 0;
    Point point = burst_point(walk);
    Verdict verdict;
    if (metric < METRIC_CAUSE)
        metrics_place(&point, metric_get(metric)->needs & NEEDS_ROOFS ? model->roofs : NULL,
                      &verdict);
    else
        metrics_compute(&point, model, &verdict);
    return metric_for_paraver(verdict.at[metric]);
}

/* Each burst's step takes the place of the 0 that follows the burst before. */
static void add_bursts(const Roofline *roofline, MetricId metric, uint32_t thread, Series *out)
{
    const Trace *trace = roofline->trace;
    Selection every_burst = *roofline->selection;
    every_burst.all_states = true;
    g_auto(BurstWalk) walk;
    for (burst_walk_start(&walk, &every_burst, thread); burst_walk_next(&walk);) {
        double begin = ticks_of(trace, walk.burst->begin_ns);
        out->count -= series_last(out)->begin == begin;
        column_push(trace->job->pool, out,
                    (Step){begin, burst_value(&walk, &roofline->model, metric)});
        column_push(trace->job->pool, out, (Step){ticks_of(trace, walk.burst->end_ns)});
    }
}

void carm_run(const Trace *trace, const Roofline *roofline, MetricId metric, uint32_t thread,
              Series *out)
{
    Pool *pool = trace->job->pool;
    out->count = 0;
    column_push(pool, out, (Step){0});
    if (roofline)
        add_bursts(roofline, metric, thread, out);
    column_push(pool, out, (Step){trace_end_ticks(trace)});
    series_close(pool, out);
}

void carm_filter_marks(const Trace *trace, const Series *steps, Marks *marks)
{
    const Step *step = steps->at, *last = series_last(steps);
    for (Mark *mark = marks->at + 1; mark->kind != MARK_EDGE; mark++) {
        if (mark->kind != MARK_EVENT)
            continue;
        double time = ticks_of(trace, mark->time_ns);
        while (step < last && step->begin < time)
            step++;
        mark->passes = step < last && step->begin == time;
        step += mark->passes;
    }
}
