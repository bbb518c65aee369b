#include "run/burst.h"

#include "base/sort.h"
#include "run/extrae.h"

enum {
    BURST_THREADS_MAX = 4096,
    PREFETCH_BYTES = 1024,
    SLACK_NS = 5000000,   /* a tracer's merger may move a reading to keep clocks in order */
    SLACK_CYCLES = 20000, /* the counters are read one after another */
};

/* The event lines of one thread at one time, among which is a counter or a change of set. */
typedef struct {
    const EventLine *first, *end;
    const Event *first_counter, *events_end;
} Reading;

/* What a reading has beside its counts. */
typedef struct {
    bool changes_set;
    CounterMask markers, wrapped; /* counters without a count */
    int64_t largest;              /* no count is larger */
} Remarks;

/* The hardware's own prefetcher falls behind on three columns at once. */
static inline void prefetch_ahead(const void *place)
{
    __builtin_prefetch((const void *)((uintptr_t)place + PREFETCH_BYTES));
}

static inline bool find_next_reading(BurstCursor *cursor, Reading *reading)
{
    const Thread *thread = cursor->private.thread;
    const uint8_t *roles = cursor->private.counters->slot_roles;
    for (size_t line = cursor->private.line; line < thread->lines.count; line++) {
        const EventLine *first = &thread->lines.at[line];
        for (size_t i = first->first_event; i < first[1].first_event; i++) {
            if (roles[thread->events.at[i].slot] == ROLE_NONE)
                continue;
            const EventLine *end = first + 1;
            while (end->time_ns == first->time_ns)
                end++;
            *reading =
                (Reading){first, end, thread->events.at + i, thread->events.at + end->first_event};
            prefetch_ahead(first);
            prefetch_ahead(thread->events.at + i);
            cursor->first_line = cursor->private.line;
            cursor->private.line = (size_t)(end - thread->lines.at);
            return true;
        }
    }
    return false;
}

/*
 * A type that is twice in one record adds up. In a later record of the same time it ends a burst of
 * no length, such as an MPI call that the merger's clock correction squeezed; software has no such
 * bursts.
 */
static bool adds_to(const BurstCursor *cursor, Reading reading, const Event *first,
                    const Event *again)
{
    const Thread *thread = cursor->private.thread;
    const EventLine *line = reading.first;
    while (thread->events.at + line[1].first_event <= first)
        line++;
    return first->slot == again->slot &&
           (cursor->private.counters->software || again < thread->events.at + line[1].first_event);
}

static inline uint16_t event_head(const Event *event)
{
    uint16_t head;
    memcpy(&head, event, sizeof head);
    return head;
}

static inline bool has_no_roles(const uint8_t *roles, const Event *event, const Event *end)
{
    while (event < end && roles[event->slot] == ROLE_NONE)
        event++;
    return event == end;
}

static void learn_layout(BurstCursor *cursor, Reading reading)
{
    const uint8_t *roles = cursor->private.counters->slot_roles;
    ReadingLayout *layout = &cursor->private.layout;
    const Event *event = reading.first_counter;
    layout->count = layout->present = 0;
    for (; event < reading.events_end && layout->count < COUNTERS_MAX; event++) {
        unsigned role = roles[event->slot];
        CounterMask bit = role < COUNTERS_MAX ? (CounterMask)1 << role : 0;
        if (role > ROLE_OTHER_COUNTER || event->wide || layout->present & bit)
            break;
        layout->heads[layout->count] = event_head(event);
        layout->roles[layout->count++] = (uint8_t)role;
        layout->present |= bit;
    }
}

