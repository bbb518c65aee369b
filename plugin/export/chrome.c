/* Trace-event JSON. Jansson quotes the names; it is too slow to write millions of events. */
#include "base/escape.h"
#include "base/output.h"
#include "base/print.h"
#include "export/export.h"

#include <stdlib.h>

enum {
    ITEMS_PER_BLOCK = 1024,
    EVENT_BYTES_MAX = 256 + 2 * PRINT_BYTES_MAX, /* without its names */
};

/* What a block holds: the slices of a track, or one of these. */
enum {
    CONTENT_READINGS = TRACK_COUNT,
    CONTENT_MESSAGES,
};

typedef struct {
    uint32_t thread, content;
    size_t first, end;
} ItemRange;

typedef struct {
    const Export *export;
    GPtrArray *region_texts, *counter_texts; /* of GString */
    COLUMN(ItemRange) parts;
    COLUMN(size_t) block_ends; /* in `parts` */
    size_t block_items;        /* of the block that is being planned */
} Chrome;

#define PUT(out, literal) ((char *)mempcpy(out, literal, sizeof(literal) - 1))

static inline char *put_text(char *out, const GString *text)
{
    return mempcpy(out, text->str, text->len);
}

/* `value` divided by 10 to the `decimals`, exactly. */
static inline char *put_decimal(char *out, int64_t value, int decimals)
{
    if (decimals == 0 || value == 0)
        return print_i64(out, value);
    *out = '-';
    char *digits = out + (value < 0);
    char *end = print_u64(digits, value < 0 ? -(uint64_t)value : (uint64_t)value);
    if (end - digits <= decimals)
        return print_i64(PUT(end, "e"), -decimals);
    memmove(end - decimals + 1, end - decimals, (size_t)decimals);
    end[-decimals] = '.';
    return end + 1;
}

/* The format's unit is the microsecond. */
static inline char *put_time(char *out, int64_t time_ns)
{
    unsigned fraction = (uint64_t)time_ns % 1000;
    out = print_u64(out, (uint64_t)time_ns / 1000);
    *out++ = '.';
    *out++ = (char)('0' + fraction / 100);
    *out++ = (char)('0' + fraction / 10 % 10);
    *out++ = (char)('0' + fraction % 10);
    return out;
}

