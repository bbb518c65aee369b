/* A trace with its window and its roofline, as report, label and gui open it. */
#pragma once

#include "roofline/points.h"
#include "view/view_window.h"

typedef struct {
    Trace *trace;
    Window *window;     /* or NULL; that of a view is there only after the load */
    Roofline *roofline; /* after study_analyse */

    struct {
        View *view;
    } private;
} Study;

/* Opens the trace and adds the roofline's wants; the caller may add more. */
MUST_CHECK Study *study_open(Job *job, const char *path, const RooflineOptions *options,
                             GError **error);
/* Loads the trace, and evaluates the window of --window. */
MUST_CHECK bool study_load(Study *study, GError **error);
/* study_load, and the roofline. Fails if no burst is selected. */
MUST_CHECK bool study_analyse(Study *study, const RooflineOptions *options, GError **error);
/* study_analyse, for a caller that needs the bursts in place of the trace's records. */
MUST_CHECK Points *study_take_points(Study *study, const RooflineOptions *options, GError **error);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)
