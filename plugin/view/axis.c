#include "view/axis.h"

#include "base/ranks.h"
#include "view/share.h"

#include <math.h>

enum {
    CODES_MAX = 10000 /* a code window with a wider range is binned like a gradient */
};

/* As Paraver finds them: the least value other than 0, and the greatest if that is above 0. */
typedef struct {
    double least, greatest;
    bool has_zero;
} Extremes;

typedef struct {
    const Trace *trace;
    Timeline timeline;
    Period period;
    const GArray *objects;
    Extremes *all_extremes;
} RangeSearch;

static inline void extremes_add(Extremes *extremes, double value)
{
    extremes->has_zero |= value == 0;
    if (extremes->greatest < value)
        extremes->greatest = value;
    if (extremes->least == 0 || (extremes->least > value && value != 0))
        extremes->least = value;
}

static void find_object_extremes(Evaluator *evaluator, uint32_t index, void *data)
{
    RangeSearch *search = data;
    uint32_t object = g_array_index(search->objects, uint32_t, index);
    if (!share_has(search->trace, search->timeline.window->level, object))
        return;
    const Series *series = evaluate(evaluator, search->timeline.top, object, search->period.begin);
    Extremes extremes = {0};
    /* Paraver includes the first step beyond the period. */
    for (const Step *step = series->at;; step++) {
        extremes_add(&extremes, step->value);
        if (step->begin >= search->period.end)
            break;
    }
    search->all_extremes[index] = extremes;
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

static Extremes extremes_of(const View *view, Evaluation *evaluation, Timeline timeline,
                            CfgPeriod period)
{
    g_autoptr(GArray) objects = surveyed_objects(timeline.window, view->trace->header);
    g_autofree Extremes *all_extremes = g_new0(Extremes, objects->len);
    evaluation_share(
        evaluation, objects->len, find_object_extremes,
        &(RangeSearch){view->trace, timeline, view_period(view, period), objects, all_extremes});
    ranks_merge(view->trace->job, all_extremes, objects->len * sizeof *all_extremes);
    Extremes all = {0};
    for (unsigned i = 0; i < objects->len; i++) {
        bool has_zero = all.has_zero || all_extremes[i].has_zero;
        extremes_add(&all, all_extremes[i].least);
        extremes_add(&all, all_extremes[i].greatest);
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

/* The next two functions return the number of bins, which is not yet checked. */
static double lay_out_columns(const View *view, Evaluation *evaluation, Axis *axis)
{
    const CfgHistogram *histogram = view->histogram;
    bool has_delta = histogram->has_fixed_delta;
    double count = histogram->column_count;
    if (histogram->columns.fits) {
        Extremes extremes = extremes_of(view, evaluation, view->timeline, histogram->period);
        if (histogram->fits_to_zero && extremes.has_zero && extremes.least > 0)
            extremes.least = 0;
        double range = extremes.greatest - extremes.least;
        axis->minimum = extremes.least;
        axis->maximum = extremes.greatest + range * 0.05;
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
        Extremes extremes = extremes_of(view, evaluation, view->planes,
                                        has_own ? window->period : view->histogram->period);
        double range = extremes.greatest - extremes.least;
        *axis =
            (Axis){extremes.least, extremes.greatest,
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
