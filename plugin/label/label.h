/*
 * Results for Paraver: the labelled trace with its views, and CSV windows. See docs/formats.md.
 * Each function writes all its files or none, and adds their paths to `written`, as new strings.
 */
#pragma once

#include "roofline/points.h"

typedef enum {
    LABEL_ONLY_LABELS = 1,   /* leave the trace's own records out */
    LABEL_WITH_CSV = 2,      /* also write the CSV windows, into the folder of the result */
    LABEL_NAMED_BY_USER = 4, /* so it may replace any trace, and not only an earlier result */
} LabelOptions;

/* A new string: "run.carm.prv" for "run.prv"; in the current folder if the trace's is read-only. */
char *label_default_path(const char *trace_path);

/*
 * `path` ends in .prv or .prv.gz. Under MPI it needs the trace's origins. Without roofs, it removes
 * the roof views and windows of the trace that it replaces, unless they have been changed.
 */
MUST_CHECK bool label_save(const Points *points, const char *path, LabelOptions options,
                           GPtrArray *written, GError **error);

/*
 * Writes the window NAME into a folder, with its legend. A NULL name writes all that the roofline
 * has values for.
 */
MUST_CHECK bool label_save_csv(const Points *points, const char *name, const char *folder,
                               GPtrArray *written, GError **error);
