/* Replaces events by their counts and sums, written at intervals or around long bursts. */
#include "base/intmap.h"
#include "edit/counting.h"
#include "edit/lines.h"
#include "edit/tools.h"
#include "run/extrae.h"

enum {
    /*
     * All of a thread's counters are written each time, and the older form counts every value of
     * every type by default.
     */
    THREAD_COUNTERS_MAX = 2000,
    SEARCHED_COUNTERS = 16, /* a thread's first are found without the map, which is far away */
    FINAL_MARGIN = 10,      /* paramedir writes the last counters this long before the end */
};

typedef struct {
    int64_t type; /* as it is written */
    uint64_t total;
    uint32_t number; /* of what it counts */
} Counter;

typedef COLUMN(Counter) Counters;

typedef enum {
    LIST_SUMS,
    LIST_COUNTS,
    LIST_KEPT,
    LIST_COUNT,
    COUNTER_LISTS = LIST_KEPT,
} List;

/* An event that one of the lists holds. */
typedef struct {
    int64_t type, value;
    uint32_t record, field;
    List list;
} Hit;

/* A worker's own. */
typedef struct {
    IntMap covers; /* by type: two bits of Cover for each list */
    COLUMN(Hit) hits;
} MatchedEvents;

/* All times here are in the trace's unit. */
typedef struct {
    Counters counters[COUNTER_LISTS]; /* in the order in which the thread met them */
    int64_t written_time, burst_begin, burst_end, burst_time, due_time;
    bool is_due, has_news;
} ThreadCounters;

typedef struct {
    const ToolCall *call;
    Counting counting;
    ThreadCounters *threads;
    /* A counter's place in its thread, by the numbers of its type, its value and the thread. */
    IntMap type_numbers, value_numbers, counter_numbers, places[COUNTER_LISTS];
    GSequence *due; /* threads whose counters are to be written once `due_time` has passed */
    int64_t first_due_time;
    GPtrArray *overdue;
    int64_t last_time;
} Tool;

static void tool_clear(Tool *tool)
{
    for (List list = 0; list < COUNTER_LISTS; list++) {
        for (uint32_t i = 0; i < tool->call->trace->header->thread_count; i++)
            column_clear(&tool->threads[i].counters[list]);
        intmap_clear(&tool->places[list]);
    }
    intmap_clear(&tool->type_numbers);
    intmap_clear(&tool->value_numbers);
    intmap_clear(&tool->counter_numbers);
    g_free(tool->threads);
    g_sequence_free(tool->due);
    g_ptr_array_unref(tool->overdue);
    counting_clear(&tool->counting);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tool, tool_clear)

/* Writes a line for each counter, and sets them to 0. */
static void add_lines(const Tool *tool, const ThreadCounters *thread, int64_t time,
                      Counter *counters, size_t count, GString *text)
{
    size_t start = text->len, start_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0) {
            lines_start_events(text, tool->call->trace->header, (uint32_t)(thread - tool->threads),
                               0, time);
            start_bytes = text->len - start;
        }
        char *out = text_reserve(text, start_bytes + 2 * PRINT_BYTES_MAX);
        if (i > 0)
            out = mempcpy(out, text->str + start, start_bytes);
        *out = ':';
        out = print_i64(out + 1, counters[i].type);
        *out = ':';
        out = print_u64(out + 1, counters[i].total);
        *out = '\n';
        text_commit(text, out + 1);
        counters[i].total = 0;
    }
}

static void flush_counters(const Tool *tool, ThreadCounters *thread, int64_t time, GString *text)
{
    for (List list = 0; list < COUNTER_LISTS; list++)
        add_lines(tool, thread, time, thread->counters[list].at, thread->counters[list].count,
                  text);
    thread->has_news = false;
}

static void flush_burst_time(const Tool *tool, ThreadCounters *thread, int64_t time, GString *text)
{
    Counter counter = {COUNTING_BURST_TIME_TYPE, thread->burst_time};
    if (tool->counting.summarise_bursts)
        add_lines(tool, thread, time, &counter, 1, text);
    thread->burst_time = 0;
}

static int compare_due_times(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    return pcf_compare_numbers(&((const ThreadCounters *)a)->due_time,
                               &((const ThreadCounters *)b)->due_time);
}

static int compare_threads(const void *a, const void *b)
{
    const ThreadCounters *first = *(ThreadCounters *const *)a,
                         *second = *(ThreadCounters *const *)b;
    return (first > second) - (first < second);
}

