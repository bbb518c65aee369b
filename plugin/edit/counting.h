/* The options of the software counters, and the event types that they make. */
#pragma once

#include "edit/legend.h"
#include "edit/rules.h"

typedef struct {
    bool by_intervals;
    int64_t interval, least_burst; /* in the trace's unit */
    bool remove_states, summarise_bursts, global_counters, only_in_bursts;
    /* The file has <events> or no list: paramedir cannot run it, so its comments are the rule. */
    bool is_old_form;

    GArray *summed, *counted, *kept; /* of EventRule */
} Counting;

/* Clear `counting` even if this fails. */
MUST_CHECK bool counting_read(Counting *counting, Job *job, const char *path, GError **error);
void counting_clear(Counting *counting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counting, counting_clear)

/* The type under which the count of an event is written. A sum keeps its type. */
int64_t counting_type(const Counting *counting, int64_t type, int64_t value);
/* The types of the result, as a new legend. */
GArray *counting_legend(const Counting *counting, const Pcf *pcf);

enum {
    COUNTING_BURST_TIME_TYPE = 1
};
