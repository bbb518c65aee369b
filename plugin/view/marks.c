/* Lists are filled through a local copy, which the compiler can keep in registers. */
#include "view/marks.h"

#include "base/sort.h"

/* The marks that are wanted although no step begins at them. */
typedef struct {
    uint32_t kinds;
    int64_t first_ns, last_ns;
} ExtraMarks;

static inline uint32_t extras_at(ExtraMarks extras, int64_t time_ns)
{
    return time_ns >= extras.first_ns && time_ns <= extras.last_ns ? extras.kinds : 0;
}

static Pool *pool_of(const MarkLists *mark_lists)
{
    return mark_lists->records->trace->job->pool;
}

static Marks marks_open(const MarkLists *mark_lists, Marks marks, size_t expected)
{
    column_restart(pool_of(mark_lists), &marks, expected + 3);
    marks.at[marks.count++] = (Mark){.passes = true, .fits = true};
    return marks;
}

static Marks marks_close(const MarkLists *mark_lists, Marks marks)
{
    Mark edge = {mark_lists->records->end_ns, .passes = true, .fits = true};
    column_push(pool_of(mark_lists), &marks, edge);
    column_push(pool_of(mark_lists), &marks, edge);
    marks.count--;
    return marks;
}

/* The end of a state begins a gap, unless another state begins then. Returns the marks kept. */
static size_t find_gaps(Marks marks, bool fill_state_gaps, bool keeps_all)
{
    int64_t next_begin_ns = -1;
    for (Mark *mark = marks.at + marks.count - 1; mark > marks.at; mark--)
        if (mark->kind == MARK_STATE_BEGIN)
            next_begin_ns = mark->time_ns;
        else
            mark->fits = fill_state_gaps && mark->time_ns != next_begin_ns;
    size_t kept = 0;
    for (size_t i = 0; !keeps_all && i < marks.count; i++) {
        marks.at[kept] = marks.at[i];
        kept += marks.at[i].fits;
    }
    return keeps_all ? marks.count : kept;
}

static Marks *collect_states(MarkLists *mark_lists, const Operator *op, const Thread *thread,
                             bool keeps_all)
{
    uint32_t steps_at = op->call.function->steps_at;
    bool fits = steps_at & MARKS_STATES, every_end_fits = fits && (steps_at & MARKS_EVENTS);
    bool keeps_ends = keeps_all || every_end_fits, is_plain = mark_lists->records->fill_state_gaps;
    const State *states = thread->states.at;
    size_t count = thread->states.count;
    Marks marks = marks_open(mark_lists, mark_lists->collected[0], keeps_ends ? 2 * count : count);
    for (size_t i = 0; i < count; i++) {
        State state = states[i];
        int64_t next_ns = i + 1 < count ? states[i + 1].begin_ns : INT64_MAX;
        is_plain &= state.begin_ns <= state.end_ns && state.end_ns <= next_ns;
        column_reserve(pool_of(mark_lists), &marks, 2);
        marks.at[marks.count++] =
            (Mark){state.begin_ns, {state.state}, i, state.cpu, MARK_STATE_BEGIN, true, fits};
        if (state.end_ns >= 0 && (keeps_ends || state.end_ns != next_ns))
            marks.at[marks.count++] =
                (Mark){state.end_ns, {0}, i, state.cpu, MARK_STATE_END, true, fits};
    }
    if (!is_plain)
        sort_by_time(pool_of(mark_lists), marks.at + 1, marks.count - 1, sizeof(Mark));
    if (fits && !every_end_fits && (keeps_all || !is_plain))
        marks.count = find_gaps(marks, mark_lists->records->fill_state_gaps, keeps_all);
    mark_lists->collected[0] = marks_close(mark_lists, marks);
    return &mark_lists->collected[0];
}

static Marks *collect_events(MarkLists *mark_lists, const Operator *op, const Thread *thread,
                             ExtraMarks extras, Marks *list)
{
    const uint8_t *type_rules = mark_lists->records->type_rules[op->index];
    const double *scales = mark_lists->records->slot_scales;
    const Condition *values = &op->window->filter.conditions[FILTER_VALUE];
    bool fits = op->call.function->steps_at & MARKS_EVENTS;
    Pool *pool = pool_of(mark_lists);
    Marks marks = marks_open(mark_lists, *list, thread->lines.count);
    const Event *event = thread->events.at;
    for (size_t i = 0; i < thread->lines.count; i++) {
        EventLine line = thread->lines.at[i];
        bool keeps_all = extras_at(extras, line.time_ns) & MARKS_EVENTS;
        for (const Event *end = thread->events.at + thread->lines.at[i + 1].first_event;
             event < end; event++) {
            TypeRule rule = type_rules[event->slot];
            if (rule == TYPE_REJECTED && !keeps_all)
                continue;
            double value = (double)event_value(thread, *event) * scales[event->slot];
            bool passes =
                rule == TYPE_BY_VALUE ? condition_holds(values, value) : rule == TYPE_PASSED;
            if (passes || keeps_all)
                column_push(
                    pool, &marks,
                    (Mark){line.time_ns, {value}, event->slot, line.cpu, MARK_EVENT, passes, fits});
        }
    }
    *list = marks_close(mark_lists, marks);
    return list;
}

