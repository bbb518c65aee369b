#include "trace/batch.h"

enum {
    PATTERNS_LOG2 = 10,
    PATTERNS_LEARNT_A_BLOCK = 32,
    /* Most lines have no more bytes of events than this, and are copied without a loop. */
    BYTES_COPIED_AT_ONCE = 64,
    PREFETCH_BYTES = 256,
};

/* The shape of some events: their count, and which ends of their line are kept whatever the type.
 */
enum {
    KEEPS_FIRST = 1,
    KEEPS_LAST = 2,
    ONE_EVENT = 4,
};

static bool in_wanted_range(const Trace *trace, int64_t type)
{
    const GArray *ranges = trace->wants.private.type_ranges;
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
        intmap_set(&trace->private.seen_types, type, 0);
        slot =
            in_wanted_range(trace, type) ? trace_want_type(trace, type) : trace_slot(trace, type);
        batch->too_many_types |=
            slot >= TRACE_SLOTS_MAX || trace->private.seen_types.count > TRACE_TYPES_MAX;
    }
    uint32_t kept = MIN((uint32_t)slot, (uint32_t)SLOT_NOT_KEPT);
    intmap_set(&batch->type_slots, type, kept);
    return kept;
}

/* What the fields from the CPU to the time say. */
typedef struct {
    int64_t time_ns;
    uint32_t cpu, owner_index;
    BatchThread *owner;
} RecordHead;

static ALWAYS_INLINE RecordHead head_new(Batch *batch, uint32_t thread, uint32_t cpu,
                                         int64_t time_ns)
{
    BatchThread *threads = batch->threads.at;
    uint32_t index = batch->owners[thread];
    if (G_UNLIKELY(index >= batch->threads.count || threads[index].thread != thread)) {
        index = batch->owners[thread] = (uint32_t)batch->threads.count++;
        threads[index] = (BatchThread){.thread = thread};
    }
    return (RecordHead){time_ns, cpu, index, &threads[index]};
}

static ALWAYS_INLINE void take_state(Batch *batch, const Wants *wants, const RecordHead *head,
                                     int64_t end_ns, uint32_t state)
{
    batch->counts.states++;
    if (!(wants->states | wants->running_states))
        return;
    bool kept = wants->states | (state == STATE_RUNNING) | (state == STATE_IO) |
                (state == STATE_TRACING_DISABLED);
    batch->states.at[batch->states.count] =
        (BatchState){{head->time_ns, end_ns, state, head->cpu}, head->owner_index};
    batch->states.count += kept;
    head->owner->size.states += kept;
    head->owner->has_states = true;
}

/* Until it is delivered, a wide event has the index of its value in the batch. */
static ALWAYS_INLINE void set_value(Batch *batch, BatchThread *owner, Event *event, int64_t value)
{
    event->wide = false;
    event->low = (uint32_t)value;
    if (G_LIKELY((uint64_t)value <= UINT32_MAX))
        return;
    event->wide = true;
    event->low = (uint32_t)batch->wide_values.count;
    batch->wide_values.at[batch->wide_values.count++] = value;
    owner->size.wide_values++;
}

/* Takes up to PATTERN_EVENTS_MAX events one by one. Gives the slot of each, and how many are kept.
 */
static ALWAYS_INLINE size_t take_each(Batch *batch, Trace *trace, BatchThread *owner,
                                      const Record *fields, uint32_t shape, uint32_t *slots,
                                      Event *events)
{
    size_t kept = 0;
    for (uint32_t i = 0, count = shape / ONE_EVENT; i < count; i++) {
        int64_t type = record_field(fields, 2 * i);
        uint32_t slot = intmap_get(&batch->type_slots, type);
        if (slot == INTMAP_ABSENT)
            slot = meet_type(batch, trace, type);
        if (slot == SLOT_NOT_KEPT &&
            ((i == 0 && shape & KEEPS_FIRST) || (i == count - 1 && shape & KEEPS_LAST)))
            slot = (uint32_t)trace->wants.private.other_slot;
        slots[i] = slot;
        if (slot != SLOT_NOT_KEPT) {
            events[kept].slot = slot;
            set_value(batch, owner, &events[kept++], record_field(fields, 2 * i + 1));
        }
    }
    return kept;
}

