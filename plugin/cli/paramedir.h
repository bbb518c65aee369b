/* Between paramedir's command line and the part of it that evaluates views. */
#pragma once

#include "base/job.h"

typedef struct {
    const char *view_path;
    const char *output_path; /* NULL if the command line names none */
} ViewRequest;

/* Each flag is true if its option was given. */
typedef struct {
    const char *trace_path;
    const ViewRequest *requests;
    size_t request_count;
    bool many_files;                 /* -m */
    bool trace_units;                /* -tu */
    bool hide_empty_columns;         /* -e */
    bool selected_plane_only;        /* -p */
    bool ignore_preferred_precision; /* -npr */
} ViewCall;

MUST_CHECK bool paramedir_run_views(Job *job, const ViewCall *call, GError **error);