static void add_quoted(GString *out, const char *text)
{
    g_autoptr(json_t) string = escape_json_text(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append(out, quoted);
    free(quoted);
}

/* Perfetto wants thread numbers that no other process has. */
static char *put_place(char *out, const Export *export, uint32_t thread, TrackKind track)
{
    out = print_u64(PUT(out, ",\"pid\":"), export->trace->header->thread_tasks[thread] + 1);
    return print_u64(PUT(out, ",\"tid\":"), thread * TRACK_COUNT + track + 1);
}

static void add_slices(const Chrome *chrome, ItemRange part, GString *text)
{
    const Slice *slices = chrome->export->threads[part.thread].tracks[part.content].at;
    for (const Slice *slice = slices + part.first; slice < slices + part.end; slice++) {
        const GString *region = chrome->region_texts->pdata[slice->region];
        char *out = put_text(text_reserve(text, region->len + EVENT_BYTES_MAX), region);
        out = put_place(out, chrome->export, part.thread, part.content);
        out = put_time(PUT(out, ",\"ts\":"), slice->begin_ns);
        out = put_time(PUT(out, ",\"dur\":"), slice->end_ns - slice->begin_ns);
        text_commit(text, PUT(out, "}"));
    }
}

/* One event for the line's counters of one use, if it has any. `start` goes up to the time. */
static void add_reading(const Chrome *chrome, const Thread *records, const EventLine *line,
                        EventUse use, const GString *start, int64_t time_ns, GString *text)
{
    const Catalogue *catalogue = chrome->export->catalogue;
    bool found = false;
    for (size_t i = line->first_event; i < line[1].first_event; i++) {
        Event event = records->events.at[i];
        const TypeExport *plan = &catalogue->slots[event.slot];
        if (plan->use != use)
            continue;
        const GString *key = chrome->counter_texts->pdata[plan->counter];
        char *out = text_reserve(text, start->len + key->len + EVENT_BYTES_MAX);
        out = found ? PUT(out, ",") : PUT(put_time(put_text(out, start), time_ns), ",\"args\":{");
        int precision = g_array_index(catalogue->counters, CounterName, plan->counter).precision;
        text_commit(text, put_decimal(put_text(out, key), event_value(records, event), precision));
        found = true;
    }
    if (found)
        text_commit(text, PUT(text_reserve(text, 2), "}}"));
}

static bool has_count(const Catalogue *catalogue, const Thread *records, const EventLine *line)
{
    for (size_t i = line->first_event; i < line[1].first_event; i++)
        if (catalogue->slots[records->events.at[i].slot].use == USE_COUNT)
            return true;
    return false;
}

/* The time of the thread's last hardware reading before the line, or else the line's own. */
static int64_t find_last_reading(const Export *export, const Thread *records, const EventLine *line)
{
    for (const EventLine *earlier = line; earlier > records->lines.at;)
        if (has_count(export->catalogue, records, --earlier))
            return MAX(earlier->time_ns, export->begin_ns);
    return line->time_ns;
}

/* Viewers draw a value from its time onward, so a count goes where its burst began. */
static void add_readings(const Chrome *chrome, ItemRange part, GString *text)
{
    const Export *export = chrome->export;
    const Thread *records = &export->trace->threads[part.thread];
    g_autoptr(GString) start = g_string_new(",\n{\"ph\":\"C\",\"name\":\"");
    char *out = text_reserve(start, EVENT_BYTES_MAX);
    out = PUT(header_print_thread(export->trace->header, out, part.thread, '.'), "\"");
    text_commit(start, PUT(put_place(out, export, part.thread, TRACK_CALLS), ",\"ts\":"));
    for (size_t i = part.first; i < part.end; i++) {
        const EventLine *line = &records->lines.at[i];
        add_reading(chrome, records, line, USE_LEVEL, start, line->time_ns, text);
        if (has_count(export->catalogue, records, line))
            add_reading(chrome, records, line, USE_COUNT, start,
                        find_last_reading(export, records, line), text);
    }
}

/* An arrow is drawn only from slice to slice, and states leave no gaps. */
static char *put_arrow_end(char *out, const Export *export, size_t id, uint32_t thread,
                           int64_t time_ns)
{
    out = print_u64(PUT(out, ",\"name\":\"message\",\"cat\":\"message\",\"id\":"), id);
    bool has_states = export_has_track(export, thread, TRACK_STATES);
    out = put_place(out, export, thread, has_states ? TRACK_STATES : TRACK_CALLS);
    return put_time(PUT(out, ",\"ts\":"), time_ns);
}

static void add_messages(const Export *export, ItemRange part, GString *text)
{
    for (size_t i = part.first; i < part.end; i++) {
        const Message *message = &export->trace->messages.at[i];
        char *out = PUT(text_reserve(text, 2 * EVENT_BYTES_MAX), ",\n{\"ph\":\"s\"");
        out = put_arrow_end(out, export, i + 1, message->sender, message->logical_send_ns);
        out = print_i64(PUT(out, ",\"args\":{\"bytes\":"), message->size);
        out = print_i64(PUT(out, ",\"tag\":"), message->tag);
        out = PUT(out, "}},\n{\"ph\":\"f\",\"bp\":\"e\"");
        out = put_arrow_end(out, export, i + 1, message->receiver, message->physical_receive_ns);
        text_commit(text, PUT(out, "}"));
    }
}

static void format_block(GString *text, size_t number, void *data)
{
    const Chrome *chrome = data;
    const size_t *ends = chrome->block_ends.at;
    for (size_t i = number ? ends[number - 1] : 0; i < ends[number]; i++) {
        ItemRange part = chrome->parts.at[i];
        if (part.content == CONTENT_MESSAGES)
            add_messages(chrome->export, part, text);
        else if (part.content == CONTENT_READINGS)
            add_readings(chrome, part, text);
        else
            add_slices(chrome, part, text);
    }
}

static void plan_parts(Chrome *chrome, ItemRange whole)
{
    Pool *pool = chrome->export->trace->job->pool;
    for (ItemRange part = whole; part.first < whole.end; part.first = part.end) {
        part.end = MIN(whole.end, part.first + ITEMS_PER_BLOCK - chrome->block_items);
        column_push(pool, &chrome->parts, part);
        chrome->block_items = (chrome->block_items + part.end - part.first) % ITEMS_PER_BLOCK;
        if (chrome->block_items == 0)
            column_push(pool, &chrome->block_ends, chrome->parts.count);
    }
}

static void plan_blocks(Chrome *chrome)
{
    const Trace *trace = chrome->export->trace;
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        const ExportThread *thread = &chrome->export->threads[i];
        for (TrackKind track = 0; track < TRACK_COUNT; track++)
            plan_parts(chrome, (ItemRange){i, track, 0, thread->tracks[track].count});
        plan_parts(chrome, (ItemRange){i, CONTENT_READINGS, thread->first_line, thread->end_line});
    }
    plan_parts(chrome, (ItemRange){0, CONTENT_MESSAGES, 0, trace->messages.count});
    column_push(trace->job->pool, &chrome->block_ends, chrome->parts.count);
}

