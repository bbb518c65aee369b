/*
 * A .cfg on its way to a result. Open it, load the trace, and ask whether it applies:
 *
 *     g_autoptr(View) view = view_open(path, trace, &preferences, VIEW_RESULT, error);
 *     if (!view || !trace_load(trace, error)) ...
 *     if (view_applies(view, &remark)) ... timeline_write or histogram_compute
 *
 * Any number of views may be opened before the one load.
 */
#pragma once

#include "view/evaluate.h"

typedef enum {
    VIEW_RESULT, /* what paramedir writes: the last histogram, or else the last timeline */
    VIEW_LAST_TIMELINE,
} ViewPart;

typedef struct {
    const Trace *trace;
    Preferences preferences;
    Cfg *cfg;
    Graph *graph;

    const CfgHistogram *histogram; /* NULL if the result is a timeline */
    Timeline timeline;             /* that result, or the histogram's control window */
    Timeline data, planes;         /* of a histogram; `planes` is zeroed unless it is 3D */
} View;

/* Reads the file, and adds what it needs to the trace's wants. */
MUST_CHECK View *view_open(const char *path, Trace *trace, const Preferences *preferences,
                           ViewPart part, GError **error);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

/* All that follows needs the loaded trace. */

/* Whether Paraver would show the view. `remark` becomes what Paraver says about it, or NULL. */
bool view_applies(const View *view, const char **remark);

Period view_period(const View *view, CfgPeriod period);
Evaluation *view_evaluation_new(const View *view);
