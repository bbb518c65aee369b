/*
 * The cutter. The header and the shift of all times depend on what is kept, so a pass writes on a
 * guess of both. Where the guess proves wrong, it only measures, and a second pass writes.
 */
#include "base/paths.h"
#include "edit/cut.h"
#include "edit/lines.h"
#include "edit/settings.h"
#include "edit/tools.h"

#include <inttypes.h>

enum {
    BYTES_PER_MEGABYTE = 1000000
};

/* All times here are in the trace's unit. */
typedef struct {
    int64_t offset; /* taken from every time */
    int64_t end;    /* in the header */
} OutputTimes;

typedef struct {
    const ToolCall *call;
    const Header *header;
    CutRules rules;
    bool *selected;
    bool by_time;
    int64_t begin_percent, end_percent, megabytes_max;

    /* Of the pass. */
    Cut cut;
    OutputTimes frame;
    bool is_writing;
    int64_t bytes;  /* before the shift, which is how paramedir counts them */
    GArray *zeroed; /* for cut_take */
} Cutter;

static bool read_tasks(const XmlElement *node, void *data, GError **error)
{
    Cutter *cutter = data;
    const Header *header = cutter->header;
    g_auto(GStrv) items = setting_split(node->text, ",");
    memset(cutter->selected, !*items, header->thread_count);
    for (char **item = items; *item; item++) {
        TypeRange range;
        if (!setting_parse_range(node, *item, &range, error))
            return false;
        if (range.first == 0)
            return xml_fail(error, node, "<tasks> are numbered from 1, not from 0");
        for (uint32_t i = 0; i < header->application_count; i++) {
            const Application *application = &header->applications[i];
            for (int64_t n = range.first; n <= MIN(range.last, application->task_count); n++) {
                const Task *task = &header->tasks[application->first_task + n - 1];
                memset(cutter->selected + task->first_thread, true, task->thread_count);
            }
        }
    }
    return true;
}

/* Rounded as paramedir does. */
static int64_t percent_of(int64_t time, int64_t percent)
{
    int64_t hundredth = time / 100;
    return (int64_t)MIN((double)hundredth * (double)percent, 0x1p62);
}

static bool read_settings(Cutter *cutter, GError **error)
{
    CutRules *rules = &cutter->rules;
    const Setting settings[] = {
        {"tasks", .read = read_tasks},
        {"max_trace_size", .number = &cutter->megabytes_max},
        {"by_time", .flag = &cutter->by_time},
        {"minimum_time", .number = &rules->begin},
        {"maximum_time", .number = &rules->end},
        {"minimum_time_percentage", .number = &cutter->begin_percent},
        {"maximum_time_percentage", .number = &cutter->end_percent},
        {"original_time", .flag = &rules->original_time},
        {"break_states", .flag = &rules->break_states},
        {"remove_first_states", .flag = &rules->remove_first_states},
        {"remove_last_states", .flag = &rules->remove_last_states},
        {"keep_events", .flag = &rules->keep_events},
        {NULL},
    };
    const char *path = cutter->call->step.parameter;
    if (!settings_read(cutter->call->trace->job, path, "cutter", settings, cutter, error))
        return false;
    if (cutter->by_time ? rules->begin > rules->end : cutter->begin_percent > cutter->end_percent)
        return fail(error, "%s: the cut ends before it begins: <minimum_time%s> is the larger",
                    path, cutter->by_time ? "" : "_percentage");
    if (!cutter->by_time) {
        int64_t end = cutter->header->end_ns / cutter->header->tick_ns;
        rules->begin = percent_of(end, cutter->begin_percent);
        rules->end = percent_of(end, cutter->end_percent);
    }
    return true;
}

static OutputTimes frame_for(const Cutter *cutter, int64_t first_time, int64_t last_time)
{
    if (cutter->rules.original_time)
        return (OutputTimes){0, cutter->header->end_ns / cutter->header->tick_ns};
    if (cutter->by_time)
        return (OutputTimes){first_time, last_time - first_time};
    /* paramedir applies the percentages twice. Paraver takes the end from the records anyway. */
    int64_t span = cutter->rules.end - cutter->rules.begin;
    return (OutputTimes){first_time, percent_of(span, cutter->end_percent) -
                                         percent_of(span, cutter->begin_percent)};
}