/* Writes the counters of the bursts that ended before `time`. */
static void flush_due(Tool *tool, int64_t time, GString *text)
{
    if (time <= tool->first_due_time)
        return;
    tool->first_due_time = INT64_MAX;
    for (GSequenceIter *first;
         !g_sequence_iter_is_end(first = g_sequence_get_begin_iter(tool->due));
         g_sequence_remove(first)) {
        ThreadCounters *thread = g_sequence_get(first);
        if (thread->due_time >= time) {
            tool->first_due_time = thread->due_time;
            break;
        }
        g_ptr_array_add(tool->overdue, thread);
    }
    g_ptr_array_sort(tool->overdue, compare_threads);
    for (unsigned i = 0; i < tool->overdue->len; i++) {
        ThreadCounters *thread = tool->overdue->pdata[i];
        flush_counters(tool, thread, thread->due_time, text);
        thread->is_due = false;
    }
    g_ptr_array_set_size(tool->overdue, 0);
}

static void take_state_by_intervals(const Tool *tool, ThreadCounters *thread, const Record *state,
                                    GString *text)
{
    if (record_field(state, FIELD_STATE) != STATE_RUNNING)
        return;
    thread->burst_begin = state->time;
    thread->burst_end = state->last_time;
    if (state->last_time - thread->written_time >= tool->counting.interval) {
        flush_counters(tool, thread, state->time, text);
        flush_burst_time(tool, thread, state->time, text);
        thread->written_time = state->time;
    }
    thread->burst_time += state->last_time - state->time;
    if (!tool->counting.remove_states)
        text_add_record(text, state);
}

static void take_state_by_bursts(Tool *tool, ThreadCounters *thread, const Record *state,
                                 GString *text)
{
    uint64_t least = (uint64_t)tool->counting.least_burst;
    if (least > 0 && (record_field(state, FIELD_STATE) != STATE_RUNNING ||
                      (uint64_t)(state->last_time - state->time) < least))
        return;
    if (!thread->is_due) {
        thread->is_due = true;
        thread->due_time = MAX(state->last_time, 0);
        tool->first_due_time = MIN(tool->first_due_time, thread->due_time);
        g_sequence_insert_sorted(tool->due, thread, compare_due_times, NULL);
    }
    flush_counters(tool, thread, state->time, text);
    flush_burst_time(tool, thread, state->time, text);
    text_add_record(text, state);
}

static const GArray *list_rules(const Counting *counting, List list)
{
    return (const GArray *[]){counting->summed, counting->counted, counting->kept}[list];
}

static uint32_t find_covers(const Counting *counting, MatchedEvents *sieve, int64_t type)
{
    uint32_t covers = 0;
    for (List list = 0; list < LIST_COUNT; list++)
        covers |= rules_cover(list_rules(counting, list), type) << 2 * list;
    intmap_set(&sieve->covers, type, covers);
    return covers;
}

static void sift_events(const Tool *tool, MatchedEvents *sieve, const Record *record,
                        uint32_t index)
{
    for (uint32_t field = FIELD_FIRST_TYPE; field < record->field_count; field += 2) {
        int64_t type = record_field(record, field);
        uint32_t covers = intmap_get(&sieve->covers, type);
        if (G_UNLIKELY(covers == INTMAP_ABSENT))
            covers = find_covers(&tool->counting, sieve, type);
        int64_t value = covers ? record_field(record, field + 1) : 0;
        for (List list = 0; covers; list++, covers >>= 2) {
            Cover cover = covers & 3;
            if (cover != COVER_NONE && (value != 0 || list == LIST_KEPT) &&
                (cover == COVER_ALL || rules_match(list_rules(&tool->counting, list), type, value)))
                column_push(tool->call->trace->job->pool, &sieve->hits,
                            (Hit){type, value, index, field, list});
        }
    }
}

/* Leaves to `decide`, which one worker does at a time, only the events that matter. */
static void parse(void *tool, EditedBlock *edited, Block *block)
{
    MatchedEvents *sieve = edited->scratch;
    sieve->hits.count = 0;
    edited_block_list_records(edited, block);
    for (uint32_t i = 0; i < edited->record_count; i++)
        if (edited->records[i].kind == RECORD_EVENT)
            sift_events(tool, sieve, &edited->records[i], i);
}

static void sieve_clear(void *scratch)
{
    MatchedEvents *sieve = scratch;
    intmap_clear(&sieve->covers);
    column_clear(&sieve->hits);
}

static Counter *find_counter(Tool *tool, ThreadCounters *thread, const Hit *hit, uint32_t number)
{
    Counters *counters = &thread->counters[hit->list];
    for (size_t i = 0; i < MIN(counters->count, SEARCHED_COUNTERS); i++)
        if (counters->at[i].number == number)
            return &counters->at[i];
    int64_t key = pair_key(number, (uint32_t)(thread - tool->threads));
    uint32_t place = intmap_get(&tool->places[hit->list], key);
    if (place != INTMAP_ABSENT)
        return &counters->at[place];
    if (counters->count >= SEARCHED_COUNTERS)
        intmap_set(&tool->places[hit->list], key, (uint32_t)counters->count);
    int64_t type =
        hit->list == LIST_SUMS ? hit->type : counting_type(&tool->counting, hit->type, hit->value);
    column_push(tool->call->trace->job->pool, counters, (Counter){type, 0, number});
    return &counters->at[counters->count - 1];
}