/* By a hash of the shape and the first and last type. */
static inline size_t pattern_index(const char *text, const int32_t *ends, size_t shape)
{
    uint64_t last = pattern_type_text(text, ends + shape / ONE_EVENT * 2 - 2);
    uint64_t sum = pattern_type_text(text, ends) + (last >> 28 | last << 36) + shape;
    return sum * 0x9e3779b97f4a7c15U >> (64 - PATTERNS_LOG2);
}

/* Converts the values that a match left out. */
static G_GNUC_NO_INLINE void take_long_values(Batch *batch, BatchThread *owner,
                                              const Pattern *pattern, const Record *fields,
                                              uint32_t value_bits, Event *events)
{
    for (; value_bits; value_bits &= value_bits - 1) {
        uint32_t field = (uint32_t)__builtin_ctz(value_bits);
        set_value(batch, owner, (Event *)((char *)events + pattern->offsets[field / 2]),
                  record_field(fields, field));
    }
}

static ALWAYS_INLINE bool take_matching(Batch *batch, BatchThread *owner, const Pattern *pattern,
                                        const char *text, const int32_t *ends, uint32_t shape,
                                        Event *events, PatternMatch match)
{
    if (G_UNLIKELY(pattern->shape != shape))
        return false;
    uint32_t faults =
        (match(pattern, text, ends, shape / ONE_EVENT, events) ^ PATTERN_TYPE_BITS) & pattern->bits;
    if (G_LIKELY(!faults))
        return true;
    if (faults & PATTERN_TYPE_BITS)
        return false;
    take_long_values(batch, owner, pattern, &(Record){.chunk_text = text, .field_ends = ends},
                     faults, events);
    return true;
}

/* For events that lack the latest pattern of their index. Two patterns share a pair of entries. */
static G_GNUC_NO_INLINE size_t take_unmatched(Batch *batch, Trace *trace, BatchThread *owner,
                                              const char *text, const int32_t *ends, uint32_t shape,
                                              Event *events, PatternMatch match)
{
    size_t index = pattern_index(text, ends, shape);
    Pattern *entry = &batch->patterns[index], *partner = &batch->patterns[index ^ 1];
    if (take_matching(batch, owner, partner, text, ends, shape, events, match))
        return partner->kept_count;
    uint32_t slots[PATTERN_EVENTS_MAX];
    size_t kept = take_each(batch, trace, owner, &(Record){.chunk_text = text, .field_ends = ends},
                            shape, slots, events);
    if (batch->patterns_to_learn > 0 && pattern_can_hold(ends, shape / ONE_EVENT)) {
        batch->patterns_to_learn--;
        if (entry->shape)
            *partner = *entry;
        pattern_init(entry, shape, text, ends, slots, shape / ONE_EVENT);
    }
    return kept;
}

/* Takes up to PATTERN_EVENTS_MAX events from `field` on. Gives how many are kept. */
static ALWAYS_INLINE size_t take_some(Batch *batch, Trace *trace, BatchThread *owner,
                                      const Record *record, size_t field, uint32_t shape,
                                      Event *events, PatternMatch match)
{
    if (record->values) {
        uint32_t slots[PATTERN_EVENTS_MAX];
        return take_each(batch, trace, owner, &(Record){.values = record->values + field}, shape,
                         slots, events);
    }
    const char *text = record->chunk_text;
    const int32_t *ends = record->field_ends + field;
    const Pattern *pattern = &batch->patterns[pattern_index(text, ends, shape)];
    if (G_LIKELY(take_matching(batch, owner, pattern, text, ends, shape, events, match)))
        return pattern->kept_count;
    return take_unmatched(batch, trace, owner, text, ends, shape, events, match);
}

