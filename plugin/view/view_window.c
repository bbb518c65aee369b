#include "view/view_window.h"

#include "base/quantity.h"
#include "view/carm.h"
#include "view/labels.h"

#include <math.h>

enum {
    LEGEND_VALUES_MAX = 100000 /* that are looked up; a window with more is hardly one of codes */
};

View *view_window_open(const char *path, Trace *trace, const RooflineOptions *options,
                       GError **error)
{
    Preferences preferences = preferences_read(trace->job);
    g_autoptr(View) view = view_open(path, trace, &preferences, options, VIEW_LAST_TIMELINE, error);
    if (view && view->timeline.window->level == LEVEL_CPU) {
        fail_at(error, path, view->timeline.window->line,
                "the last timeline is of CPUs, and bursts are of threads: change its level");
        return NULL;
    }
    trace->wants.split = SPLIT_NOTHING; /* the legend names the values of all threads */
    return g_steal_pointer(&view);
}

typedef struct {
    const View *view;
    Period period;
    Segments *objects;
} SegmentCopy;

static int64_t ns_of(const View *view, double ticks)
{
    return (int64_t)MIN(round(ticks * (double)view->trace->header->tick_ns), 0x1p63 - 1024);
}

static void copy_object(Evaluator *evaluator, uint32_t object, void *data)
{
    const SegmentCopy *copy = data;
    const View *view = copy->view;
    const Series *series = evaluate(evaluator, view->timeline.top, object, copy->period.begin);
    Segments *segments = &copy->objects[object];
    for (const Step *step = series->at; step->begin < copy->period.end; step++) {
        Segment segment = {ns_of(view, MAX(step->begin, copy->period.begin)),
                           ns_of(view, MIN(step_end(step), copy->period.end)), step->value};
        if (segment.end_ns <= segment.begin_ns || segment.value == 0 || isnan(segment.value))
            continue;
        Segment *last = segments->count > 0 ? &segments->at[segments->count - 1] : NULL;
        if (last && last->end_ns == segment.begin_ns && last->value == segment.value)
            last->end_ns = segment.end_ns;
        else
            column_push(view->trace->job->pool, segments, segment);
    }
    series_release(series);
}

/* A thread whose task is on no node has no object among the nodes. */
static uint32_t object_of(const Header *header, ObjectLevel level, uint32_t thread)
{
    if (level == LEVEL_NODE)
        return header->tasks[header->thread_tasks[thread]].node - 1;
    return level == LEVEL_SYSTEM ? 0 : level_ancestor(header, LEVEL_THREAD, thread, level);
}

static void fill_threads(const View *view, Period period, Window *window)
{
    const Header *header = view->trace->header;
    ObjectLevel level = view->timeline.window->level;
    uint32_t count = level_object_count(header, level);
    g_autoptr(Evaluation) evaluation = view_evaluation_new(view);
    if (level == LEVEL_THREAD) {
        evaluation_share(evaluation, count, copy_object,
                         &(SegmentCopy){view, period, window->threads});
        return;
    }
    g_autoptr(Window) coarse = window_new("", count);
    evaluation_share(evaluation, count, copy_object, &(SegmentCopy){view, period, coarse->threads});
    /* An object's first thread takes its segments, and shares them with the others. */
    g_autofree uint32_t *owners = g_new0(uint32_t, count); /* from 1 */
    for (uint32_t thread = 0; thread < header->thread_count; thread++) {
        uint32_t object = object_of(header, level, thread);
        if (object < count && owners[object] > 0) {
            window_share(window, thread, owners[object] - 1);
        } else if (object < count) {
            owners[object] = thread + 1;
            window->threads[thread] = coarse->threads[object];
            coarse->threads[object] = (Segments){0};
        }
    }
}

static void add_legend_entry(Window *window, const ValueLabels *value_labels, double value)
{
    const CfgWindow *cfg = value_labels->timeline.window;
    const char *label = label_find(value_labels, value);
    int32_t colour =
        window->is_gradient ? -1 : pcf_colour(value_labels->view->trace->pcf, (int64_t)value);
    const Code *code = label_find_code(value_labels, value);
    if (code)
        colour = code->colour;
    for (unsigned i = 0; cfg->uses_palette && i < cfg->palette->len; i++)
        if (g_array_index(cfg->palette, CfgColour, i).value == value)
            colour = g_array_index(cfg->palette, CfgColour, i).colour;
    if (label || colour >= 0)
        window_add_legend(window, value, value, label, colour);
}

/* Names the whole values that occur, and fits the scale if the view says so. */
static void describe_values(const View *view, Window *window)
{
    const CfgWindow *cfg = view->timeline.window;
    g_auto(ValueLabels) value_labels = value_labels_new(view, view->timeline);
    g_auto(IntMap) seen = {0};
    double least = INFINITY, greatest = -INFINITY;
    for (const Segments *thread = window->threads; thread < window->threads + window->thread_count;
         thread++)
        for (size_t i = 0; i < thread->count && !segments_are_borrowed(thread); i++) {
            double value = thread->at[i].value;
            least = MIN(least, value);
            greatest = MAX(greatest, value);
            if (seen.count < LEGEND_VALUES_MAX && fabs(value) < 0x1p63 && value == trunc(value) &&
                intmap_get(&seen, (int64_t)value) == INTMAP_ABSENT) {
                intmap_set(&seen, (int64_t)value, 0);
                add_legend_entry(window, &value_labels, value);
            }
        }
    bool fits = (cfg->fits_scale || cfg->minimum >= cfg->maximum) && least <= greatest;
    window->minimum = fits ? least : cfg->minimum;
    window->maximum = fits ? greatest : cfg->maximum;
}

static void note_zoom(const View *view, Period period)
{
    int64_t begin_ns = ns_of(view, period.begin), end_ns = ns_of(view, MAX(period.end, 0));
    if (begin_ns == 0 && end_ns >= trace_end_ns(view->trace))
        return;
    g_autofree char *begin = quantity_time_text((double)begin_ns);
    g_autofree char *end = quantity_time_text((double)end_ns);
    job_note(view->trace->job, "%s is zoomed: only bursts from %s to %s count", view->cfg->path,
             begin, end);
}

Window *view_window_compute(View *view, GError **error)
{
    if (!view_prepare(view, error))
        return NULL;
    if (!view->applies) {
        fail(error, "%s: %s", view->cfg->path, view->remark);
        return NULL;
    }
    const CfgWindow *cfg = view->timeline.window;
    Period period = view_period(view, cfg->period);
    note_zoom(view, period);
    g_autoptr(Window) window = window_new(cfg->name, view->trace->header->thread_count);
    window->is_gradient = !cfg->has_codes;
    fill_threads(view, period, window);
    describe_values(view, window);
    return pool_check(view->trace->job->pool, error) ? g_steal_pointer(&window) : NULL;
}
