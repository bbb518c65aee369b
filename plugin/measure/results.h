/* A survey's rows, in the CARM Tool's CSV and as a table. */
#pragma once

#include "base/table.h"
#include "measure/survey.h"

/*
 * What new rows are to follow: the file at `path`, or else the two heading lines. Fails if the file
 * is in another form, or is for a machine with other caches.
 */
MUST_CHECK GString *results_start(const char *path, const char *name, const Host *host,
                                  GError **error);
void results_append(GString *csv, const GArray *rows);
/* Puts the CPU's name and the core's rates into the first line. Earlier ones stay unless it
 * `replaces`. */
void results_set_core(GString *csv, const Host *host, const Core *core, bool replaces);

Table *results_table(const GArray *rows);
