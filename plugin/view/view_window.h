/*
 * A view's last timeline as a Window, for --window:
 *
 *     g_autoptr(View) view = view_window_open(options->window, trace, options, error);
 *     if (!view || !trace_load(trace, error)) ...
 *     g_autoptr(Window) window = view_window_compute(view, error);
 */
#pragma once

#include "run/options.h"
#include "trace/trace.h"
#include "trace/window.h"

typedef struct View View;

void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

/*
 * Reads the .cfg, and adds its wants to the opened trace. `options` give its CARM functions their
 * roofs; NULL takes them from the environment.
 */
MUST_CHECK View *view_window_open(const char *path, Trace *trace, const RooflineOptions *options,
                                  GError **error);

/*
 * After the load. A thread has the value of its task, application or node if the timeline is of
 * that level, and 0 outside the timeline's zoom. Fails if the trace has none of the view's events.
 * The view may be freed before the window.
 */
MUST_CHECK Window *view_window_compute(View *view, GError **error);
