#include "trace/batch.h"

enum {
    NOT_KEPT = TRACE_SLOTS_MAX,
    /* Most lines have no more events than this, and are copied without a loop. */
    EVENTS_COPIED_AT_ONCE = 8,
    PREFETCH_BYTES = 256,
};

static bool in_wanted_range(const Trace *trace, int64_t type)
{
    const GArray *ranges = trace->wants.type_ranges;
    for (unsigned i = 0; i < ranges->len; i++)
        if (type >= g_array_index(ranges, TypeRange, i).first &&
            type <= g_array_index(ranges, TypeRange, i).last)
            return true;
    return false;
}

static G_GNUC_NO_INLINE uint32_t meet_type(Batch *batch, Trace *trace, int64_t type)
{
    int slot;
#pragma omp critical(trace_types)
    {
        intmap_set(&trace->seen_types, type, 0);
        slot =
            in_wanted_range(trace, type) ? trace_want_type(trace, type) : trace_slot(trace, type);
        batch->too_many_types |=
            slot >= TRACE_SLOTS_MAX || trace->seen_types.count > TRACE_TYPES_MAX;
    }
    uint32_t kept = MIN((uint32_t)slot, (uint32_t)NOT_KEPT);
    intmap_set(&batch->type_slots, type, kept);
    return kept;
}

static inline uint32_t share_of(Batch *batch, uint32_t thread)
{
    uint32_t share = batch->thread_shares[thread];
    if (G_LIKELY(share < batch->shares.count && batch->shares.at[share].thread == thread))
        return share;
    batch->shares.at[batch->shares.count] = (Share){.thread = thread};
    return batch->thread_shares[thread] = (uint32_t)batch->shares.count++;
}

static inline __attribute__((always_inline)) uint32_t cpu_of(const Record *record, uint32_t field)
{
    uint64_t cpu = (uint64_t)record_field(record, field);
    return (uint32_t)MIN(cpu, HEADER_CPUS_MAX);
}

static inline bool cpu_suits(const Header *header, uint32_t thread, uint32_t cpu)
{
    uint32_t node = header->tasks[header->thread_tasks[thread]].node - 1;
    return cpu == 0 || (node < header->node_count &&
                        cpu - 1 - header->nodes[node].first_cpu < header->nodes[node].cpu_count);
}

static inline bool is_placed(const Header *header, const Record *record)
{
    if (record->kind == RECORD_REMARK)
        return true;
    return cpu_suits(header, record->thread, cpu_of(record, FIELD_CPU)) &&
           (record->kind != RECORD_MESSAGE ||
            cpu_suits(header, record->receiver, cpu_of(record, FIELD_RECEIVER_CPU)));
}

static inline void take_state(Batch *batch, const Trace *trace, const Record *record)
{
    if (!trace->wants.states && !trace->wants.running_states)
        return;
    int64_t tick_ns = trace->header->tick_ns;
    uint32_t state = (uint32_t)record_field(record, FIELD_STATE);
    uint32_t share = share_of(batch, record->thread);
    bool kept = trace->wants.states | (state == STATE_RUNNING);
    batch->states.at[batch->states.count] = (BatchState){
        {record->time * tick_ns, record->last_time * tick_ns, state, cpu_of(record, FIELD_CPU)},
        share};
    batch->states.count += kept;
    batch->shares.at[share].size.states += kept;
    batch->shares.at[share].has_states = true;
}

static G_GNUC_NO_INLINE uint32_t look_up_slot(Batch *batch, Trace *trace, int64_t type)
{
    uint32_t slot = intmap_get(&batch->type_slots, type);
    return slot == INTMAP_ABSENT ? meet_type(batch, trace, type) : slot;
}

static inline RecentType *recent_type(Batch *batch, uint32_t number)
{
    return &batch->recent_types[number * 0x9e3779b1U >> (32 - RECENT_TYPES_LOG2)];
}

/* Keeps the event at `field`, under `other_slot` if its type is not kept. Returns the next place.
 */
