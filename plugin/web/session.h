/* One trace, open for as long as the program serves it, and what the page last asked of it. */
#pragma once

#include "analysis/comparison.h"
#include "web/paint.h"
#include "web/roof_sets.h"

/* How the page opens, and what else the command line gave. The caller keeps the strings. */
typedef struct {
    const RooflineOptions *options;
    const char *baseline_path; /* or NULL */
    bool shows_all;            /* also the bursts where the window is 0 */
    bool accumulates, colours_by_window;

    /* Tells the user of a file that was written; `opens` asks Paraver to show it at once. */
    void (*on_file)(const char *path, bool opens);
} SessionSettings;

/* What `report` would work out under one set of options. */
typedef struct {
    RooflineOptions options;
    Roofline *roofline, *breakdown;
    json_t *report, *findings; /* answers that are kept once they are made; or NULL */
} Results;

typedef struct {
    SessionSettings settings;
    Job *job;
    Study *study, *baseline;
    MachineList machines;
    Palette palette;
    json_t *first_arguments; /* those of the first view */
    char *sync_path;         /* or NULL */

    /* Each is kept until a request has another key. */
    struct {
        Store *store;
        Results results;
        Comparison *comparison;
        char *store_key, *results_key, *comparison_key, *palette_key;
    } private;
} Session;

/* Loads the trace and stores its bursts, so that any fault shows before a page is served. */
MUST_CHECK Session *session_open(Job *job, const char *path, const SessionSettings *settings,
                                 GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* The roofline of the stored bursts. Like all that follows, it lasts until the next request. */
const Roofline *session_stored_roofline(const Session *session);
/* Fills a zeroed filter with the bursts of a request. */
MUST_CHECK bool session_filter(Session *session, Query *query, Filter *filter, GError **error);
/* session_filter, and the results over those bursts. */
MUST_CHECK Results *session_results(Session *session, Query *query, Filter *filter, GError **error);
/* The session must have a baseline. */
MUST_CHECK const Comparison *session_comparison(Session *session, const Results *results,
                                                GError **error);
/* The command line's options, with the machine and the options that follow `prefix` in a query. */
MUST_CHECK bool session_options(const Session *session, Query *query, const char *prefix,
                                RooflineOptions *options, GError **error);
