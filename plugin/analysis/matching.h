/*
 * Which MPI calls wait for which. A gate stands for a message or a collective: it opens when all
 * the calls that signal it have begun, and a call cannot end before the gates that it awaits.
 */
#pragma once

#include "analysis/mpi_calls.h"

typedef struct {
    int64_t latest_ns; /* when the last signal so far came: first as traced, then in the replay */
    uint32_t signals;  /* still to come */
    uint32_t first_waiter; /* for the replay */
} Gate;

/* An item of a call's list. Link 0 is unused, and ends a list. */
typedef struct {
    uint32_t gate, next;
} Link;

typedef struct {
    uint64_t messages, unmatched_messages, unmatched_collectives;
    uint64_t calls_without_messages;
    int64_t without_messages_ns; /* the most that any rank spends in those calls */
} MatchCounts;

typedef struct {
    const Trace *trace;
    RankCalls *ranks; /* one for each task */
    COLUMN(Gate) gates;
    COLUMN(Link) links;
    MatchCounts counts;
} Matching;

/* Fills in the calls' lists. Messages and calls that lack each other count only within `period`. */
void matching_make(Matching *matching, const Trace *trace, RankCalls *ranks, Span period);
void matching_clear(Matching *matching);
