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

/* The bursts that one set of arguments selects, as regions and as dots. */
typedef struct {
    RooflineOptions options;
    Roofline *roofline;
    Dots dots;
    json_t *legend;

    /* Private. */
    char *key;
    Trait trait;
    ColourBy colour;
    Comparison *baseline;
} Scene;

typedef struct {
    SessionSettings settings;
    Job *job;
    Study *study, *baseline;
    MachineList machines;
    Palette palette;
    json_t *first_arguments; /* those of the first view */
    Box first_extent;
    char *sync_path; /* or NULL */

    /* Private. The timeline shows the whole run while the plot shows a range of it. */
    Scene whole, ranged;
    char *palette_by;
} Session;

/* Loads the trace and makes the first scene, so that any fault shows before a page is served. */
MUST_CHECK Session *session_open(Job *job, const char *path, const SessionSettings *settings,
                                 GError **error);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* The roofline that session_open made. It lasts until the first request. */
const Roofline *session_first_roofline(const Session *session);
/* Work for the time in which a browser starts: it spares the first time range its page faults. */
void session_warm_up(Session *session);
/* The scene of a request. It lasts until the next call. */
MUST_CHECK Scene *session_scene(Session *session, Query *query, GError **error);
/* The baseline trace under the scene's options. The session must have a baseline. */
MUST_CHECK const Comparison *session_baseline(Session *session, Scene *scene, GError **error);
/* The command line's options, with the machine and the options that follow `prefix` in a query. */
MUST_CHECK bool session_options(const Session *session, Query *query, const char *prefix,
                                RooflineOptions *options, GError **error);
