#include "run/burst.h"

#include "base/sort.h"
#include "run/extrae.h"

#include <string.h>

enum {
    BURST_THREADS_MAX = 4096
};

/* The events of one thread at one time. */
typedef struct {
    bool is_reading, changes_set, has_nonzero;
    uint64_t new_set;
    CounterMask present, wrapped;
} Moment;

static inline void take_count(BurstCursor *cursor, Moment *moment, unsigned counter, uint16_t slot,
                              int64_t value)
{
    CounterMask bit = (CounterMask)1 << counter;
    double *count = &cursor->burst.counts.at[counter];
    /* Two types of one name, such as with and without a modifier, count the same thing. */
    if (G_LIKELY(!(moment->present & bit))) {
        *count = (double)value;
        cursor->sources[counter] = slot;
        moment->present |= bit;
    } else if (cursor->sources[counter] == slot) {
        *count += (double)value;
    }
    if (G_UNLIKELY(value < 0))
        moment->wrapped |= bit;
}

static inline void take_other(BurstCursor *cursor, Moment *moment, unsigned role, uint16_t slot,
                              int64_t value)
{
    if (role == ROLE_SET_CHANGE) {
        moment->changes_set = true;
        moment->new_set = (uint64_t)value % REMEMBERED_SETS;
    }
    moment->is_reading |= role == ROLE_OTHER_COUNTER;
    moment->has_nonzero |= role == ROLE_OTHER_COUNTER && value != 0;
    for (int i = 0; i < BURST_NAMES; i++)
        if (slot == cursor->naming_slots[i] && value != 0)
            cursor->burst.names[i] = value;
}

static inline Moment take_moment(BurstCursor *cursor)
{
    const Thread *thread = cursor->thread;
    const uint8_t *roles = cursor->counters->slot_roles;
    const EventLine *first = &thread->lines.at[cursor->line], *last = first + 1;
    while (last->time_ns == first->time_ns)
        last++;
    cursor->line += (size_t)(last - first);
    cursor->burst.end_ns = first->time_ns;
    memset(cursor->burst.names, 0, sizeof cursor->burst.names);

    Moment moment = {0};
    int64_t any_bits = 0;
    const Event *end = thread->events.at + last->first_event;
    for (const Event *event = thread->events.at + first->first_event; event < end; event++) {
        uint16_t slot = event->slot;
        int64_t value = event_value(thread, *event);
        if (G_LIKELY(roles[slot] < COUNTERS_MAX)) {
            take_count(cursor, &moment, roles[slot], slot, value);
            any_bits |= value;
        } else {
            take_other(cursor, &moment, roles[slot], slot, value);
        }
    }
    moment.is_reading |= moment.present != 0;
    moment.has_nonzero |= any_bits != 0;
    return moment;
}

/*
 * At a change of set, a zero is a count only if the counter was in the old set. Newer Extrae
 * writes nothing but zeros there.
 */
static CounterMask change_set(BurstCursor *cursor, const Moment *moment)
{
    CounterMask counted = 0;
    for (unsigned i = 0; i < cursor->counters->count && moment->has_nonzero; i++)
        if (moment->present >> i & 1 &&
            (cursor->burst.counts.at[i] != 0 || cursor->sets[cursor->set] >> i & 1))
            counted |= (CounterMask)1 << i;
    cursor->sets[cursor->set] |= counted;
    cursor->set = moment->new_set;
    cursor->sets[cursor->set] |= moment->present & ~counted;
    return counted;
}

/* Turns running totals into counts. A total starts again from 0 with its set. */
static void take_differences(BurstCursor *cursor, const Moment *moment)
{
    Counts *counts = &cursor->burst.counts;
    CounterMask absolute = cursor->counters->absolute_mask & moment->present;
    counts->present &= ~absolute | cursor->totals_known;
    for (CounterMask left = absolute; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        double total = counts->at[i];
        counts->at[i] -= total >= cursor->totals[i] ? cursor->totals[i] : 0;
        cursor->totals[i] = moment->changes_set ? 0 : total;
    }
    cursor->totals_known = absolute & ~moment->wrapped;
}

/* Software writes only what it counted, so what it leaves out of a reading is 0. */
static void fill_software_counts(const Counters *counters, Counts *counts, CounterMask wrapped)
{
    if (!(counts->present & (counters->flops_mask | counters->memory_mask)))
        return;
    for (unsigned i = 0; i < counters->count; i++)
        if (!(counts->present >> i & 1))
            counts->at[i] = 0;
    counts->present |= counters->flops_mask & ~wrapped;
}

/* Each cut may end a thread with a reading of zeros. Gives the time of the first of those. */
static int64_t find_markers(const Thread *thread, const Counters *counters, uint32_t cut_count)
{
    int64_t from_ns = INT64_MAX, later_ns = INT64_MAX;
    for (size_t line = thread->lines.count; line-- > 0;) {
        const EventLine *at = &thread->lines.at[line];
        for (size_t i = at->first_event; i < at[1].first_event; i++) {
            if (counters->slot_roles[thread->events.at[i].slot] > ROLE_OTHER_COUNTER)
                continue;
            if (at->time_ns < from_ns) {
                if (cut_count-- == 0)
                    return from_ns;
                later_ns = from_ns;
                from_ns = at->time_ns;
            }
            if (event_value(thread, thread->events.at[i]) != 0)
                return later_ns;
        }
    }
    return from_ns;
}