static ALWAYS_INLINE Event *take_event(Batch *batch, Trace *trace, const Record *record,
                                       uint32_t field, uint32_t other_slot, Event *event)
{
    uint32_t number = record->numbers[field];
    RecentType *recent = recent_type(batch, number);
    uint32_t slot = recent->slot;
    if (recent->number != number) {
        slot = look_up_slot(batch, trace, record_field(record, field));
        if (number < NUMBER_IS_PARTIAL)
            *recent = (RecentType){number, (uint16_t)slot};
    }
    slot = slot == NOT_KEPT ? other_slot : slot;
    if (slot == NOT_KEPT)
        return event;
    int64_t value = record_field(record, field + 1);
    *event = (Event){.slot = slot, .wide = (uint64_t)value > UINT32_MAX, .low = (uint32_t)value};
    batch->wide_values.at[batch->wide_values.count] = value;
    batch->wide_values.count += (uint64_t)value > UINT32_MAX;
    return event + 1;
}

/* Most events are short numbers of a recent type, and are taken without a branch on it. */
static ALWAYS_INLINE Event *take_between(Batch *batch, Trace *trace, const Record *record,
                                         uint32_t first, uint32_t end, Event *event)
{
    const uint32_t *at = record->numbers + first, *stop = record->numbers + end;
    for (; at < stop; at += 2) {
        RecentType recent = *recent_type(batch, at[0]);
        if (G_LIKELY(((recent.number ^ at[0]) | (at[1] & NUMBER_IS_PARTIAL)) == 0)) {
            *event = (Event){.slot = recent.slot, .low = at[1]};
            event += recent.slot != NOT_KEPT;
        } else {
            event =
                take_event(batch, trace, record, (uint32_t)(at - record->numbers), NOT_KEPT, event);
        }
    }
    return event;
}

static inline void take_events(Batch *batch, Trace *trace, const Record *record)
{
    Event *first = batch->events.at + batch->events.count, *event = first;
    size_t first_wide = batch->wide_values.count;
    uint32_t field = FIELD_FIRST_TYPE, end = record->field_count;
    bool takes_ends = trace->wants.line_ends && field < end;
    if (takes_ends) {
        event = take_event(batch, trace, record, field, (uint32_t)trace->wants.other_slot, event);
        field += 2;
        end -= 2;
    }
    event = take_between(batch, trace, record, field, end, event);
    if (takes_ends && end >= field)
        event = take_event(batch, trace, record, end, (uint32_t)trace->wants.other_slot, event);
    uint32_t wide_count = (uint32_t)(batch->wide_values.count - first_wide);
    uint32_t count = (uint32_t)(event - first);
    if (count == 0)
        return;
    uint32_t share = share_of(batch, record->thread);
    batch->lines.at[batch->lines.count++] = (BatchLine){
        record->time * trace->header->tick_ns, cpu_of(record, FIELD_CPU), share, count, wide_count};
    batch->events.count += count;
    Extent *size = &batch->shares.at[share].size;
    size->lines++;
    size->events += count;
    size->wide_values += wide_count;
}

static void take_message(Batch *batch, const Trace *trace, Record record)
{
    int64_t tick_ns = trace->header->tick_ns;
    Message message = {
        .logical_send_ns = record.time * tick_ns,
        .physical_send_ns = record_field(&record, FIELD_PHYSICAL_SEND) * tick_ns,
        .logical_receive_ns = record_field(&record, FIELD_LOGICAL_RECEIVE) * tick_ns,
        .physical_receive_ns = record_field(&record, FIELD_PHYSICAL_RECEIVE) * tick_ns,
        .size = record_field(&record, FIELD_SIZE),
        .tag = record_field(&record, FIELD_TAG),
        .sender = record.thread,
        .receiver = record.receiver,
        .sender_cpu = cpu_of(&record, FIELD_CPU),
        .receiver_cpu = cpu_of(&record, FIELD_RECEIVER_CPU),
    };
    column_push(trace->job->pool, &batch->messages, message);
}