static ALWAYS_INLINE void take_events(Batch *batch, Trace *trace, const RecordHead *head,
                                      const Record *record, PatternMatch match)
{
    uint32_t field = FIELD_FIRST_TYPE, left = (record->field_count - field) / 2;
    batch->counts.event_lines++;
    if (left == 0)
        return;
    batch->counts.events += left;
    Event *events = batch->events.at + batch->events.count;
    size_t kept = 0;
    uint32_t ends = trace->wants.private.line_ends * (KEEPS_FIRST | KEEPS_LAST);
    for (; left > PATTERN_EVENTS_MAX; left -= PATTERN_EVENTS_MAX) {
        kept +=
            take_some(batch, trace, head->owner, record, field,
                      PATTERN_EVENTS_MAX * ONE_EVENT + (ends & KEEPS_FIRST), events + kept, match);
        ends &= KEEPS_LAST;
        field += 2 * PATTERN_EVENTS_MAX;
    }
    kept += take_some(batch, trace, head->owner, record, field, left * ONE_EVENT + ends,
                      events + kept, match);
    if (kept == 0)
        return;
    batch->lines.at[batch->lines.count++] =
        (BatchLine){head->time_ns, head->cpu, head->owner_index, kept};
    batch->events.count += kept;
    head->owner->size.events += kept;
    head->owner->size.lines++;
}

static ALWAYS_INLINE void take_message(Batch *batch, const Trace *trace, const Record *record)
{
    int64_t tick_ns = trace->header->tick_ns;
    Message message = {
        .logical_send_ns = record->time * tick_ns,
        .physical_send_ns = record_field(record, FIELD_PHYSICAL_SEND) * tick_ns,
        .logical_receive_ns = record_field(record, FIELD_LOGICAL_RECEIVE) * tick_ns,
        .physical_receive_ns = record_field(record, FIELD_PHYSICAL_RECEIVE) * tick_ns,
        .size = record_field(record, FIELD_SIZE),
        .tag = record_field(record, FIELD_TAG),
        .sender = record->thread,
        .receiver = record->receiver,
        .sender_cpu = record->cpu,
        .receiver_cpu = record->receiver_cpu,
    };
    column_push(trace->job->pool, &batch->messages, message);
}

static ALWAYS_INLINE void take_record(Batch *batch, Trace *trace, const Record *record,
                                      PatternMatch match)
{
    if (!record->is_placed && trace->wants.only_placed) {
        batch->misplaced_count++;
        return;
    }
    int64_t tick_ns = trace->header->tick_ns;
    batch->last_ns = MAX(batch->last_ns, MAX(record->time, record->last_time) * tick_ns);
    if (record->kind == RECORD_MESSAGE) {
        batch->counts.messages++;
        if (trace->wants.messages)
            take_message(batch, trace, record);
    } else if (record->kind == RECORD_EVENT || record->kind == RECORD_STATE) {
        RecordHead head = head_new(batch, record->thread, record->cpu, record->time * tick_ns);
        if (record->kind == RECORD_EVENT)
            take_events(batch, trace, &head, record, match);
        else
            take_state(batch, &trace->wants, &head, record->last_time * tick_ns,
                       (uint32_t)record_field(record, FIELD_STATE));
    }
}

/* Takes a line of any kind, or notes what is wrong with it. */
static G_GNUC_NO_INLINE void take_any_line(Batch *batch, Trace *trace, Block *block, uint32_t line,
                                           PatternMatch match)
{
    Record record, irregular;
    if (index_is_irregular(&block->index, line)) {
        if (block_read_irregular_line(block, line, &irregular))
            take_record(batch, trace, &irregular, match);
    } else if (block_read_regular_line(block, line, &record)) {
        take_record(batch, trace, &record, match);
    }
}

