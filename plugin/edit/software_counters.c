/* Replaces events by their counts and sums, written at intervals or around long bursts. */
#include "edit/counting.h"
#include "edit/lines.h"
#include "edit/tools.h"
#include "trace/extrae.h"

enum {
    /*
     * All of a thread's counters are written each time, and the older form counts every value of
     * every type by default.
     */
    THREAD_COUNTERS_MAX = 2000,
    FINAL_MARGIN = 10, /* paramedir writes the last counters this long before the end */
};

typedef struct {
    int64_t type; /* as it is written */
    uint64_t total;
} Counter;

/* What becomes of one event type in one thread. */
typedef struct {
    bool is_kept;
    Cover summed, counted;
    IntMap sums, counts; /* counters by value, or under 0 if all values share one */
} Treatment;

typedef COLUMN(Counter) Counters;

/* All times here are in the trace's unit. */
typedef struct {
    IntMap treatment_indices;
    COLUMN(Treatment) treatments;
    Counters sums, counts;
    int64_t written_time, burst_begin, burst_end, burst_time, due_time;
    bool is_due, has_news;
} Tallies;

typedef struct {
    const ToolCall *call;
    Counting counting;
    Tallies *threads;
    GSequence *due; /* threads whose counters are to be written once `due_time` has passed */
    GPtrArray *overdue;
    int64_t last_time;
} Tool;

static void tool_clear(Tool *tool)
{
    for (uint32_t i = 0; i < tool->call->trace->header->thread_count; i++) {
        Tallies *thread = &tool->threads[i];
        for (size_t j = 0; j < thread->treatments.count; j++) {
            intmap_clear(&thread->treatments.at[j].sums);
            intmap_clear(&thread->treatments.at[j].counts);
        }
        intmap_clear(&thread->treatment_indices);
        column_clear(&thread->treatments);
        column_clear(&thread->sums);
        column_clear(&thread->counts);
    }
    g_free(tool->threads);
    g_sequence_free(tool->due);
    g_ptr_array_unref(tool->overdue);
    counting_clear(&tool->counting);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tool, tool_clear)

static void add_line(const Tool *tool, const Tallies *thread, int64_t time, Counter counter,
                     GString *text)
{
    lines_start_events(text, tool->call->trace->header, (uint32_t)(thread - tool->threads), 0,
                       time);
    text_print(g_string_append_c(text, ':'), print_i64, counter.type);
    text_print(g_string_append_c(text, ':'), print_u64, counter.total);
    g_string_append_c(text, '\n');
}

static void flush_counters(const Tool *tool, Tallies *thread, int64_t time, GString *text)
{
    Counters *lists[] = {&thread->sums, &thread->counts};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++) {
            add_line(tool, thread, time, lists[i]->at[j], text);
            lists[i]->at[j].total = 0;
        }
    thread->has_news = false;
}

static void flush_burst_time(const Tool *tool, Tallies *thread, int64_t time, GString *text)
{
    if (tool->counting.summarise_bursts)
        add_line(tool, thread, time, (Counter){COUNTING_BURST_TIME_TYPE, thread->burst_time}, text);
    thread->burst_time = 0;
}

static int compare_due_times(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    return pcf_compare_numbers(&((const Tallies *)a)->due_time, &((const Tallies *)b)->due_time);
}

static int compare_threads(const void *a, const void *b)
{
    const Tallies *first = *(Tallies *const *)a, *second = *(Tallies *const *)b;
    return (first > second) - (first < second);
}

/* Writes the counters of the bursts that ended before `time`. */
static void flush_due(Tool *tool, int64_t time, GString *text)
{
    for (GSequenceIter *first;
         !g_sequence_iter_is_end(first = g_sequence_get_begin_iter(tool->due));
         g_sequence_remove(first)) {
        Tallies *thread = g_sequence_get(first);
        if (thread->due_time >= time)
            break;
        g_ptr_array_add(tool->overdue, thread);
    }
    if (tool->overdue->len == 0)
        return;
    g_ptr_array_sort(tool->overdue, compare_threads);
    for (unsigned i = 0; i < tool->overdue->len; i++) {
        Tallies *thread = tool->overdue->pdata[i];
        flush_counters(tool, thread, thread->due_time, text);
        thread->is_due = false;
    }
    g_ptr_array_set_size(tool->overdue, 0);
}

