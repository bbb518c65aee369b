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

/* Whether the first line of a window names this trace. */
bool window_csv_is_of(const char *path, const char *trace_path);
/*
 * Where a trace's window and its legend go with REPLACE_OWN, as a new string: FOLDER/NAME.csv, or
 * else the first of TRACE.NAME.csv, TRACE-2.NAME.csv and so on that is not another trace's or the
 * user's.
 */
char *window_csv_choose_path(const char *folder, const char *name, const char *trace_path);

/* The first line of a window whose rows are in nanoseconds. */
void window_csv_add_header(GString *out, const char *trace_path, bool is_gradient, double minimum,
                           double maximum);
void window_csv_add_row(GString *out, const Header *header, uint32_t thread, Segment segment);
void window_csv_add_legend(GString *out, int value, const char *label, int32_t colour);
