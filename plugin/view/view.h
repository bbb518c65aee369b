/*
 * A .cfg and its result. Open it, load the trace, and ask whether it applies:
 *
 *     g_autoptr(View) view = view_open(path, trace, &preferences, NULL, VIEW_RESULT, error);
 *     if (!view || !trace_load(trace, error) || !view_prepare(view, error)) ...
 *     if (view->applies) ... timeline_write or histogram_compute
 *
 * Any number of views may be opened before the one load.
 */
#pragma once

#include "view/evaluate.h"
#include "view/view_window.h"

typedef enum {
    VIEW_RESULT, /* what paramedir writes: the last histogram, or else the last timeline */
    VIEW_LAST_TIMELINE,
} ViewPart;

struct View {
    const Trace *trace;
    Preferences preferences;
    Cfg *cfg;
    Graph *graph;

    const CfgHistogram *histogram; /* NULL if the result is a timeline */
    Timeline timeline;             /* that result, or the histogram's control window */
    Timeline data, planes;         /* of a histogram; `planes` is zeroed unless it is 3D */

    /* Set by view_prepare. */
    bool applies;       /* Paraver would show it */
    const char *remark; /* what Paraver says about it, or NULL */

    struct {
        RooflineOptions options;
        Roofline *roofline;
    } private;
};

/*
 * Reads the file, and adds what it needs to the trace's wants. `options` are for its CARM
 * functions; NULL takes them from the environment.
 */
MUST_CHECK View *view_open(const char *path, Trace *trace, const Preferences *preferences,
                           const RooflineOptions *options, ViewPart part, GError **error);

/* All that follows needs the loaded trace. */

MUST_CHECK bool view_prepare(View *view, GError **error);

Period view_period(const View *view, CfgPeriod period);
Evaluation *view_evaluation_new(const View *view);
