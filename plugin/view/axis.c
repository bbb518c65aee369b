#include "view/axis.h"

#include "base/ranks.h"
#include "view/share.h"

#include <math.h>

enum {
    CODES_MAX = 10000 /* a code window with a wider range is binned like a gradient */
};

/* As Paraver finds it: the least value other than 0, and the greatest if that is above 0. */
typedef struct {
    double least, greatest;
    bool has_zero;
} Span;

typedef struct {
    const Trace *trace;
    Timeline timeline;
    Period period;
    const GArray *objects;
    Span *spans;
} Survey;

static inline void span_add(Span *span, double value)
{
    span->has_zero |= value == 0;
    if (span->greatest < value)
        span->greatest = value;
    if (span->least == 0 || (span->least > value && value != 0))
        span->least = value;
}

static void survey_object(Evaluator *evaluator, uint32_t index, void *data)
{
    Survey *survey = data;
    uint32_t object = g_array_index(survey->objects, uint32_t, index);
    if (!share_has(survey->trace, survey->timeline.window->level, object))
        return;
    const Series *series = evaluate(evaluator, survey->timeline.top, object, survey->period.begin);
    Span span = {0};
    /* Paraver includes the first step beyond the period. */
    for (const Step *step = series->at;; step++) {
        span_add(&span, step->value);
        if (step->begin >= survey->period.end)
            break;
    }
    survey->spans[index] = span;
    series_release(series);
}

bool window_shows(const CfgWindow *window, const Header *header, uint32_t object)
{
    return object >= MIN(window->first_shown, level_object_count(header, window->level) - 1) &&
           object <= window->last_shown;
}

static bool selects_ancestors(const CfgWindow *window, const Header *header, uint32_t object)
{
    for (ObjectLevel level = window->level; level != LEVEL_WORKLOAD && level != LEVEL_SYSTEM;
         level--)
        if (!cfg_selects(window, level, level_ancestor(header, window->level, object, level)))
            return false;
    return true;
}

static GArray *surveyed_objects(const CfgWindow *window, const Header *header)
{
    GArray *objects = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    /* If the coarser levels' selections leave nothing, Paraver ignores them. */
    for (int round = 0; round < 2 && objects->len == 0; round++)
        for (uint32_t i = 0; i < level_object_count(header, window->level); i++)
            if (window_shows(window, header, i) &&
                (round == 0 ? selects_ancestors(window, header, i)
                            : cfg_selects(window, window->level, i)))
                g_array_append_val(objects, i);
    return objects;
}

static Span span_of(const View *view, Evaluation *evaluation, Timeline timeline, CfgPeriod period)
{
    g_autoptr(GArray) objects = surveyed_objects(timeline.window, view->trace->header);
    g_autofree Span *spans = g_new0(Span, objects->len);
    evaluation_share(evaluation, objects->len, survey_object,
                     &(Survey){view->trace, timeline, view_period(view, period), objects, spans});
    ranks_merge(view->trace->job, spans, objects->len * sizeof *spans);
    Span all = {0};
    for (unsigned i = 0; i < objects->len; i++) {
        bool has_zero = all.has_zero || spans[i].has_zero;
        span_add(&all, spans[i].least);
        span_add(&all, spans[i].greatest);
        all.has_zero = has_zero;
    }
    return all;
}

static double bin_count(const Axis *axis)
{
    double count = ceil((axis->maximum - axis->minimum) / axis->delta);
    count += axis->delta == 1 && count + axis->minimum <= axis->maximum;
    return count <= 0 ? 1 : count;
}

/* Each of these two returns the axis's count, which may be beyond any limit. */
static double lay_out_columns(const View *view, Evaluation *evaluation, Axis *axis)
{
    const CfgHistogram *histogram = view->histogram;
    bool has_delta = histogram->has_fixed_delta;
    double count = histogram->column_count;
    if (histogram->columns.fits) {
        Span span = span_of(view, evaluation, view->timeline, histogram->period);
        if (histogram->fits_to_zero && span.has_zero && span.least > 0)
            span.least = 0;
        double range = span.greatest - span.least;
        axis->minimum = span.least;
        axis->maximum = span.greatest + range * 0.05;
        count = view->preferences.column_count;
        if (!has_delta &&
            (range == 0 || (view->timeline.window->has_codes && range <= CODES_MAX))) {
            axis->maximum = range == 0 ? axis->maximum : floor(axis->maximum);
            axis->delta = 1;
            has_delta = true;
        }
    }
    if (has_delta || count == 0)
        return bin_count(axis);
    axis->delta = (axis->maximum - axis->minimum) / count;
    return count;
}

static double lay_out_planes(const View *view, Evaluation *evaluation, Axis *axis)
{
    const CfgWindow *window = view->planes.window;
    if (!window)
        return 1;
    if (view->histogram->planes.fits) {
        /* A window that fits its own scale has done so already, over its own period. */
        bool has_own = window->fits_scale &&
                       !(window == view->timeline.window && view->histogram->columns.fits);
        Span span = span_of(view, evaluation, view->planes,
                            has_own ? window->period : view->histogram->period);
        double range = span.greatest - span.least;
        *axis =
            (Axis){span.least, span.greatest,
                   range == 0 || window->has_codes ? 1 : range / view->preferences.column_count};
    }
    return bin_count(axis);
}

static bool set_count(const View *view, Axis *axis, double count, const char *noun, GError **error)
{
    if (!(count <= AXIS_BINS_MAX))
        return fail_at(error, view->cfg->path, view->histogram->line,
                       "the histogram has too many %s: %g to %g in steps of %g, where the limit is "
                       "%d; give it a larger delta or a smaller range",
                       noun, axis->minimum, axis->maximum, axis->delta, AXIS_BINS_MAX);
    axis->count = (uint32_t)count;
    return true;
}

bool axes_lay_out(const View *view, Evaluation *evaluation, Axis *columns, Axis *planes,
                  GError **error)
{
    const CfgAxis *given[] = {&view->histogram->columns, &view->histogram->planes};
    *columns = (Axis){given[0]->minimum, given[0]->maximum, given[0]->delta};
    *planes = (Axis){given[1]->minimum, given[1]->maximum, given[1]->delta};
    /* The columns of a message statistic are the partners. */
    double column_count =
        view->histogram->statistic->samples == SAMPLES_TIME
            ? lay_out_columns(view, evaluation, columns)
            : level_object_count(view->trace->header, view->timeline.window->level);
    return set_count(view, columns, column_count, "columns", error) &&
           set_count(view, planes, lay_out_planes(view, evaluation, planes), "planes", error);
}
