/* The CSV windows that Paraver's Run menu takes back, under carm-paraver's names. */
#pragma once

#include "base/bundle.h"
#include "roofline/points.h"

/* As label_save_csv, but the files go into a bundle. */
MUST_CHECK bool label_csv_add(const Points *points, const char *name, const char *folder,
                              const char *trace_path, Bundle *files, GPtrArray *written,
                              GError **error);

/* The paths of the windows that need roofs, and of their legends, as a new array of strings. */
GPtrArray *label_csv_roof_paths(const char *folder);
