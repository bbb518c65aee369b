/* Which records the cutter keeps. The rules are paramedir's, and depend on the records before. */
#pragma once

#include "trace/record.h"
#include "trace/trace.h"

/* All times here are in the trace's unit. */
typedef struct {
    int64_t begin, end;
    bool original_time, break_states, remove_first_states, remove_last_states, keep_events;
    const bool *selected; /* for each thread */
} CutRules;

typedef struct CutThread CutThread;

typedef struct {
    bool has_records, is_over;
    int64_t first_time, last_time; /* of the records that were kept */

    struct {
        CutRules rules;
        const Trace *trace;
        CutThread *threads;
        IntMap tally_numbers; /* by event type */
        IntMap late_places;   /* in a thread's tallies, by such a number and the thread */
        uint32_t tally_count, unfinished_count;
        uint64_t call_count;
    } private;
} Cut;

void cut_start(Cut *cut, const Trace *trace, CutRules rules);
void cut_clear(Cut *cut);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cut, cut_clear)

/*
 * Takes the file's next record, and says whether it stays. It may shorten a state. A counter's
 * first reading began before the cut and must become 0: its field is added to `zeroed` (uint32_t).
 */
bool cut_take(Cut *cut, Record *record, GArray *zeroed);

/* Appends the events that end a thread's open calls and its counters. */
void cut_close_thread(const Cut *cut, uint32_t thread, int64_t shift, GString *text);
