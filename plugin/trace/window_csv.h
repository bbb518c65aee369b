/* Windows as the CSV files that Paraver's Run menu passes and takes back. See docs/formats.md. */
#pragma once

#include "base/job.h"
#include "trace/header.h"
#include "trace/window.h"

/* Also reads any WINDOW.legend.csv. A task's or application's row serves its threads. */
MUST_CHECK Window *window_csv_read(Job *job, const char *path, const Header *header,
                                   GError **error);

/* "w.csv" and ".legend.csv" give "w.legend.csv", as a new string. */
char *window_csv_sibling_path(const char *path, const char *suffix);

/* The first line of a window whose rows are in nanoseconds. */
void window_csv_add_header(GString *out, const char *trace_path, bool is_gradient, double minimum,
                           double maximum);
void window_csv_add_row(GString *out, const Header *header, uint32_t thread, Segment segment);
void window_csv_add_legend(GString *out, int value, const char *label, int32_t colour);