static void count_hit(Tool *tool, ThreadCounters *thread, const Hit *hit)
{
    bool is_sum = hit->list == LIST_SUMS;
    uint32_t number = intmap_number(&tool->type_numbers, hit->type);
    if (!is_sum && !tool->counting.global_counters)
        number = intmap_number(&tool->counter_numbers,
                               pair_key(number, intmap_number(&tool->value_numbers, hit->value)));
    find_counter(tool, thread, hit, number)->total += is_sum ? (uint64_t)hit->value : 1;
    thread->has_news = true;
}

/* Returns the first hit of a later record. */
static size_t take_events(Tool *tool, EditedBlock *edited, uint32_t index, size_t next_hit)
{
    const Counting *counting = &tool->counting;
    const MatchedEvents *sieve = edited->scratch;
    const Record *record = &edited->records[index];
    ThreadCounters *thread = &tool->threads[record->thread];
    if (!counting->by_intervals)
        flush_due(tool, record->time, edited->text);
    bool is_counted = !counting->by_intervals || !counting->only_in_bursts ||
                      (record->time > thread->burst_begin && record->time <= thread->burst_end);
    char *line = text_reserve(edited->text, record->length + COPY_STEP_BYTES), *out = line;
    for (; next_hit < sieve->hits.count && sieve->hits.at[next_hit].record == index; next_hit++) {
        const Hit *hit = &sieve->hits.at[next_hit];
        if (hit->list == LIST_KEPT) {
            out = out == line ? copy_fields(out, record, 0, FIELD_FIRST_TYPE) : out;
            out = copy_fields(out, record, hit->field, hit->field + 2);
        } else if (is_counted) {
            count_hit(tool, thread, hit);
        }
    }
    *out = '\n';
    text_commit(edited->text, out + (out > line));
    return next_hit;
}

static bool decide(void *data, EditedBlock *edited, GError **error)
{
    Tool *tool = data;
    size_t next_hit = 0;
    for (uint32_t i = 0; i < edited->record_count; i++) {
        const Record *record = &edited->records[i];
        ThreadCounters *thread = &tool->threads[record->thread];
        tool->last_time = MAX(tool->last_time, record->last_time);
        if (record->kind == RECORD_EVENT)
            next_hit = take_events(tool, edited, i, next_hit);
        else if (record->kind == RECORD_STATE && tool->counting.by_intervals)
            take_state_by_intervals(tool, thread, record, edited->text);
        else if (record->kind == RECORD_STATE)
            take_state_by_bursts(tool, thread, record, edited->text);
        else if (record_is_comment(record))
            text_add_record(edited->text, record);
        if (tool->counting.is_old_form &&
            thread->counters[LIST_SUMS].count + thread->counters[LIST_COUNTS].count >
                THREAD_COUNTERS_MAX)
            return fail(error,
                        "%s: a thread would have more than %d counters, one for each value; list "
                        "fewer events, or sum them",
                        tool->call->step.parameter, THREAD_COUNTERS_MAX);
    }
    return true;
}

/* Where paramedir runs it loses the last running time, and what follows the last burst. */
static bool write_rest(Tool *tool, Output *output, GError **error)
{
    const Counting *counting = &tool->counting;
    const Header *header = tool->call->trace->header;
    int64_t end = header->end_ns / header->tick_ns;
    end = counting->is_old_form ? MAX(end, tool->last_time) : MAX(end - FINAL_MARGIN, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    flush_due(tool, INT64_MAX, text);
    for (ThreadCounters *thread = tool->threads; thread < tool->threads + header->thread_count;
         thread++) {
        if (counting->by_intervals || (counting->is_old_form && thread->has_news))
            flush_counters(tool, thread, end, text);
        if (counting->is_old_form && thread->burst_time != 0)
            flush_burst_time(tool, thread, end, text);
    }
    return output_write(output, text->str, text->len, error);
}

bool software_counters_run(const ToolCall *call, GError **error)
{
    static const Rewriter rewriter = {"counting", sizeof(MatchedEvents), parse, decide,
                                      .clear = sieve_clear};
    const Trace *trace = call->trace;
    g_auto(Tool) tool = {call, .threads = g_new0(ThreadCounters, trace->header->thread_count),
                         .due = g_sequence_new(NULL), .overdue = g_ptr_array_new()};
    if (!counting_read(&tool.counting, trace->job, call->step.parameter, error))
        return false;
    g_autoptr(GArray) legend = counting_legend(&tool.counting, trace->pcf);
    g_autoptr(Writer) writer = tool_open_writer(call, error);
    return writer && legend_write(legend, trace, writer, error) &&
           writer_rewrite(writer, &rewriter, &tool, error) &&
           write_rest(&tool, writer->records, error) && writer_commit(writer, error);
}
