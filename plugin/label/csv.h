/* The CSV windows that Paraver's Run menu takes back, under carm-paraver's names. */
#pragma once

#include "base/bundle.h"
#include "roofline/points.h"

/* As label_save_csv, but the files go into a bundle. */
MUST_CHECK bool label_csv_add(const Points *points, const char *name, const char *folder,
                              Bundle *files, GPtrArray *written, GError **error);

/* A trace's existing windows that need roofs, and their legends, as a new array of paths. */
GPtrArray *label_csv_roof_paths(const char *folder, const char *trace_path);
