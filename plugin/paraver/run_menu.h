/* Paraver's side of the Run menu: its Time Sync file, and what its console reads. */
#pragma once

#include "base/job.h"

/* Whether Paraver started this process. */
bool run_menu_is_parent(void);
/* Whether Paraver has closed the console that reads our standard output. */
bool run_menu_has_gone(void);

/* The file that Time Sync writes for a window's CSV, as a new string. */
char *run_menu_sync_path(const char *window_path);
/* A new string that changes whenever the file is written; NULL if there is no file. */
char *run_menu_sync_stamp(const char *sync_path);
/* Its times are in the same frame as the window's rows. */
MUST_CHECK bool run_menu_read_sync(Job *job, const char *sync_path, int64_t *begin_ns,
                                   int64_t *end_ns, GError **error);

/* The console makes links of whole paths only. A new string. */
char *run_menu_link(const char *path);
/* Appends the lines that make a file a link in the console and, if `opens`, a window. */
void run_menu_announce(GString *out, const char *path, bool opens);
