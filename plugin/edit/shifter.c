#include "base/textfile.h"
#include "edit/lines.h"
#include "edit/tools.h"

#include <inttypes.h>
#include <math.h>

#define SHIFT_MAX 0x1p62

typedef struct {
    const Header *header;
    const char *shifts_path;
    int64_t *shifts; /* for each thread, in the trace's unit */
    LastLine last;
} Shifter;

/* One a line. Returns a new array of int64_t. */
static GArray *read_shifts(Job *job, const char *path, GError **error)
{
    g_autoptr(TextFile) file = textfile_open(job, path, error);
    if (!file)
        return NULL;
    g_autoptr(GArray) shifts = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (char *line; (line = textfile_next_line(file));) {
        line[strcspn(line, "#")] = '\0';
        if (!*g_strstrip(line))
            continue;
        char *end;
        double number = g_ascii_strtod(line, &end);
        if (*end || !(fabs(number) < SHIFT_MAX)) {
            fail_at(error, path, file->line, "expected one time in the trace's unit, not '%s'",
                    line);
            return NULL;
        }
        /* A double cannot hold every time. */
        int64_t shift = llrint(number);
        g_ascii_string_to_signed(line, 10, INT64_MIN, INT64_MAX, &shift, NULL);
        g_array_append_val(shifts, shift);
    }
    return g_steal_pointer(&shifts);
}

static uint32_t shift_index(const Header *header, ToolKind kind, uint32_t thread)
{
    uint32_t task = header->thread_tasks[thread];
    return kind == TOOL_THREAD_SHIFTER        ? thread
           : kind == TOOL_TASK_SHIFTER        ? task
           : kind == TOOL_APPLICATION_SHIFTER ? header->tasks[task].application
                                              : 0;
}

static bool assign_shifts(Shifter *shifter, ToolKind kind, const GArray *shifts, GError **error)
{
    const Header *header = shifter->header;
    uint32_t needed = shift_index(header, kind, header->thread_count - 1) + 1;
    if (shifts->len < needed)
        return fail(error, "%s: has %u of the %u times that the trace needs", shifter->shifts_path,
                    shifts->len, needed);
    for (uint32_t thread = 0; thread < header->thread_count; thread++)
        shifter->shifts[thread] = g_array_index(shifts, int64_t, shift_index(header, kind, thread));
    return true;
}

static bool check_times(const Shifter *shifter, const Record *record, GError **error)
{
    int64_t first = record->time, shift = shifter->shifts[record->thread];
    if (record->kind == RECORD_STATE && record->last_time >= 0)
        first = MIN(first, record->last_time);
    if (record->kind == RECORD_MESSAGE)
        first = MIN(MIN(first, record_field(record, FIELD_PHYSICAL_SEND)),
                    MIN(record_field(record, FIELD_LOGICAL_RECEIVE),
                        record_field(record, FIELD_PHYSICAL_RECEIVE)));
    int64_t last = MAX(record->time, record->last_time);
    if (shift < 0 ? first + shift >= 0 : last < INT64_MAX / shifter->header->tick_ns - shift)
        return true;
    char name[THREAD_NAME_BYTES];
    *header_print_thread(shifter->header, name, record->thread, '.') = '\0';
    return fail(error, "%s: a shift of %" PRId64 " takes time %" PRId64 " of thread %s %s",
                shifter->shifts_path, shift, shift < 0 ? first : last, name,
                shift < 0 ? "below 0" : "beyond 2^63 ns");
}

/* The scratch gets the line before the block. */
static bool decide(void *data, EditedBlock *edited, GError **error)
{
    Shifter *shifter = data;
    *(LastLine *)edited->scratch = shifter->last;
    const Record *last = NULL;
    for (size_t i = 0; i < edited->record_count; i++) {
        if (!reloaded_keeps(&edited->records[i]))
            continue;
        last = &edited->records[i];
        if (!check_times(shifter, last, error))
            return false;
    }
    if (last)
        reloaded_take(&shifter->last, last);
    return true;
}

/* As in paramedir, a message moves as a whole, with its sender. */
static void format(void *data, EditedBlock *edited)
{
    const Shifter *shifter = data;
    for (const Record *record = edited->records; record < edited->records + edited->record_count;
         record++)
        if (reloaded_keeps(record))
            reloaded_add_record(edited->text, shifter->header, record,
                                reloaded_take(edited->scratch, record),
                                shifter->shifts[record->thread]);
}

/* paramedir adds the file's largest time, even one that no thread gets. */
static int64_t shifted_end(const Header *header, const GArray *shifts)
{
    int64_t largest = INT64_MIN, end = header->end_ns / header->tick_ns;
    for (unsigned i = 0; i < shifts->len; i++)
        largest = MAX(largest, g_array_index(shifts, int64_t, i));
    return end + CLAMP(largest, -end, INT64_MAX / header->tick_ns - end);
}

bool shifter_run(const ToolCall *call, GError **error)
{
    static const Rewriter rewriter = {"shifting", sizeof(LastLine), NULL, decide, format};
    const Header *header = call->trace->header;
    g_autofree int64_t *thread_shifts = g_new(int64_t, header->thread_count);
    Shifter shifter = {header, call->step.parameter, thread_shifts};
    g_autoptr(GArray) shifts = read_shifts(call->trace->job, shifter.shifts_path, error);
    if (!shifts || !assign_shifts(&shifter, call->step.kind, shifts, error))
        return false;
    g_autoptr(GString) top = g_string_new(NULL);
    reloaded_add_header(top, header, shifted_end(header, shifts));
    g_autoptr(Writer) writer = tool_open_writer_with(call, top, error);
    return writer && writer_rewrite(writer, &rewriter, &shifter, error) &&
           output_write(writer->records, "\n", 1, error) && writer_commit(writer, error);
}
