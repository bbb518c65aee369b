#include "edit/lines.h"

#include <inttypes.h>

enum {
    /* What a line can gain when its four times are printed anew, and what printers scribble. */
    GROWTH_BYTES_MAX = 4 * 20 + PRINT_BYTES_MAX,
};

static void add_resources(GString *text, const Header *header)
{
    g_string_append_printf(text, ":%u", header->node_count);
    for (uint32_t i = 0; i < header->node_count; i++) {
        g_string_append_c(text, i ? ',' : '(');
        text_print(text, print_u64, header->nodes[i].cpu_count);
    }
    if (header->node_count > 0)
        g_string_append_c(text, ')');
}

static void add_applications(GString *text, const Header *header)
{
    g_string_append_printf(text, ":%u", header->application_count);
    for (uint32_t i = 0; i < header->application_count; i++) {
        const Application *application = &header->applications[i];
        g_string_append_printf(text, "%c%u", i ? ',' : ':', application->task_count);
        for (uint32_t j = 0; j < application->task_count; j++) {
            const Task *task = &header->tasks[application->first_task + j];
            g_string_append_c(text, j ? ',' : '(');
            text_print(text, print_u64, task->thread_count);
            g_string_append_c(text, ':');
            text_print(text, print_u64, header->node_count ? task->node : 0);
        }
        g_string_append_c(text, ')');
    }
}

/* Appends the preamble's comments, or else its communicators, and counts them. */
static size_t add_preamble(GString *text, const Header *header, bool comments)
{
    size_t count = 0;
    for (const char *line = header->preamble->str, *end; *line; line = end) {
        end = strchr(line, '\n') + 1;
        if ((*line == '#') == comments) {
            g_string_append_len(text, line, end - line);
            count++;
        }
    }
    return count;
}

static void add_header_after_date(GString *text, const Header *header, uint64_t end)
{
    const char *unit = header->tick_ns == 1 ? "_ns" : header->tick_ns == 1000 ? "" : "_ms";
    g_string_append_printf(text, "):%" PRIu64 "%s", end, unit);
    add_resources(text, header);
    add_applications(text, header);
    g_autoptr(GString) communicators = g_string_new(NULL);
    size_t count = add_preamble(communicators, header, false);
    if (count > 0)
        g_string_append_printf(text, ",%zu", count);
    g_string_append(g_string_append_c(text, '\n'), communicators->str);
}

void lines_add_header(GString *text, const Header *header, uint64_t end)
{
    g_string_append_len(text, header->line, (gssize)strcspn(header->line, ")"));
    add_header_after_date(text, header, end);
}

void lines_add_comments(GString *text, const Header *header)
{
    add_preamble(text, header, true);
}

static inline char *print_field(char *out, int64_t value)
{
    *out = ':';
    return print_i64(out + 1, value);
}

void lines_start_events(GString *text, const Header *header, uint32_t thread, int64_t cpu,
                        int64_t time)
{
    char *out = text_reserve(text, GROWTH_BYTES_MAX);
    *out++ = '2';
    out = print_field(out, cpu);
    *out++ = ':';
    text_commit(text, print_field(header_print_thread(header, out, thread, ':'), time));
}

void lines_add_event(GString *text, int64_t type, int64_t value)
{
    text_commit(text, print_field(print_field(text_reserve(text, GROWTH_BYTES_MAX), type), value));
}

/* A CPU and a thread, from the field `cpu` on. */
static inline char *print_place(char *out, const Record *record, uint32_t cpu, bool keeps_cpus)
{
    if (!keeps_cpus)
        out = print_field(out, 0);
    return copy_fields(out, record, cpu + !keeps_cpus, cpu + FIELD_TIME - FIELD_CPU);
}

static inline char *print_shifted(char *out, const Record *record, int64_t shift, bool keeps_cpus)
{
    *out++ = *record->text;
    out = print_field(print_place(out, record, FIELD_CPU, keeps_cpus), record->time + shift);
    if (record->kind == RECORD_EVENT)
        return copy_fields(out, record, FIELD_FIRST_TYPE, record->field_count);
    if (record->kind == RECORD_STATE) {
        /* -1 marks a state that was never closed. */
        out = print_field(out, record->last_time < 0 ? -1 : record->last_time + shift);
        return copy_fields(out, record, FIELD_STATE, STATE_FIELDS);
    }
    out = print_field(out, record_field(record, FIELD_PHYSICAL_SEND) + shift);
    out = print_place(out, record, FIELD_RECEIVER_CPU, keeps_cpus);
    out = print_field(out, record_field(record, FIELD_LOGICAL_RECEIVE) + shift);
    out = print_field(out, record_field(record, FIELD_PHYSICAL_RECEIVE) + shift);
    return copy_fields(out, record, FIELD_SIZE, MESSAGE_FIELDS);
}

void lines_add_shifted(GString *text, const Record *record, int64_t shift)
{
    char *out = text_reserve(text, record->length + GROWTH_BYTES_MAX);
    out = print_shifted(out, record, shift, true);
    *out++ = '\n';
    text_commit(text, out);
}

/* "02/10/2015 at 17:06" becomes "2015-Oct-02 17:06:00". Paraver leaves other forms alone. */
static char *reloaded_start(const Header *header)
{
    g_autofree char *start = g_strndup(header->line, strcspn(header->line, ")"));
    g_auto(GStrv) parts = g_regex_split_simple(
        "^#Paraver \\((\\d\\d)/(0[1-9]|1[0-2])/(\\d{4}) at (\\d\\d:\\d\\d)(:.+)?$", start,
        G_REGEX_RAW, 0);
    if (!parts[1])
        return g_steal_pointer(&start);
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    const char *month = months + 3 * (g_ascii_strtoull(parts[2], NULL, 10) - 1);
    return g_strdup_printf("#Paraver (%s-%.3s-%s %s%s", parts[3], month, parts[1], parts[4],
                           parts[5] && *parts[5] ? parts[5] : ":00");
}

void reloaded_add_header(GString *text, const Header *header, int64_t end)
{
    g_autofree char *start = reloaded_start(header);
    add_header_after_date(g_string_append(text, start), header, end);
    g_string_truncate(text, text->len - 1);
}

bool reloaded_keeps(const Record *record)
{
    return record->kind == RECORD_STATE || record->kind == RECORD_MESSAGE ||
           (record->kind == RECORD_EVENT && record->field_count > FIELD_FIRST_TYPE);
}

bool reloaded_take(LastLine *last, const Record *record)
{
    LastLine before = *last;
    *last = (LastLine){record->kind == RECORD_EVENT, record->thread,
                       record_field(record, FIELD_CPU), record->time};
    return before.has_events && last->has_events && before.thread == last->thread &&
           before.time == last->time && before.cpu == last->cpu;
}

void reloaded_add_record(GString *text, const Header *header, const Record *record, bool joins,
                         int64_t shift)
{
    char *out = text_reserve(text, record->length + GROWTH_BYTES_MAX);
    *out = '\n';
    text_commit(text, joins ? copy_fields(out, record, FIELD_FIRST_TYPE, record->field_count)
                            : print_shifted(out + 1, record, shift, header->node_count > 0));
}