/* Paraver's order among the records of one moment. */
static unsigned rank_of(MarkKind kind)
{
    enum {
        PHYSICAL_RECEIVE = MARK_MESSAGE | MARK_PHYSICAL | MARK_RECEIVE
    };
    if (kind < MARK_MESSAGE)
        return kind == MARK_STATE_END ? 0 : kind == MARK_EVENT ? 5 : 6;
    if (kind & MARK_PHYSICAL)
        return kind == (MarkKind)PHYSICAL_RECEIVE ? 1 : 3;
    return kind == MARK_MESSAGE ? 2 : 4;
}

static int64_t message_time_ns(const Message *message, MarkKind kind)
{
    if (kind & MARK_RECEIVE)
        return kind & MARK_PHYSICAL ? message->physical_receive_ns : message->logical_receive_ns;
    return kind & MARK_PHYSICAL ? message->physical_send_ns : message->logical_send_ns;
}

static bool filter_shows(const Filter *filter, const Message *message, MarkKind kind)
{
    if (!(kind & MARK_PHYSICAL))
        return filter->logical;
    /* A logical message ends at the later of its two receives. */
    return filter->physical || (filter->logical && (kind & MARK_RECEIVE) &&
                                message->logical_receive_ns <= message->physical_receive_ns);
}

static void add_message(MarkLists *mark_lists, const Operator *op, uint32_t index,
                        ExtraMarks extras, bool on_sender)
{
    const Trace *trace = mark_lists->records->trace;
    const Message *message = &trace->messages.at[index];
    const Filter *filter = &op->window->filter;
    uint32_t kinds = op->call.function->steps_at | op->call.function->looks_at;
    for (uint32_t left = extras.kinds & MARKS_MESSAGES; left; left &= left - 1)
        kinds |= extras_at(extras, message_time_ns(message, __builtin_ctz(left))) & left & -left;
    kinds &= on_sender ? MARKS_SENDS | MARKS_REMOTE_RECEIVES : MARKS_RECEIVES | MARKS_REMOTE_SENDS;
    bool passes = kinds && filter_passes_message(filter, message, trace->header, op->window->level,
                                                 op->units);
    for (; kinds; kinds &= kinds - 1) {
        MarkKind kind = __builtin_ctz(kinds);
        /* Until the marks are sorted, their times hold their ranks too. */
        uint64_t key = ((uint64_t)message_time_ns(message, kind) << 2) + rank_of(kind) - 1;
        column_push(pool_of(mark_lists), &mark_lists->messages,
                    (Mark){(int64_t)(key ^ 1ULL << 63), .index = index,
                           on_sender ? message->sender_cpu : message->receiver_cpu, kind,
                           passes && filter_shows(filter, message, kind),
                           op->call.function->steps_at >> kind & 1});
    }
}

static void collect_messages(MarkLists *mark_lists, const Operator *op, uint32_t thread,
                             ExtraMarks extras)
{
    const SharedRecords *records = mark_lists->records;
    Marks *marks = &mark_lists->messages;
    *marks = marks_open(mark_lists, *marks, 0);
    for (size_t i = records->message_starts[thread]; i < records->message_starts[thread + 1]; i++) {
        uint32_t index = records->message_indices[i];
        if (records->trace->messages.at[index].sender == thread)
            add_message(mark_lists, op, index, extras, true);
        if (records->trace->messages.at[index].receiver == thread)
            add_message(mark_lists, op, index, extras, false);
    }
    sort_by_time(pool_of(mark_lists), marks->at + 1, marks->count - 1, sizeof(Mark));
    for (size_t i = 1; i < marks->count; i++) {
        marks->at[i].time_ns = (int64_t)(((uint64_t)marks->at[i].time_ns ^ 1ULL << 63) >> 2);
        marks->at[i].place = i;
    }
    *marks = marks_close(mark_lists, *marks);
}

