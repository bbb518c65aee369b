/* A thread's events of some types, in order. */
#pragma once

#include "trace/trace.h"

/*
 * A new array with a flag for each slot, set for those of the `types`, which end with 0.
 * NULL if the trace has kept none of them.
 */
static inline bool *event_slots_new(const Trace *trace, const int64_t *types)
{
    bool *slots = NULL;
    for (const int64_t *type = types; *type; type++) {
        if (!trace_has_type(trace, *type) || trace_slot(trace, *type) == TRACE_NO_SLOT)
            continue;
        slots = slots ? slots : g_new0(bool, trace->slot_types->len);
        slots[trace_slot(trace, *type)] = true;
    }
    return slots;
}

/* for (EventWalk at = {thread, slots}; event_walk_next(&at);) ... */
typedef struct {
    const Thread *thread;
    const bool *slots; /* from event_slots_new */
    int64_t time_ns, value;
    int slot;
    size_t line;       /* of the event */
    size_t next_event; /* the index of the event, + 1 */
} EventWalk;

static inline bool event_walk_next(EventWalk *at)
{
    const Thread *thread = at->thread;
    size_t index = at->next_event, count = at->slots ? thread->events.count : 0;
    while (index < count && !at->slots[thread->events.at[index].slot])
        index++;
    if (index == count)
        return false;
    while (thread->lines.at[at->line + 1].first_event <= index)
        at->line++;
    at->next_event = index + 1;
    at->time_ns = thread->lines.at[at->line].time_ns;
    at->slot = thread->events.at[index].slot;
    at->value = event_value(thread, thread->events.at[index]);
    return true;
}

/* The cutter gives every thread a zero of every type. */
static inline bool thread_has_nonzero(const Thread *thread, const bool *slots)
{
    for (EventWalk at = {thread, slots}; event_walk_next(&at);)
        if (at.value != 0)
            return true;
    return false;
}