static void take_state_by_intervals(const Tool *tool, Tallies *thread, const Record *state,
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

static void take_state_by_bursts(Tool *tool, Tallies *thread, const Record *state, GString *text)
{
    uint64_t least = (uint64_t)tool->counting.least_burst;
    if (least > 0 && (record_field(state, FIELD_STATE) != STATE_RUNNING ||
                      (uint64_t)(state->last_time - state->time) < least))
        return;
    if (!thread->is_due) {
        thread->is_due = true;
        thread->due_time = MAX(state->last_time, 0);
        g_sequence_insert_sorted(tool->due, thread, compare_due_times, NULL);
    }
    flush_counters(tool, thread, state->time, text);
    flush_burst_time(tool, thread, state->time, text);
    text_add_record(text, state);
}

static Treatment *find_treatment(const Tool *tool, Tallies *thread, int64_t type)
{
    uint32_t index = intmap_get(&thread->treatment_indices, type);
    if (G_UNLIKELY(index == INTMAP_ABSENT)) {
        const Counting *counting = &tool->counting;
        index = thread->treatments.count;
        intmap_set(&thread->treatment_indices, type, index);
        column_push(tool->call->trace->job->pool, &thread->treatments,
                    (Treatment){rules_cover(counting->kept, type) != COVER_NONE,
                                rules_cover(counting->summed, type),
                                rules_cover(counting->counted, type)});
    }
    return &thread->treatments.at[index];
}

static void add_to_counter(const Tool *tool, Counters *counters, IntMap *indices, int64_t key,
                           Counter amount)
{
    uint32_t index = intmap_get(indices, key);
    if (index != INTMAP_ABSENT) {
        counters->at[index].total += amount.total;
        return;
    }
    intmap_set(indices, key, counters->count);
    column_push(tool->call->trace->job->pool, counters, amount);
}

static bool is_listed(Cover cover, const GArray *rules, int64_t type, int64_t value)
{
    return cover == COVER_ALL || (cover == COVER_SOME && rules_match(rules, type, value));
}

static void count_event(const Tool *tool, Tallies *thread, Treatment *treatment, int64_t type,
                        int64_t value)
{
    const Counting *counting = &tool->counting;
    bool sums = value != 0 && is_listed(treatment->summed, counting->summed, type, value);
    bool counts = value != 0 && is_listed(treatment->counted, counting->counted, type, value);
    if (sums)
        add_to_counter(tool, &thread->sums, &treatment->sums, 0, (Counter){type, value});
    if (counts)
        add_to_counter(tool, &thread->counts, &treatment->counts,
                       counting->global_counters ? 0 : value,
                       (Counter){counting_type(counting, type, value), 1});
    thread->has_news |= sums || counts;
}

static void take_events(Tool *tool, Tallies *thread, const Record *record, GString *text)
{
    const Counting *counting = &tool->counting;
    if (!counting->by_intervals)
        flush_due(tool, record->time, text);
    bool is_counted = !counting->by_intervals || !counting->only_in_bursts ||
                      (record->time > thread->burst_begin && record->time <= thread->burst_end);
    char *line = text_reserve(text, record->length + COPY_STEP_BYTES), *out = line;
    for (uint32_t field = FIELD_FIRST_TYPE; field < record->field_count; field += 2) {
        int64_t type = record_field(record, field);
        Treatment *treatment = find_treatment(tool, thread, type);
        if (treatment->is_kept) {
            out = out == line ? copy_fields(out, record, 0, FIELD_FIRST_TYPE) : out;
            out = copy_fields(out, record, field, field + 2);
        }
        if (is_counted && (treatment->summed != COVER_NONE || treatment->counted != COVER_NONE))
            count_event(tool, thread, treatment, type, record_field(record, field + 1));
    }
    *out = '\n';
    text_commit(text, out + (out > line));
}

static bool decide(void *data, Piece *piece, GError **error)
{
    Tool *tool = data;
    for (const Record *record = piece->records; record < piece->records + piece->record_count;
         record++) {
        Tallies *thread = &tool->threads[record->thread];
        tool->last_time = MAX(tool->last_time, record->last_time);
        if (record->kind == RECORD_EVENT)
            take_events(tool, thread, record, piece->text);
        else if (record->kind == RECORD_STATE && tool->counting.by_intervals)
            take_state_by_intervals(tool, thread, record, piece->text);
        else if (record->kind == RECORD_STATE)
            take_state_by_bursts(tool, thread, record, piece->text);
        else if (record_is_comment(record))
            text_add_record(piece->text, record);
        if (tool->counting.is_old_form &&
            thread->sums.count + thread->counts.count > THREAD_COUNTERS_MAX)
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
    for (Tallies *thread = tool->threads; thread < tool->threads + header->thread_count; thread++) {
        if (counting->by_intervals || (counting->is_old_form && thread->has_news))
            flush_counters(tool, thread, end, text);
        if (counting->is_old_form && thread->burst_time != 0)
            flush_burst_time(tool, thread, end, text);
    }
    return output_write(output, text->str, text->len, error);
}

bool software_counters_run(const ToolCall *call, GError **error)
{
    static const Rewriter rewriter = {"counting", .decide = decide};
    const Trace *trace = call->trace;
    g_auto(Tool) tool = {call, .threads = g_new0(Tallies, trace->header->thread_count),
                         .due = g_sequence_new(NULL), .overdue = g_ptr_array_new()};
    if (!counting_read(&tool.counting, trace->job, call->step.parameter, error))
        return false;
    g_autoptr(GArray) legend = counting_legend(&tool.counting, trace->pcf);
    g_autoptr(Writer) writer = tool_open_writer(call, error);
    return writer && legend_write(legend, trace, writer, error) &&
           writer_rewrite(writer, &rewriter, &tool, error) &&
           write_rest(&tool, writer->records, error) && writer_commit(writer, error);
}
