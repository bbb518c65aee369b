/* Splits a trace into parts: a task goes on to its next part at each event of one type. */
#include "edit/lines.h"
#include "edit/tools.h"

enum {
    PART_BUFFER_BYTES = 64 << 10
};

typedef struct {
    Writer *writer; /* NULL until the part has a record */
    GString *text;  /* not yet written */
} Part;

typedef struct {
    const ToolCall *call;
    int64_t mark_type;
    uint32_t *task_parts;
    GArray *parts;
    GArray *task_counts; /* of uint32_t: how many tasks are in each part */
    uint32_t done_count; /* the parts that every task has left */
    LastLine last;
    uint32_t last_part;
} EventCutter;

static void part_clear(void *data)
{
    Part *part = data;
    g_clear_pointer(&part->writer, writer_free);
    if (part->text)
        g_string_free(g_steal_pointer(&part->text), TRUE);
}

/* The first part has the name that was given. The others replace its "-part1", or add to it. */
static char *part_path(const char *first_path, uint32_t index)
{
    if (index == 0)
        return g_strdup(first_path);
    g_autofree char *stem = trace_sibling_path(first_path, "");
    const char *suffix = first_path + strlen(stem);
    if (g_str_has_suffix(stem, "-part1"))
        stem[strlen(stem) - strlen("-part1")] = '\0';
    return g_strdup_printf("%s-part%u%s", stem, index + 1, suffix);
}

static Part *open_part(EventCutter *cutter, uint32_t index, GError **error)
{
    Part *part = &g_array_index(cutter->parts, Part, index);
    if (part->writer)
        return part;
    const Header *header = cutter->call->trace->header;
    g_autofree char *path = part_path(cutter->call->output_path, index);
    part->writer = writer_open(cutter->call->trace, path, REPLACE_SAME_KIND, error);
    part->text = g_string_new(NULL);
    reloaded_add_header(part->text, header, header->end_ns / header->tick_ns);
    return part->writer ? part : NULL;
}

static bool flush_part(Part *part, GError **error)
{
    bool ok = output_write(part->writer->records, part->text->str, part->text->len, error);
    g_string_truncate(part->text, 0);
    return ok;
}

/* Parts are finished as early as can be, because each holds a file open. */
static bool finish_parts_before(EventCutter *cutter, uint32_t end, GError **error)
{
    for (; cutter->done_count < end; cutter->done_count++) {
        Part *part = &g_array_index(cutter->parts, Part, cutter->done_count);
        if (!part->writer)
            continue;
        g_string_append_c(part->text, '\n');
        if (!flush_part(part, error) || !writer_commit(part->writer, error))
            return false;
        part_clear(part);
    }
    return true;
}

static bool finish_empty_parts(EventCutter *cutter, GError **error)
{
    uint32_t end = cutter->done_count;
    while (g_array_index(cutter->task_counts, uint32_t, end) == 0)
        end++;
    return finish_parts_before(cutter, end, error);
}

static bool move_on(EventCutter *cutter, uint32_t *task_part, GError **error)
{
    g_array_index(cutter->task_counts, uint32_t, (*task_part)++)--;
    if (*task_part == cutter->parts->len) {
        g_array_set_size(cutter->parts, *task_part + 1);
        g_array_set_size(cutter->task_counts, *task_part + 1);
    }
    g_array_index(cutter->task_counts, uint32_t, *task_part)++;
    return open_part(cutter, *task_part, error) != NULL;
}

/* As in paramedir, a line stays whole, in the part to which its first event belongs. */
static bool take_record(EventCutter *cutter, const Record *record, GError **error)
{
    const Header *header = cutter->call->trace->header;
    uint32_t *task_part = &cutter->task_parts[header->thread_tasks[record->thread]];
    bool joins = reloaded_take(&cutter->last, record);
    if (!joins) {
        cutter->last_part = *task_part;
        if (!finish_empty_parts(cutter, error))
            return false;
    }
    for (uint32_t field = FIELD_FIRST_TYPE;
         record->kind == RECORD_EVENT && field < record->field_count; field += 2) {
        if (record_field(record, field) != cutter->mark_type)
            continue;
        if (!move_on(cutter, task_part, error))
            return false;
        cutter->last_part += !joins && field == FIELD_FIRST_TYPE;
    }
    Part *part = open_part(cutter, cutter->last_part, error);
    if (!part)
        return false;
    reloaded_add_record(part->text, header, record, joins, 0);
    return part->text->len < PART_BUFFER_BYTES || flush_part(part, error);
}

static bool decide(void *cutter, EditedBlock *edited, GError **error)
{
    for (size_t i = 0; i < edited->record_count; i++)
        if (reloaded_keeps(&edited->records[i]) && !take_record(cutter, &edited->records[i], error))
            return false;
    return true;
}

bool event_cutter_run(const ToolCall *call, GError **error)
{
    static const Rewriter rewriter = {"cutting", .decide = decide};
    const Trace *trace = call->trace;
    int64_t type = pcf_find_type(trace->pcf, call->step.parameter);
    if (type < 0)
        return fail_usage(error, "'%s' is neither the number nor the label of an event type",
                          call->step.parameter);
    g_autofree uint32_t *task_parts = g_new0(uint32_t, trace->header->task_count);
    g_autoptr(GArray) parts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Part)), 1);
    g_array_set_clear_func(parts, part_clear);
    g_autoptr(GArray) task_counts = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_array_append_val(task_counts, trace->header->task_count);
    EventCutter cutter = {call, type, task_parts, parts, task_counts};
    /* Even if it stays empty, the first part is the trace that later steps and views read. */
    return open_part(&cutter, 0, error) &&
           rewrite_source(trace->job, trace->source, NULL, &rewriter, &cutter, error) &&
           finish_parts_before(&cutter, parts->len, error);
}