static void recall_sets(BurstCursor *cursor);

static inline bool next_reading(BurstCursor *cursor)
{
    const Counters *counters = cursor->counters;
    Counts *counts = &cursor->burst.counts;
    while (cursor->line < cursor->thread->lines.count) {
        Moment moment = take_moment(cursor);
        if (!moment.is_reading && !moment.changes_set)
            continue;
        if (G_UNLIKELY(moment.changes_set)) {
            if (cursor->skipped_lines > 0)
                recall_sets(cursor);
            counts->present = change_set(cursor, &moment);
        } else {
            counts->present = moment.present;
            cursor->sets[cursor->set] |= moment.present;
        }
        if (G_UNLIKELY(cursor->burst.end_ns >= cursor->markers_from_ns))
            counts->present = 0;
        counts->present &= ~moment.wrapped;
        if (G_UNLIKELY(counters->absolute_mask))
            take_differences(cursor, &moment);
        if (counters->software)
            fill_software_counts(counters, counts, moment.wrapped);
        return true;
    }
    return false;
}

/* Only a change of set depends on what came long before, so that is gone through only then. */
static void recall_sets(BurstCursor *cursor)
{
    BurstCursor past = {.counters = cursor->counters, .thread = cursor->thread};
    while (past.line < cursor->skipped_lines) {
        Moment moment = take_moment(&past);
        if (moment.changes_set)
            change_set(&past, &moment);
        else
            past.sets[past.set] |= moment.present;
    }
    past.sets[past.set] |= cursor->sets[cursor->set];
    memcpy(cursor->sets, past.sets, sizeof past.sets);
    cursor->set = past.set;
    cursor->skipped_lines = 0;
}

/* The first line of the last reading up to a time; 0 if there is none. */
static size_t find_reading(const Thread *thread, const Counters *counters, int64_t time_ns)
{
    const EventLine *lines = thread->lines.at;
    size_t line = search_first(lines, thread->lines.count, sizeof *lines, time_ns + 1);
    while (line-- > 0)
        for (size_t i = lines[line].first_event; i < lines[line + 1].first_event; i++)
            if (counters->slot_roles[thread->events.at[i].slot] != ROLE_NONE)
                return search_first(lines, line, sizeof *lines, lines[line].time_ns);
    return 0;
}

void burst_cursor_start(BurstCursor *cursor, const Trace *trace, const Counters *counters,
                        uint32_t thread, const int naming_slots[BURST_NAMES], int64_t from_ns)
{
    if (thread + 1 < trace->header->thread_count)
        thread_prefetch(&trace->threads[thread + 1]);
    *cursor = (BurstCursor){
        .counters = counters, .thread = &trace->threads[thread], .markers_from_ns = INT64_MAX};
    if (trace->header->cut_count > 0)
        cursor->markers_from_ns = find_markers(cursor->thread, counters, trace->header->cut_count);
    for (int i = 0; i < BURST_NAMES; i++)
        cursor->naming_slots[i] = naming_slots ? naming_slots[i] : TRACE_NO_SLOT;
    if (from_ns > 0)
        cursor->line = cursor->skipped_lines = find_reading(cursor->thread, counters, from_ns);
    next_reading(cursor);
}

/* Running states may overlap each other; no time counts twice. */
static inline int64_t running_time(BurstCursor *cursor, int64_t begin_ns, int64_t end_ns)
{
    const State *states = cursor->thread->states.at;
    int64_t until_ns = MAX(cursor->running_until_ns, begin_ns);
    int64_t running_ns = until_ns - begin_ns;
    for (; cursor->state < cursor->thread->states.count; cursor->state++) {
        const State *state = &states[cursor->state];
        if (state->begin_ns >= end_ns)
            break;
        int64_t from_ns = MAX(state->begin_ns, until_ns);
        if (state->state == STATE_RUNNING && state->end_ns > from_ns) {
            running_ns += state->end_ns - from_ns;
            until_ns = state->end_ns;
        }
    }
    cursor->running_until_ns = until_ns;
    return running_ns - MAX(until_ns - end_ns, 0);
}

bool burst_next(BurstCursor *cursor)
{
    Burst *burst = &cursor->burst;
    burst->begin_ns = burst->end_ns;
    if (!next_reading(cursor))
        return false;
    burst->running_ns = cursor->thread->has_states
                            ? running_time(cursor, burst->begin_ns, burst->end_ns)
                            : burst->end_ns - burst->begin_ns;
    return true;
}

uint32_t burst_threads(const Counters *counters, const Burst *burst)
{
    double threads = counters->software ? counts_sum(counters, &burst->counts, TERM_THREADS) : 1;
    return (uint32_t)CLAMP(threads, 1, BURST_THREADS_MAX);
}
