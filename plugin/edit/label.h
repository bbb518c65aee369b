/*
 * Results for Paraver: the labelled trace with its views, and CSV windows. See docs/formats.md.
 * Each function adds the paths that it wrote to `written`, as new strings.
 */
#pragma once

#include "roofline/points.h"

/* "run.prv" gives "run.carm.prv"; in the current folder if the trace's is read-only. A new string.
 */
char *label_default_path(const char *trace_path);

/* Reads the trace's file again; under MPI it needs the trace's origins. `path` ends in .prv or
 * .prv.gz. */
MUST_CHECK bool label_save(const Points *points, const char *path, bool only_labels,
                           GPtrArray *written, GError **error);

/*
 * Writes FOLDER/NAME.csv, with its legend, for windows of the trace at `trace_path`. A NULL name
 * writes all that the roofline has values for.
 */
MUST_CHECK bool label_save_csv(const Points *points, const char *name, const char *folder,
                               const char *trace_path, GPtrArray *written, GError **error);