/* Nearly every reading has the layout of the one before. False if this one has not. */
static inline bool take_counts_by_layout(BurstCursor *cursor, Reading reading, Remarks *remarks)
{
    const ReadingLayout *layout = &cursor->private.layout;
    const Event *events = reading.first_counter;
    size_t count = layout->count;
    if (count > (size_t)(reading.events_end - events) ||
        !has_no_roles(cursor->private.counters->slot_roles, events + count, reading.events_end))
        return false;
    uint32_t largest = 0, differs = 0;
    for (size_t i = 0; i < count; i++) {
        differs |= event_head(&events[i]) ^ layout->heads[i];
        cursor->burst.counts.at[layout->roles[i]] = events[i].low;
        largest = MAX(largest, events[i].low);
    }
    cursor->burst.is_counted = true;
    cursor->burst.counts.present = layout->present;
    cursor->counts_first = events;
    cursor->counts_end = differs ? events : events + count;
    *remarks = (Remarks){.largest = largest};
    return !differs;
}

/* At a change of set, Extrae writes the old set's counts, the change, and zeros for the new set. */
static Remarks take_any_counts(BurstCursor *cursor, Reading reading)
{
    const Thread *thread = cursor->private.thread;
    const uint8_t *roles = cursor->private.counters->slot_roles;
    const Event *sources[COUNTERS_MAX]; /* of each count */
    double *counts = cursor->burst.counts.at;
    Remarks remarks = {.largest = INT64_MAX};
    CounterMask present = 0;
    bool has_other = false;
    const Event *end = thread->events.at + reading.end->first_event;
    for (const Event *event = thread->events.at + reading.first->first_event; event < end;
         event++) {
        unsigned role = roles[event->slot];
        int64_t value = event_value(thread, *event);
        bool is_marker = G_UNLIKELY(remarks.changes_set) && value == 0;
        if (role >= COUNTERS_MAX) {
            has_other |= role == ROLE_OTHER_COUNTER && !is_marker;
            remarks.changes_set |= role == ROLE_SET_CHANGE;
            continue;
        }
        CounterMask bit = (CounterMask)1 << role;
        if (G_UNLIKELY(is_marker)) {
            remarks.markers |= bit;
        } else if (G_LIKELY(!(present & bit))) {
            counts[role] = (double)value;
            sources[role] = event;
            present |= bit;
        } else if (adds_to(cursor, reading, sources[role], event)) {
            counts[role] += (double)value;
        }
        if (G_UNLIKELY(value < 0))
            remarks.wrapped |= bit;
    }
    cursor->burst.is_counted = present || has_other;
    cursor->burst.counts.present = present & ~remarks.wrapped;
    return remarks;
}

/* Turns running totals into counts. A total starts again from 0 with its set. */
static void take_differences(BurstCursor *cursor, Remarks remarks)
{
    Counts *counts = &cursor->burst.counts;
    double *totals = cursor->private.totals;
    CounterMask absolute = cursor->private.counters->absolute_mask;
    CounterMask read = absolute & (counts->present | remarks.markers);
    for (CounterMask left = read; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        double total = counts->present >> i & 1 ? counts->at[i] : 0;
        counts->at[i] = total - (total >= totals[i] ? totals[i] : 0);
        totals[i] = remarks.changes_set ? 0 : total;
    }
    counts->present &= ~absolute | cursor->private.totals_known;
    cursor->private.totals_known = read;
}

/* Software writes only what it counted, so what it leaves out of a reading is 0. */
static void fill_software_counts(const Counters *counters, Burst *burst, CounterMask wrapped)
{
    Counts *counts = &burst->counts;
    burst->is_counted = counts->present & (counters->flops_mask | counters->memory_mask);
    for (unsigned i = 0; burst->is_counted && i < counters->count; i++)
        if (!(counts->present >> i & 1))
            counts->at[i] = 0;
    counts->present |= burst->is_counted ? counters->flops_mask & ~wrapped : 0;
}

/* A burst that ran in part natively has only a note of that, and no count. */
static void fill_sparse_counts(const Counters *counters, Burst *burst)
{
    if (counts_sum(counters, &burst->counts, TERM_UNCOUNTED) > 0)
        burst->counts.present = burst->is_counted = 0;
    counts_fill_zeros(counters, &burst->counts);
}