static OutputTimes measured_frame(const Cutter *cutter)
{
    return frame_for(cutter, cutter->cut.first_time, cutter->cut.last_time);
}

/* Each worker's scratch holds the lines of its block that no longer are the file's text. */
static void clear_scratch(void *scratch)
{
    g_slist_free_full(g_steal_pointer((GSList **)scratch), g_free);
}

/* Turns the record into a finished line. Returns how many digits that saved. */
static int64_t zero_fields(const Cutter *cutter, EditedBlock *edited, Record *record)
{
    GString *line = g_string_new(NULL);
    lines_start_events(line, cutter->header, record->thread, record_field(record, FIELD_CPU),
                       record->time - cutter->frame.offset);
    int64_t saved = 0;
    unsigned done = 0;
    for (uint32_t field = FIELD_FIRST_TYPE; field < record->field_count; field += 2) {
        const char *value = record_field_text(record, field + 1);
        const char *end = record_field_text(record, field + 2) - 1;
        bool zeroes = done < cutter->zeroed->len &&
                      g_array_index(cutter->zeroed, uint32_t, done) == field + 1;
        const char *start = record_field_text(record, field) - 1;
        g_string_append_len(line, start, (zeroes ? value : end) - start);
        if (zeroes) {
            g_string_append_c(line, '0');
            saved += end - value - 1;
            done++;
        }
    }
    g_array_set_size(cutter->zeroed, 0);
    text_reserve(line, COPY_STEP_BYTES);
    *record = (Record){RECORD_REMARK, .text = line->str, .length = line->len};
    GSList **lines = edited->scratch;
    *lines = g_slist_prepend(*lines, g_string_free(line, FALSE));
    return saved;
}

/* Of a record that has a state's new times, or else its old ones. */
static int64_t count_bytes(const Record *record)
{
    if (record->kind != RECORD_STATE)
        return record->length + 1;
    char times[2 * PRINT_BYTES_MAX];
    const char *end = print_i64(print_i64(times, record->time), record->last_time);
    return record->length + 1 + (end - times) + 2 -
           (record_field_text(record, FIELD_STATE) - record_field_text(record, FIELD_TIME));
}

static bool decide(void *data, EditedBlock *edited, GError **error G_GNUC_UNUSED)
{
    Cutter *cutter = data;
    Cut *cut = &cutter->cut;
    clear_scratch(edited->scratch);
    size_t kept = 0;
    for (size_t i = 0; i < edited->record_count && !cut->is_over; i++) {
        Record *record = &edited->records[i];
        if (!cut_take(cut, record, cutter->zeroed))
            continue;
        if (cutter->megabytes_max > 0)
            cutter->bytes += count_bytes(record);
        if (cutter->zeroed->len > 0)
            cutter->bytes -= zero_fields(cutter, edited, record);
        cut->is_over |= cutter->megabytes_max > 0 &&
                        cutter->bytes / BYTES_PER_MEGABYTE >= cutter->megabytes_max;
        edited->records[kept++] = *record;
    }
    /* The first time can only fall. */
    cutter->is_writing &=
        !cut->has_records || measured_frame(cutter).offset >= cutter->frame.offset;
    edited->record_count = cutter->is_writing ? kept : 0;
    edited->is_last = cut->is_over;
    return true;
}

static void format(void *data, EditedBlock *edited)
{
    int64_t offset = ((const Cutter *)data)->frame.offset;
    for (const Record *record = edited->records; record < edited->records + edited->record_count;
         record++)
        if (record->kind == RECORD_REMARK || (offset == 0 && record->kind != RECORD_STATE))
            text_add_record(edited->text, record);
        else
            lines_add_shifted(edited->text, record, -offset);
}

/* By this line Paraver and prvroof find the original and its times. */
static void add_cutter_comment(const Cutter *cutter, GString *text)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y%m%d%H%M%S");
    g_autofree char *path = g_strdelimit(paths_absolute(cutter->call->first_path), "\n", ' ');
    g_string_append_printf(text, "#%s:CUTTER:ORIGINAL:\"%s\":%" PRId64 ":%" PRId64 ":%" PRId64 "\n",
                           date, path, cutter->frame.offset, cutter->rules.begin,
                           cutter->rules.end);
}

