/*
 * A trace in memory. Open it, say what is needed, load it:
 *
 *     g_autoptr(Trace) trace = trace_open(job, path, error);
 *     trace->wants.states = true;
 *     int slot = trace_want_type(trace, EVENT_USER_FUNCTION);
 *     if (!trace_load(trace, error)) ...
 *
 * Several analyses may add their wants before the one load. All times are in nanoseconds.
 */
#pragma once

#include "base/column.h"
#include "base/intmap.h"
#include "trace/pcf.h"
#include "trace/row.h"
#include "trace/source.h"

enum {
    TRACE_SLOTS_MAX = 1 << 15, /* event types that one load can keep */
    TRACE_TYPES_MAX = 1 << 20, /* event types in a trace */
    TRACE_NO_SLOT = -1,
    STATE_RUNNING = 1,
    STATE_IO = 12,
    STATE_TRACING_DISABLED = 14,
};

#define TRACE_OTHER_TYPE INT64_MIN

typedef struct {
    int64_t begin_ns, end_ns; /* as written: the end may be before the begin */
    uint32_t state;
    uint32_t cpu; /* as in the file: from 1, and 0 for none */
} State;

/* A type and its value. Read the value with event_value. */
typedef struct __attribute__((packed)) {
    uint16_t slot : 15; /* an index into Trace.slot_types */
    uint16_t wide : 1;
    uint32_t low; /* the value, or if `wide` its index in Thread.wide_values */
} Event;

/* One line's kept events. They end where the next line's begin. */
typedef struct {
    int64_t time_ns;
    uint64_t first_event : 40;
    uint64_t cpu : 24;
} EventLine;

typedef struct {
    int64_t logical_send_ns, physical_send_ns, logical_receive_ns, physical_receive_ns;
    int64_t size, tag;
    uint32_t sender, receiver; /* threads */
    uint32_t sender_cpu, receiver_cpu;
} Message;

typedef struct {
    int64_t time_ns;
    int rank;
} LineOrigin;

/* States and lines are sorted by time; equal times keep the order of the file. */
typedef struct {
    COLUMN(State) states;
    /* If there are lines, `lines.at[lines.count]` exists too and gives the end of the last. */
    COLUMN(EventLine) lines;
    COLUMN(Event) events;
    COLUMN(int64_t) wide_values;
    COLUMN(LineOrigin) origins; /* under MPI, if wanted: which rank parsed each line */
    bool has_states;            /* in the file, kept or not */
} Thread;

typedef struct {
    int64_t first, last;
} TypeRange;

/* Under MPI: the units that may go to different ranks. Threads of other ranks look empty. */
typedef enum {
    SPLIT_THREADS,
    SPLIT_TASKS,
    SPLIT_NOTHING, /* the first rank gets all */
} Split;

typedef struct {
    uint32_t first, end;
} ThreadRange;

typedef struct {
    bool states;         /* all of them */
    bool running_states; /* only Running, I/O and Tracing disabled */
    bool messages;
    /* Passes over records on a CPU outside their task's node, as Paraver does. */
    bool only_placed;
    Split split; /* raise it, never lower it. A message goes to the ranks of both its ends. */
    bool origins;
    bool all_messages_on_first_rank;
    struct {
        GArray *type_ranges;
        bool line_ends;
        int other_slot;
    } private;
} Wants;

typedef struct {
    uint64_t states, event_lines, events, messages;
} RecordCounts;

typedef struct {
    Job *job;
    Source *source; /* used up by trace_load */
    const char *path;
    const Header *header;
    Pcf *pcf; /* empty if there is no .pcf */
    Row *row; /* likewise */
    Wants wants;

    /* Set by trace_load. */
    Thread *threads;
    COLUMN(Message) messages; /* in the order of the file */
    RecordCounts counts;      /* of the whole file, kept or not */
    int64_t last_ns;          /* the latest time in any record */
    uint64_t misplaced_count; /* of the records that `only_placed` passed over */
    GArray *slot_types;       /* int64_t. Slots from ranges come in no fixed order. */

    GData *kept; /* what later layers work out once; freed with the trace */

    struct {
        IntMap type_slots;
        IntMap seen_types;
    } private;
} Trace;

/* Reads the header, the .pcf and the .row. */
MUST_CHECK Trace *trace_open(Job *job, const char *path, GError **error);
MUST_CHECK bool trace_load(Trace *trace, GError **error);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* Keeps the events of a type, and returns its slot. */
int trace_want_type(Trace *trace, int64_t type);
/* Keeps the events of all types from `first` to `last`. They get their slots as they are met. */
void trace_want_types(Trace *trace, int64_t first, int64_t last);

/* Keeps the first and last event of every line; under TRACE_OTHER_TYPE if its own is not kept. */
void trace_want_line_ends(Trace *trace);

/* The slot of a kept type, or TRACE_NO_SLOT. */
int trace_slot(const Trace *trace, int64_t type);
/* After the load: whether any record has the type, kept or not. */
bool trace_has_type(const Trace *trace, int64_t type);
/* After the load: all such types in rising order, as a new array of int64_t. */
GArray *trace_list_types(const Trace *trace);

/* The threads that a rank owns, and the rank that owns a thread. The first has thread 0. */
ThreadRange trace_share(const Trace *trace, int rank);
int trace_owner(const Trace *trace, uint32_t thread);

/* Gives back the memory of one thread's records. */
void thread_clear(Thread *thread);

/* "run.prv.gz" and ".pcf" give "run.pcf", as a new string. */
char *trace_sibling_path(const char *path, const char *suffix);

/* Asks for the start of a thread's records early, which pays when threads are many and short. */
static inline void thread_prefetch(const Thread *thread)
{
    enum {
        LINE_BYTES = 64,
        LINES = 8
    };
    const void *columns[] = {thread->states.at, thread->lines.at, thread->events.at};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        for (int line = -1; columns[i] && line < LINES; line++)
            __builtin_prefetch((const char *)columns[i] + line * LINE_BYTES + LINE_BYTES / 2);
}

/* A state that was never closed lasts until the next, or if there is none until `last_ns`. */
static inline int64_t state_end_ns(const Thread *thread, size_t index, int64_t last_ns)
{
    const State *state = &thread->states.at[index];
    if (G_LIKELY(state->end_ns >= 0))
        return state->end_ns;
    return index + 1 < thread->states.count ? state[1].begin_ns : last_ns;
}

static inline int64_t event_value(const Thread *thread, Event event)
{
    return G_UNLIKELY(event.wide) ? thread->wide_values.at[event.low] : (int64_t)event.low;
}