static void batch_restart(Batch *batch, const Trace *trace, const Index *index)
{
    Pool *pool = trace->job->pool;
    size_t lines = index->line_count;
    size_t events = (lines ? index->line_ends[lines - 1] / 2 : 0) + EVENTS_COPIED_AT_ONCE;
    column_restart(pool, &batch->shares, MIN(lines, trace->header->thread_count));
    column_restart(pool, &batch->states, lines);
    column_restart(pool, &batch->lines, lines);
    column_restart(pool, &batch->events, events);
    column_restart(pool, &batch->wide_values, events);
    batch->messages.count = 0;
    if (!batch->thread_shares) {
        batch->thread_shares = g_new0(uint32_t, trace->header->thread_count);
        batch->recent_types[0].number = 1; /* else it would answer for type 0 */
    }
}

void batch_fill(Batch *batch, Trace *trace, Block *block)
{
    batch_restart(batch, trace, &block->index);
    int64_t last_time = 0;
    for (Record record; block_next(block, &record);) {
        if (trace->wants.only_placed && G_UNLIKELY(!is_placed(trace->header, &record))) {
            batch->misplaced_count++;
            continue;
        }
        last_time = MAX(last_time, MAX(record.time, record.last_time));
        if (record.kind == RECORD_EVENT) {
            batch->counts.event_lines++;
            batch->counts.events += (record.field_count - FIELD_FIRST_TYPE) / 2;
            take_events(batch, trace, &record);
        } else if (record.kind == RECORD_STATE) {
            batch->counts.states++;
            take_state(batch, trace, &record);
        } else if (record.kind == RECORD_MESSAGE) {
            batch->counts.messages++;
            if (trace->wants.messages)
                take_message(batch, trace, record);
        }
    }
    batch->last_ns = MAX(batch->last_ns, last_time * trace->header->tick_ns);
}

/* A batch writes to more columns than the CPU can follow by itself. */
static inline void prefetch_beyond(const void *place)
{
    __builtin_prefetch((const char *)place + PREFETCH_BYTES, 1);
}

void batch_deliver(Batch *batch, Thread *threads)
{
    for (size_t i = 0; i < batch->states.count; i++) {
        Share *share = &batch->shares.at[batch->states.at[i].share];
        State *to = &threads[share->thread].states.at[share->place.states++];
        prefetch_beyond(to);
        *to = batch->states.at[i].state;
    }
    const Event *events = batch->events.at;
    const int64_t *wide_value = batch->wide_values.at;
    for (size_t i = 0; i < batch->lines.count; i++) {
        const BatchLine *line = &batch->lines.at[i];
        Share *share = &batch->shares.at[line->share];
        Thread *thread = &threads[share->thread];
        prefetch_beyond(&thread->lines.at[share->place.lines]);
        thread->lines.at[share->place.lines++] =
            (EventLine){line->time_ns, share->place.events, line->cpu};
        Event *to = thread->events.at + share->place.events;
        prefetch_beyond(to);
        if (line->event_count <= EVENTS_COPIED_AT_ONCE &&
            share->size.events >= EVENTS_COPIED_AT_ONCE)
            memcpy(to, events, EVENTS_COPIED_AT_ONCE * sizeof *to);
        else
            memcpy(to, events, line->event_count * sizeof *to);
        for (uint32_t j = 0; G_UNLIKELY(line->wide_count) && j < line->event_count; j++)
            if (to[j].wide) {
                to[j].low = (uint32_t)share->place.wide_values;
                thread->wide_values.at[share->place.wide_values++] = *wide_value++;
            }
        events += line->event_count;
        share->place.events += line->event_count;
        share->size.events -= line->event_count;
    }
}

void batch_clear(Batch *batch)
{
    column_clear(&batch->shares);
    column_clear(&batch->states);
    column_clear(&batch->lines);
    column_clear(&batch->events);
    column_clear(&batch->wide_values);
    column_clear(&batch->messages);
    g_free(batch->thread_shares);
    intmap_clear(&batch->type_slots);
}