static inline void drop_impossible(const Counters *counters, Burst *burst, double largest)
{
    Counts *counts = &burst->counts;
    double most_ns = (double)(burst->end_ns - burst->begin_ns) + SLACK_NS;
    double most_cycles = most_ns * CORE_GHZ_MAX;
    double cycles = counts_amount(counters, counts, AMOUNT_CYCLES);
    bool has_too_many_cycles = cycles > most_cycles;
    if (cycles > 0)
        most_cycles = MIN(most_cycles, cycles + SLACK_CYCLES);
    CounterMask impossible = 0;
    if (G_UNLIKELY(has_too_many_cycles || largest > COUNTS_PER_CYCLE_MAX * most_cycles))
        for (unsigned i = 0; i < counters->count; i++)
            if (counts->at[i] >
                counters->most_per_cycle[i] * most_cycles + counters->most_per_ns[i] * most_ns)
                impossible |= (CounterMask)1 << i;
    burst->impossible = impossible & counts->present;
    counts->present &= ~impossible;
}

static ALWAYS_INLINE void take_reading(BurstCursor *cursor, Reading reading)
{
    const Counters *counters = cursor->private.counters;
    Burst *burst = &cursor->burst;
    Remarks remarks;
    if (G_UNLIKELY(!take_counts_by_layout(cursor, reading, &remarks))) {
        remarks = take_any_counts(cursor, reading);
        learn_layout(cursor, reading);
    }
    burst->has_small_counts = remarks.largest <= UINT32_MAX;
    if (G_UNLIKELY(reading.first->time_ns >= cursor->private.markers_from_ns))
        burst->counts.present = burst->is_counted = 0;
    if (G_UNLIKELY(counters->absolute_mask))
        take_differences(cursor, remarks);
    if (G_UNLIKELY(counters->sparse_mask))
        fill_sparse_counts(counters, burst);
    if (counters->software)
        fill_software_counts(counters, burst, remarks.wrapped);
    else
        drop_impossible(counters, burst, (double)remarks.largest);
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

/* The first line of the last reading up to a time; 0 if there is none. */
static size_t find_earlier_reading(const Thread *thread, const Counters *counters, int64_t time_ns)
{
    const EventLine *lines = thread->lines.at;
    size_t line = search_first(lines, thread->lines.count, sizeof *lines, time_ns + 1);
    while (line-- > 0)
        for (size_t i = lines[line].first_event; i < lines[line + 1].first_event; i++)
            if (counters->slot_roles[thread->events.at[i].slot] != ROLE_NONE)
                return search_first(lines, line, sizeof *lines, lines[line].time_ns);
    return 0;
}

/* Running states may overlap each other; no time counts twice. */
static inline int64_t running_time(BurstCursor *cursor, int64_t begin_ns, int64_t end_ns)
{
    const Thread *thread = cursor->private.thread;
    if (G_UNLIKELY(!thread->has_states))
        return end_ns - begin_ns;
    int64_t until_ns = MAX(cursor->running_until_ns, begin_ns);
    int64_t running_ns = until_ns - begin_ns;
    size_t i = cursor->private.state;
    prefetch_ahead(thread->states.at + i);
    for (; i < thread->states.count && thread->states.at[i].begin_ns < end_ns; i++) {
        int64_t from_ns = MAX(thread->states.at[i].begin_ns, until_ns);
        int64_t to_ns = state_end_ns(thread, i, cursor->private.end_ns);
        if (thread->states.at[i].state == STATE_RUNNING && to_ns > from_ns) {
            running_ns += to_ns - from_ns;
            until_ns = to_ns;
        }
    }
    cursor->private.state = i;
    cursor->running_until_ns = until_ns;
    return running_ns - MAX(until_ns - end_ns, 0);
}

static inline bool next_between_readings(BurstCursor *cursor)
{
    Burst *burst = &cursor->burst;
    for (Reading reading; find_next_reading(cursor, &reading);) {
        burst->begin_ns = burst->end_ns;
        burst->end_ns = CLAMP(cursor->private.end_ns, burst->begin_ns, reading.first->time_ns);
        burst->running_ns = running_time(cursor, burst->begin_ns, burst->end_ns);
        bool is_wanted = cursor->private.all_states || burst_is_running(burst);
        if (is_wanted || cursor->private.counters->absolute_mask)
            take_reading(cursor, reading);
        if (is_wanted && burst->end_ns > burst->begin_ns)
            return true;
    }
    return false;
}

/* Time before a thread exists, or with tracing off, is in no burst. */
static bool next_state_or_gap(BurstCursor *cursor)
{
    const Thread *thread = cursor->private.thread;
    Burst *burst = &cursor->burst;
    bool all_states = cursor->private.all_states;
    burst->begin_ns = burst->end_ns;
    if (!thread->has_states) {
        bool has_data =
            thread->lines.count > 0 || cursor->private.counters->run->trace->counts.states == 0;
        burst->end_ns = has_data ? cursor->private.end_ns : 0;
        burst->running_ns = burst->end_ns - burst->begin_ns;
        return burst->running_ns > 0;
    }
    for (size_t *i = &cursor->private.state; *i < thread->states.count; ++*i) {
        const State *state = &thread->states.at[*i];
        bool is_running = state->state == STATE_RUNNING;
        if (!is_running && !all_states)
            continue;
        if (all_states && *i > 0 && state->begin_ns > burst->end_ns) {
            *burst = (Burst){burst->end_ns, state->begin_ns};
            return true;
        }
        burst->begin_ns = MAX(burst->end_ns, state->begin_ns);
        burst->end_ns = MAX(burst->begin_ns, state_end_ns(thread, *i, cursor->private.end_ns));
        burst->running_ns = is_running ? burst->end_ns - burst->begin_ns : 0;
        cursor->running_until_ns = is_running ? burst->end_ns : cursor->running_until_ns;
        if (burst->end_ns > burst->begin_ns && state->state != STATE_NOT_CREATED &&
            state->state != STATE_TRACING_DISABLED) {
            ++*i;
            return true;
        }
    }
    return false;
}

static bool next_in_states(BurstCursor *cursor)
{
    while (next_state_or_gap(cursor))
        if (cursor->burst.end_ns > cursor->private.from_ns)
            return true;
    return false;
}

bool burst_next(BurstCursor *cursor)
{
    return G_LIKELY(cursor->private.has_readings) ? next_between_readings(cursor)
                                                  : next_in_states(cursor);
}

void burst_cursor_start(BurstCursor *cursor, const Counters *counters, uint32_t thread,
                        int64_t from_ns, bool all_states)
{
    const Trace *trace = counters->run->trace;
    const Thread *records = &trace->threads[thread];
    if (thread + 1 < trace->header->thread_count)
        thread_prefetch(records + 1);
    pool_trim(trace->job->pool);
    *cursor = (BurstCursor){.private = {counters, records, all_states, .from_ns = from_ns,
                                        .end_ns = counters->run->threads[thread].end_ns,
                                        .markers_from_ns = INT64_MAX}};
    cursor->private.has_readings =
        counters->has_readings && counters->run->threads[thread].kind != THREAD_GPU_STREAM;
    if (!cursor->private.has_readings)
        return;
    if (trace->header->cut_count > 0)
        cursor->private.markers_from_ns = find_markers(records, counters, trace->header->cut_count);
    if (from_ns > 0)
        cursor->private.line = find_earlier_reading(records, counters, from_ns);
    Reading reading;
    if (!find_next_reading(cursor, &reading))
        return;
    cursor->burst.begin_ns = cursor->burst.end_ns = reading.first->time_ns;
    take_reading(cursor, reading);
}

uint32_t burst_threads(const Counters *counters, const Burst *burst)
{
    double threads = counters->software ? counts_sum(counters, &burst->counts, TERM_THREADS) : 1;
    return (uint32_t)CLAMP(threads, 1, BURST_THREADS_MAX);
}