/* Whether two places in a chunk have the same `length` bytes. It may say no to more than 32. */
static inline bool starts_alike(const char *a, const char *b, int32_t length)
{
#if defined(__x86_64__)
    const __m128i *x = (const __m128i *)a, *y = (const __m128i *)b;
    uint32_t low =
        (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(x), _mm_loadu_si128(y)));
    uint32_t high =
        (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(x + 1), _mm_loadu_si128(y + 1)));
    return __builtin_ctzll(~(uint64_t)(low | high << 16)) >= length;
#else
    return memcmp(a, b, (size_t)length) == 0;
#endif
}

/* The head of the latest usual line, since the next one often repeats it. */
typedef struct {
    RecordHead head;
    const char *text; /* from the colon before the CPU */
    uint64_t time_max;
    int64_t tick_ns;
} HeadReader;

static ALWAYS_INLINE bool read_head(HeadReader *reader, Batch *batch, const Trace *trace,
                                    Block *block, const Record *record, uint64_t *time)
{
    const Location *location = block_locate(block, record, FIELD_CPU);
    *time = (uint64_t)record_field(record, FIELD_TIME);
    if (G_UNLIKELY(*time > reader->time_max) ||
        (G_UNLIKELY(!location->is_placed) && (location->thread < 0 || trace->wants.only_placed)))
        return false;
    reader->head = head_new(batch, (uint32_t)location->thread, location->cpu,
                            (int64_t)*time * reader->tick_ns);
    reader->text = record->text + 1;
    return true;
}

/* Takes a regular line if it is a sound state or a sound short line of events, as most are. */
static ALWAYS_INLINE bool take_usual_line(HeadReader *reader, Batch *batch, Trace *trace,
                                          Block *block, const Record *record, PatternMatch match)
{
    const int32_t *ends = record->field_ends;
    uint32_t fields = record->field_count;
    uint64_t time;
    if (memcmp(record->text, "1:", 2) == 0 && fields == STATE_FIELDS) {
        uint64_t end = (uint64_t)record_field(record, FIELD_STATE_END);
        if (G_UNLIKELY(end > reader->time_max) ||
            !read_head(reader, batch, trace, block, record, &time))
            return false;
        batch->last_ns = MAX(batch->last_ns, (int64_t)MAX(time, end) * reader->tick_ns);
        take_state(batch, &trace->wants, &reader->head, (int64_t)end * reader->tick_ns,
                   (uint32_t)record_field(record, FIELD_STATE));
        return true;
    }
    if (memcmp(record->text, "2:", 2) != 0 || fields % 2 != 0 || fields <= FIELD_FIRST_TYPE ||
        fields > FIELD_FIRST_TYPE + 2 * PATTERN_EVENTS_MAX)
        return false;
    if (!reader->text ||
        !starts_alike(record->text + 1, reader->text, ends[FIELD_TIME + 1] - ends[FIELD_CPU] + 1)) {
        if (!read_head(reader, batch, trace, block, record, &time))
            return false;
        batch->last_ns = MAX(batch->last_ns, reader->head.time_ns);
    }
    take_events(batch, trace, &reader->head, record, match);
    return true;
}

static ALWAYS_INLINE void fill_with(Batch *batch, Trace *trace, Block *block, PatternMatch match)
{
    HeadReader reader = {.time_max = block->time_max, .tick_ns = trace->header->tick_ns};
    const char *text = block->chunk.text;
    const Index index = block->index;
    for (uint32_t line = 0; line < index.line_count; line++) {
        Record record = record_of_line(text, &index, line);
        if (G_UNLIKELY(index_is_irregular(&index, line) ||
                       !take_usual_line(&reader, batch, trace, block, &record, match)))
            take_any_line(batch, trace, block, line, match);
    }
}