static void quote_names(Chrome *chrome)
{
    const Catalogue *catalogue = chrome->export->catalogue;
    for (unsigned i = 0; i < catalogue->regions->len; i++) {
        const SliceName *region = &g_array_index(catalogue->regions, SliceName, i);
        GString *text = g_string_new(",\n{\"ph\":\"X\",\"name\":");
        add_quoted(text, region->name);
        add_quoted(g_string_append(text, ",\"cat\":"), region->category);
        g_ptr_array_add(chrome->region_texts, text);
    }
    for (unsigned i = 0; i < catalogue->counters->len; i++) {
        GString *text = g_string_new(NULL);
        add_quoted(text, g_array_index(catalogue->counters, CounterName, i).name);
        g_ptr_array_add(chrome->counter_texts, g_string_append_c(text, ':'));
    }
}

/* Takes `title`. */
static void add_title(GString *text, const Export *export, const char *kind, uint32_t thread,
                      TrackKind track, char *title)
{
    g_string_append_printf(text, "%s\n{\"ph\":\"M\",\"name\":\"%s_name\"",
                           text->str[text->len - 1] == '[' ? "" : ",", kind);
    text_print(text, put_place, export, thread, track);
    add_quoted(g_string_append(text, ",\"args\":{\"name\":"), title);
    g_string_append(text, "}}");
    g_free(title);
}

static bool write_top(const Export *export, Output *output, GError **error)
{
    const Header *header = export->trace->header;
    g_autoptr(GString) text = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    for (uint32_t task = 0; task < header->task_count; task++)
        if (export_has_task(export, task))
            add_title(text, export, "process", header->tasks[task].first_thread, TRACK_CALLS,
                      export_task_title(export, task));
    for (uint32_t thread = 0; thread < header->thread_count; thread++)
        for (TrackKind track = 0; track < TRACK_COUNT; track++)
            if (export_has_track(export, thread, track))
                add_title(text, export, "thread", thread, track,
                          export_track_title(export, thread, track));
    return output_write(output, text->str, text->len, error);
}

static void text_free(void *text)
{
    g_string_free(text, TRUE);
}

bool export_chrome(const Export *export, const char *path, GError **error)
{
    static const char bottom[] = "\n]}\n";
    g_autoptr(GPtrArray) region_texts = g_ptr_array_new_with_free_func(text_free);
    g_autoptr(GPtrArray) counter_texts = g_ptr_array_new_with_free_func(text_free);
    Chrome chrome = {export, region_texts, counter_texts};
    quote_names(&chrome);
    plan_blocks(&chrome);
    g_autoptr(Output) output = output_open(export->trace->job, path, error);
    bool ok = output && write_top(export, output, error) &&
              output_write_blocks(output, chrome.block_ends.count, format_block, &chrome, error) &&
              output_write(output, bottom, strlen(bottom), error) && output_commit(output, error);
    column_clear(&chrome.parts);
    column_clear(&chrome.block_ends);
    return ok;
}