static bool comes_before(const Mark *one, const Mark *other)
{
    return one->time_ns < other->time_ns ||
           (one->time_ns == other->time_ns && rank_of(one->kind) < rank_of(other->kind));
}

/* All of `first`, which may be NULL, and of `second` what begins a step or is extra. */
static Marks *merge(MarkLists *mark_lists, const Marks *first, const Marks *second,
                    ExtraMarks extras)
{
    Marks *result = &mark_lists->merged[first == &mark_lists->merged[0]];
    Marks marks = marks_open(mark_lists, *result, (first ? first->count : 0) + second->count);
    size_t next = 1, end = first ? first->count - 1 : 1;
    for (const Mark *mark = second->at + 1; mark->kind != MARK_EDGE; mark++) {
        if (!mark_begins_step(mark) && !mark_is_in(mark, extras_at(extras, mark->time_ns)))
            continue;
        while (next < end && !comes_before(mark, &first->at[next]))
            marks.at[marks.count++] = first->at[next++];
        marks.at[marks.count++] = *mark;
    }
    while (next < end)
        marks.at[marks.count++] = first->at[next++];
    *result = marks_close(mark_lists, marks);
    return result;
}

static Marks *collect(MarkLists *mark_lists, const Operator *op, uint32_t thread, ExtraMarks extras)
{
    const Thread *records = &mark_lists->records->trace->threads[thread];
    uint32_t kinds = op->call.function->steps_at | extras.kinds;
    Marks *marks = NULL;
    if (kinds & MARKS_STATES)
        marks = collect_states(mark_lists, op, records, extras.kinds & MARKS_STATES);
    if (kinds & MARKS_EVENTS) {
        Marks *events =
            collect_events(mark_lists, op, records, extras, &mark_lists->collected[marks != NULL]);
        marks = marks ? merge(mark_lists, marks, events, extras) : events;
    }
    if ((kinds | op->call.function->looks_at) & MARKS_MESSAGES)
        collect_messages(mark_lists, op, thread, extras);
    return kinds & MARKS_MESSAGES ? merge(mark_lists, marks, &mark_lists->messages, extras) : marks;
}

Marks *marks_collect(MarkLists *mark_lists, const Operator *op, uint32_t thread, uint32_t also)
{
    return collect(mark_lists, op, thread, (ExtraMarks){also, INT64_MIN, INT64_MAX});
}

/* All marks from the thread's last event before the anchor, to a tick beyond the anchor. */
static ExtraMarks extras_around(const Trace *trace, const Thread *thread, double anchor)
{
    double tick_ns = (double)trace->header->tick_ns;
    if (!((anchor + 1) * tick_ns < 0x1p53))
        return (ExtraMarks){MARKS_ALL, INT64_MIN, INT64_MAX};
    size_t line = search_first(thread->lines.at, thread->lines.count, sizeof(EventLine),
                               (int64_t)((anchor - 1) * tick_ns));
    return (ExtraMarks){MARKS_ALL, line > 0 ? thread->lines.at[line - 1].time_ns : INT64_MIN,
                        (int64_t)((anchor + 1) * tick_ns)};
}

static size_t previous_step(const Marks *marks, size_t at)
{
    while (at > 0 && !mark_begins_step(&marks->at[--at]))
        continue;
    return at;
}

Marks *marks_collect_zoomed(MarkLists *mark_lists, const Operator *op, uint32_t thread,
                            double anchor, double from)
{
    const Trace *trace = mark_lists->records->trace;
    Marks *marks =
        collect(mark_lists, op, thread, extras_around(trace, &trace->threads[thread], anchor));
    size_t first = 0;
    while (first + 2 < marks->count && ticks_of(trace, marks->at[first].time_ns) < anchor &&
           ticks_of(trace, marks->at[first + 1].time_ns) <= anchor)
        first++;
    if (!marks->at[first].fits)
        first = previous_step(marks, first);
    if (from > 0)
        first = previous_step(marks, first);
    size_t kept = 0;
    for (size_t i = first; i <= marks->count; i++)
        if (i == first || mark_begins_step(&marks->at[i]))
            marks->at[kept++] = marks->at[i];
    marks->count = kept - 1;
    return marks;
}

void mark_lists_clear(MarkLists *mark_lists)
{
    column_clear(&mark_lists->collected[0]);
    column_clear(&mark_lists->collected[1]);
    column_clear(&mark_lists->messages);
    column_clear(&mark_lists->merged[0]);
    column_clear(&mark_lists->merged[1]);
}