#if defined(__x86_64__)
TARGET_AVX2 static void fill_avx2(Batch *batch, Trace *trace, Block *block)
{
    fill_with(batch, trace, block, pattern_match_avx2);
}
#endif

static void batch_restart(Batch *batch, const Trace *trace, const Index *index)
{
    Pool *pool = trace->job->pool;
    size_t lines = index->line_count;
    size_t events = (index->line_ends[lines] & ~INDEX_IRREGULAR) / 2 + PATTERN_MARGIN_EVENTS +
                    BYTES_COPIED_AT_ONCE / sizeof(Event);
    column_restart(pool, &batch->threads, MIN(lines, trace->header->thread_count));
    column_restart(pool, &batch->states, lines);
    column_restart(pool, &batch->lines, lines);
    column_restart(pool, &batch->events, events);
    column_restart(pool, &batch->wide_values, events);
    batch->messages.count = 0;
    batch->patterns_to_learn = PATTERNS_LEARNT_A_BLOCK;
    if (!batch->owners) {
        batch->owners = g_new0(uint32_t, trace->header->thread_count);
        batch->patterns = g_new0(Pattern, 1 << PATTERNS_LOG2);
    }
}

void batch_fill(Batch *batch, Trace *trace, Block *block)
{
    batch_restart(batch, trace, &block->index);
#if defined(__x86_64__)
    if (trace->job->vector >= VECTOR_AVX2) {
        fill_avx2(batch, trace, block);
        return;
    }
#endif
    fill_with(batch, trace, block, pattern_match_plain);
}

/* A batch writes to more columns than the CPU can follow by itself. */
TARGET_PREFETCH_WRITE static inline void prefetch_beyond(const void *place)
{
    __builtin_prefetch((const char *)place + PREFETCH_BYTES, 1);
}

TARGET_PREFETCH_WRITE void batch_deliver(Batch *batch, Thread *threads)
{
    for (size_t i = 0; i < batch->states.count; i++) {
        BatchThread *owner = &batch->threads.at[batch->states.at[i].owner];
        State *to = &threads[owner->thread].states.at[owner->place.states++];
        prefetch_beyond(to);
        *to = batch->states.at[i].state;
    }
    const Event *events = batch->events.at;
    for (size_t i = 0; i < batch->lines.count; i++) {
        const BatchLine line = batch->lines.at[i];
        BatchThread *owner = &batch->threads.at[line.owner];
        Thread *thread = &threads[owner->thread];
        size_t first_event = owner->place.events, room = owner->size.events;
        EventLine *to_line = &thread->lines.at[owner->place.lines++];
        Event *to = thread->events.at + first_event;
        owner->place.events += line.event_count;
        owner->size.events -= line.event_count;
        prefetch_beyond(to_line);
        prefetch_beyond(to);
        *to_line = (EventLine){line.time_ns, first_event, line.cpu};
        size_t bytes = line.event_count * sizeof *to;
        if (bytes <= BYTES_COPIED_AT_ONCE && room * sizeof *to >= BYTES_COPIED_AT_ONCE)
            memcpy(to, events, BYTES_COPIED_AT_ONCE);
        else
            memcpy(to, events, bytes);
        for (size_t j = 0; G_UNLIKELY(owner->size.wide_values) && j < line.event_count; j++)
            if (events[j].wide) {
                thread->wide_values.at[owner->place.wide_values] =
                    batch->wide_values.at[events[j].low];
                to[j].low = (uint32_t)owner->place.wide_values++;
                owner->size.wide_values--;
            }
        events += line.event_count;
    }
}

void batch_clear(Batch *batch)
{
    column_clear(&batch->threads);
    column_clear(&batch->states);
    column_clear(&batch->lines);
    column_clear(&batch->events);
    column_clear(&batch->wide_values);
    column_clear(&batch->messages);
    g_free(batch->owners);
    g_free(batch->patterns);
    intmap_clear(&batch->type_slots);
}
