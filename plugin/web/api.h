/* What the page may ask. Each call returns a new document, or NULL with an error. */
#pragma once

#include "web/session.h"

typedef json_t *(*ApiCall)(Session *session, Query *query, GError **error);

/* What does not change: the trace, its window, and what the controls may offer. */
json_t *api_setup(Session *session, Query *query, GError **error);
/* The picture of a `view`, or of one that fits; and the regions, as in the JSON of `report`. */
json_t *api_plot(Session *session, Query *query, GError **error);
json_t *api_timeline(Session *session, Query *query, GError **error);
/* These two walk the trace, so the page asks for them once it is at rest. */
json_t *api_findings(Session *session, Query *query, GError **error);
json_t *api_pop(Session *session, Query *query, GError **error);
/*
 * All about the point that has an `id`, or is `near` a place in the plot, or is `at` a time and a
 * share of the way `down` the timeline.
 */
json_t *api_point(Session *session, Query *query, GError **error);
/* The range of Paraver's last Time Sync. */
json_t *api_sync(Session *session, Query *query, GError **error);

/* These write files beside the trace, and list them. */
json_t *api_send(Session *session, Query *query, GError **error);
json_t *api_label(Session *session, Query *query, GError **error);

/* Parts of those documents. */
json_t *thread_name_json(const Header *header, uint32_t thread);
/* A region's key as text, since JavaScript's numbers cannot hold it. */
json_t *region_key_json(const Region *region);
/* From each id in a list to its point's place, if the filter takes the point. */
json_t *point_places_json(const Filter *filter, const char *ids);