static void add_top(const Cutter *cutter, GString *text, int64_t end, bool with_cutter_comment)
{
    lines_add_header(text, cutter->header, end);
    if (with_cutter_comment)
        add_cutter_comment(cutter, text);
    lines_add_comments(text, cutter->header);
}

static void count_top(Cutter *cutter)
{
    const CutRules *rules = &cutter->rules;
    g_autoptr(GString) text = g_string_new(NULL);
    add_top(cutter, text, rules->original_time ? cutter->frame.end : rules->end - rules->begin,
            rules->original_time);
    cutter->bytes = (int64_t)text->len;
}

static Writer *open_writer(const Cutter *cutter, GError **error)
{
    g_autoptr(GString) top = g_string_new(NULL);
    add_top(cutter, top, cutter->frame.end, true);
    return tool_open_writer_with(cutter->call, top, error);
}

static bool write_closing_events(const Cutter *cutter, Output *output, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t thread = 0; thread < cutter->header->thread_count; thread++)
        cut_close_thread(&cutter->cut, thread, -cutter->frame.offset, text);
    if (text->len > 0)
        g_string_prepend(text, "# Appending events with value 0\n");
    return output_write(output, text->str, text->len, error);
}

/* Commits if the frame was right. Otherwise it clears `is_writing`, and corrects the frame. */
static bool run_pass(Cutter *cutter, Source *source, GError **error)
{
    static const Rewriter rewriter = {"cutting", sizeof(GSList *), .decide = decide,
                                      .format = format, .clear = clear_scratch};
    const Trace *trace = cutter->call->trace;
    cut_clear(&cutter->cut);
    cut_start(&cutter->cut, trace, cutter->rules);
    count_top(cutter);
    g_autoptr(Writer) writer = cutter->is_writing ? open_writer(cutter, error) : NULL;
    if ((cutter->is_writing && !writer) ||
        !rewrite_source(trace->job, source, writer ? writer->records : NULL, &rewriter, cutter,
                        error))
        return false;
    OutputTimes guess = cutter->frame;
    cutter->frame = measured_frame(cutter);
    cutter->is_writing &= guess.offset == cutter->frame.offset && guess.end == cutter->frame.end;
    return !cutter->is_writing ||
           (write_closing_events(cutter, writer->records, error) && writer_commit(writer, error));
}

static bool run_passes(Cutter *cutter, GError **error)
{
    const Trace *trace = cutter->call->trace;
    const CutRules *rules = &cutter->rules;
    cutter->frame = frame_for(cutter, rules->begin,
                              MIN(rules->end, trace->header->end_ns / trace->header->tick_ns));
    /* What a wrong guess has written to a pipe cannot be taken back. */
    const char *path = cutter->call->output_path;
    bool may_guess =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_EXISTS);
    cutter->is_writing =
        rules->original_time || (may_guess && rules->break_states && !rules->remove_first_states);
    if (!run_pass(cutter, trace->source, error))
        return false;
    if (cutter->is_writing)
        return true;
    if (source_size_estimate(trace->source) == SIZE_MAX)
        return fail(error, "%s: this cut reads the trace twice, so it cannot be a pipe",
                    trace->path);
    g_autoptr(Source) source = source_open(trace->job, trace->path, error);
    cutter->is_writing = source && source_is_same(source, trace->source);
    if (!source || (cutter->is_writing && !run_pass(cutter, source, error)))
        return false;
    return cutter->is_writing || fail(error, "%s: changed while it was read", trace->path);
}

bool cutter_run(const ToolCall *call, GError **error)
{
    const Header *header = call->trace->header;
    g_autofree bool *selected =
        memset(g_new(bool, header->thread_count), true, header->thread_count);
    g_autoptr(GArray) zeroed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Cutter cutter = {call,
                     header,
                     {.original_time = true, .break_states = true, .selected = selected},
                     selected,
                     .end_percent = 100,
                     .zeroed = zeroed};
    bool ok = read_settings(&cutter, error) && run_passes(&cutter, error);
    if (ok && !cutter.cut.has_records)
        job_note(call->trace->job, "%s: the cut holds no records", call->step.parameter);
    cut_clear(&cutter.cut);
    return ok;
}
