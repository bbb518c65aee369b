/* What the page may ask. Each call returns a new document, or NULL with an error. */
#pragma once

#include "web/session.h"

typedef json_t *(*ApiCall)(Session *session, Query *query, GError **error);

/* What does not change: the trace, its window, and what the controls may offer. */
json_t *api_setup(Session *session, Query *query, GError **error);
/* The roofs, the regions, and the dots in `view`; without a view, in one that fits them. */
json_t *api_plot(Session *session, Query *query, GError **error);
json_t *api_timeline(Session *session, Query *query, GError **error);
/*
 * All about the dot that is `near` a place in the plot; or else `at` a time, on a `thread` or a
 * share of the way `down` the timeline.
 */
json_t *api_dot(Session *session, Query *query, GError **error);
/* The range of Paraver's last Time Sync. */
json_t *api_sync(Session *session, Query *query, GError **error);

/* These write files beside the trace, and list them. */
json_t *api_send(Session *session, Query *query, GError **error);
json_t *api_label(Session *session, Query *query, GError **error);
