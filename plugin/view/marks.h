/* A thread's records as Paraver sees them: each at one time, in Paraver's order. */
#pragma once

#include "view/graph.h"

typedef enum {
    MARK_EDGE, /* at 0 and at the trace's end */
    MARK_STATE_BEGIN,
    MARK_STATE_END,
    MARK_EVENT,

    /* A message has eight kinds of mark: MARK_MESSAGE plus any of these three. */
    MARK_PHYSICAL = 1, /* not logical */
    MARK_RECEIVE = 2,  /* not send */
    MARK_REMOTE = 4,   /* it happens on the other thread */
    MARK_MESSAGE = 8,
} MarkKind;

/* Sets of kinds. */
enum {
    MARKS_STATES = 1 << MARK_STATE_BEGIN | 1 << MARK_STATE_END,
    MARKS_EVENTS = 1 << MARK_EVENT,
    MARKS_LOGICAL_SENDS = 1 << MARK_MESSAGE,
    MARKS_LOGICAL_RECEIVES = MARKS_LOGICAL_SENDS << MARK_RECEIVE,
    MARKS_PHYSICAL_RECEIVES = MARKS_LOGICAL_RECEIVES << MARK_PHYSICAL,
    MARKS_SENDS = MARKS_LOGICAL_SENDS | MARKS_LOGICAL_SENDS << MARK_PHYSICAL,
    MARKS_RECEIVES = MARKS_SENDS << MARK_RECEIVE,
    MARKS_REMOTE_SENDS = MARKS_SENDS << MARK_REMOTE,
    MARKS_REMOTE_RECEIVES = MARKS_RECEIVES << MARK_REMOTE,
    MARKS_OWN_MESSAGES = MARKS_SENDS | MARKS_RECEIVES,
    MARKS_MESSAGES = MARKS_OWN_MESSAGES | MARKS_OWN_MESSAGES << MARK_REMOTE,
    MARKS_ALL = MARKS_STATES | MARKS_EVENTS | MARKS_MESSAGES,
};

struct Mark {
    int64_t time_ns;
    union {
        double value; /* an event's, or the state that holds from here */
        size_t place; /* a message mark's, in MarkLists.messages */
    };
    uint32_t index; /* of its state, its event's slot or its message */
    uint32_t cpu : 24;
    uint32_t kind : 4;
    uint32_t passes : 1; /* the window's filter passes it */
    uint32_t fits : 1;   /* it suits the window's function */
};

/* A list begins and ends with an edge, and `at[count]` is one more. */
typedef COLUMN(Mark) Marks;

/* What the workers share of a loaded trace. */
typedef struct {
    const Trace *trace;
    bool fill_state_gaps;
    int64_t end_ns;
    double *slot_scales;       /* from each type's PRECISION */
    uint8_t **type_rules;      /* for each thread operator, a TypeRule a slot */
    size_t *message_starts;    /* where each thread's part of `message_indices` begins */
    uint32_t *message_indices; /* of the messages that it sends or receives */
    uint32_t operator_count;
} SharedRecords;

void records_init(SharedRecords *records, const Trace *trace, const Graph *graph,
                  bool fill_state_gaps);
void records_clear(SharedRecords *records);

/* One worker's lists. Zero it, and set `records`. */
typedef struct {
    const SharedRecords *records;
    Marks messages; /* after marks_collect: those that the function steps at or looks at */
    Marks collected[2], merged[2];
} MarkLists;

/*
 * The marks at which a thread operator's steps begin, and with them all of the kinds in `also`.
 * They are valid until the next use of the lists.
 */
Marks *marks_collect(MarkLists *mark_lists, const Operator *op, uint32_t thread, uint32_t also);
/*
 * The marks of the steps that Paraver goes through when it starts a window at `anchor`, and then
 * seeks `from`. It steps back just once from the record at the anchor, whatever record that is.
 */
Marks *marks_collect_zoomed(MarkLists *mark_lists, const Operator *op, uint32_t thread,
                            double anchor, double from);
void mark_lists_clear(MarkLists *mark_lists);

static inline bool mark_begins_step(const Mark *mark)
{
    return mark->passes && mark->fits;
}

static inline bool mark_is_in(const Mark *mark, uint32_t kinds)
{
    return kinds >> mark->kind & 1;
}

static inline double ticks_of(const Trace *trace, int64_t time_ns)
{
    int64_t tick_ns = trace->header->tick_ns;
    return G_LIKELY(tick_ns == 1) ? (double)time_ns : (double)time_ns / (double)tick_ns;
}

/* The trace's end in Paraver: the header's, or the last record's if that is later. */
static inline int64_t trace_end_ns(const Trace *trace)
{
    return MAX(trace->header->end_ns, trace->last_ns);
}

static inline double trace_end_ticks(const Trace *trace)
{
    return ticks_of(trace, trace_end_ns(trace));
}
