#include "trace/header.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *at;
    const char *expected; /* set at the first mismatch, after which nothing is consumed */
} Cursor;

static bool accept(Cursor *cursor, const char *text)
{
    if (cursor->expected || strncmp(cursor->at, text, strlen(text)) != 0)
        return false;
    cursor->at += strlen(text);
    return true;
}

static void expect(Cursor *cursor, const char *text, const char *what)
{
    if (!accept(cursor, text) && !cursor->expected)
        cursor->expected = what;
}

static uint64_t expect_number(Cursor *cursor, uint64_t largest, const char *what)
{
    if (cursor->expected)
        return 0;
    char *end = NULL;
    uint64_t value = g_ascii_isdigit(*cursor->at) ? g_ascii_strtoull(cursor->at, &end, 10) : 0;
    if (!end || value > largest) {
        cursor->expected = what;
        return 0;
    }
    cursor->at = end;
    return value;
}

static void parse_end_time(Header *header, Cursor *cursor)
{
    header->end_time_from = (size_t)(cursor->at - header->line);
    int64_t ticks = (int64_t)expect_number(cursor, INT64_MAX, "the end time");
    header->end_time_to = (size_t)(cursor->at - header->line);
    header->tick_ns = accept(cursor, "_ns") ? 1 : accept(cursor, "_ms") ? 1000000 : 1000;
    accept(cursor, "_us");
    if (__builtin_mul_overflow(ticks, header->tick_ns, &header->end_ns))
        cursor->expected = "an end time below 2^63 ns";
}

static void parse_nodes(Header *header, Cursor *cursor)
{
    header->resources_from = (size_t)(cursor->at - header->line);
    header->node_count = expect_number(cursor, HEADER_THREADS_MAX, "a node count up to 4194304");
    header->nodes = g_new0(Node, header->node_count);
    bool listed = accept(cursor, "(");
    for (uint32_t i = 0; i < header->node_count && !cursor->expected; i++) {
        if (listed && i > 0)
            expect(cursor, ",", "a CPU count for each node");
        uint32_t cpus = listed ? expect_number(cursor, HEADER_CPUS_MAX - header->cpu_count,
                                               "a CPU count, up to 16777215 in all")
                               : 1;
        header->nodes[i] = (Node){header->cpu_count, cpus};
        header->cpu_count += cpus;
    }
    if (listed && header->node_count == 0 && *cursor->at != ')')
        expect_number(cursor, HEADER_CPUS_MAX, "a CPU count");
    if (listed)
        expect(cursor, ")", "')' after the last node");
    header->resources_to = (size_t)(cursor->at - header->line);
}

/* After a comma comes either the count of communicators or, from Extrae, the next application. */
static bool starts_application(const Cursor *cursor)
{
    return *cursor->at == ',' && cursor->at[1 + strspn(cursor->at + 1, "0123456789")] == '(';
}

static bool parse_application(Header *header, Cursor *cursor, GArray *tasks, const char *path,
                              GError **error)
{
    uint64_t declared = expect_number(cursor, UINT64_MAX, "a task count");
    Application application = {.first_task = tasks->len};
    expect(cursor, "(", "'(' after the task count");
    do {
        Task task = {.application = header->application_count,
                     .first_thread = header->thread_count};
        task.thread_count = expect_number(cursor, HEADER_THREADS_MAX - header->thread_count,
                                          "a thread count, up to 4194304 in all");
        expect(cursor, ":", "':' between a task's threads and its node");
        task.node = expect_number(cursor, UINT32_MAX, "a node number");
        application.task_count++;
        if (!cursor->expected && task.thread_count == 0)
            return fail_at(error, path, 1,
                           "task %u has no threads, which is the mark of a failed merge; "
                           "run mpi2prv again with the files of all tasks",
                           application.task_count);
        header->thread_count += task.thread_count;
        g_array_append_val(tasks, task);
    } while (accept(cursor, ","));
    expect(cursor, ")", "')' after the last task");
    if (!cursor->expected && declared != application.task_count)
        return fail_at(error, path, 1, "the header declares %" PRIu64 " tasks but lists %u",
                       declared, application.task_count);
    if (!starts_application(cursor) && accept(cursor, ","))
        expect_number(cursor, UINT64_MAX, "a communicator count");
    header->applications[header->application_count++] = application;
    return true;
}

static bool parse_applications(Header *header, Cursor *cursor, const char *path, GError **error)
{
    uint32_t count =
        expect_number(cursor, HEADER_THREADS_MAX, "an application count up to 4194304");
    if (count == 0 && !cursor->expected)
        cursor->expected = "at least one application";
    header->applications = g_new(Application, count);
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    bool ok = true;
    while (ok && header->application_count < count && !cursor->expected) {
        expect(cursor, starts_application(cursor) ? "," : ":", "':' and an application");
        ok = parse_application(header, cursor, tasks, path, error);
    }
    header->task_count = tasks->len;
    header->tasks = (Task *)g_array_free(tasks, FALSE);
    return ok;
}

static void communicator_clear(void *communicator)
{
    g_free(((Communicator *)communicator)->tasks);
}

Header *header_parse(const char *path, const char *line, GError **error)
{
    const char *date_end = strchr(line, ')');
    if (!g_str_has_prefix(line, "#Paraver") || !date_end) {
        fail_at(error, path, 1, "not a Paraver trace: it must start with '#Paraver (date):'");
        return NULL;
    }
    g_autoptr(Header) header = g_new0(Header, 1);
    header->line = g_strchomp(g_strdup(line));
    header->line_count = 1;
    header->preamble = g_string_new(NULL);
    header->communicators = g_array_new(FALSE, FALSE, sizeof(Communicator));
    g_array_set_clear_func(header->communicators, communicator_clear);

    Cursor cursor = {header->line + (date_end - line) + 1};
    expect(&cursor, ":", "':' after the date");
    parse_end_time(header, &cursor);
    expect(&cursor, ":", "':' after the end time");
    parse_nodes(header, &cursor);
    expect(&cursor, ":", "':' after the nodes");
    if (!parse_applications(header, &cursor, path, error))
        return NULL;
    if (cursor.expected || *cursor.at) {
        fail_at(error, path, 1, "bad header: expected %s at column %td",
                cursor.expected ? cursor.expected : "the end of the line",
                cursor.at - header->line + 1);
        return NULL;
    }
    header->thread_tasks = g_new(uint32_t, header->thread_count);
    for (uint32_t task = 0; task < header->task_count; task++)
        for (uint32_t i = 0; i < header->tasks[task].thread_count; i++)
            header->thread_tasks[header->tasks[task].first_thread + i] = task;
    return g_steal_pointer(&header);
}

void header_free(Header *header)
{
    g_free(header->line);
    g_string_free(header->preamble, TRUE);
    g_free(header->applications);
    g_free(header->tasks);
    g_free(header->thread_tasks);
    g_free(header->nodes);
    g_array_unref(header->communicators);
    g_free(header->cut_original);
    g_free(header);
}

bool header_is_remark(char first)
{
    return first && strchr("#cCiI", first);
}

/* #DATE:CUTTER:ORIGINAL:"path":offset:begin:end. Each cut of a cut adds a line. */
static void parse_cutter_line(Header *header, const char *line)
{
    if (!strstr(line, ":CUTTER:"))
        return;
    header->cut_count++;
    const char *open = strchr(line, '"');
    const char *close = strrchr(line, '"');
    bool named = open && close > open && close[1] == ':';
    if (!header->cut_original)
        header->cut_original = named ? g_strndup(open + 1, close - open - 1) : g_strdup("");
    uint64_t offset = named ? g_ascii_strtoull(close + 2, NULL, 10) : 0;
    if (offset <= (uint64_t)((INT64_MAX / 2 - header->cut_offset_ns) / header->tick_ns))
        header->cut_offset_ns += (int64_t)offset * header->tick_ns;
}

static bool parse_communicator(Header *header, const char *path, const char *line, GError **error)
{
    Cursor cursor = {line + 1};
    expect(&cursor, ":", "':'");
    uint32_t application = expect_number(&cursor, header->application_count, "an application");
    Communicator communicator = {.application = MAX(application, 1) - 1};
    const Application *owner = &header->applications[communicator.application];
    expect(&cursor, ":", "':'");
    communicator.id = (int64_t)expect_number(&cursor, UINT64_MAX, "the communicator's number");
    expect(&cursor, ":", "':'");
    uint32_t size = expect_number(&cursor, MIN(strlen(line), UINT32_MAX), "the number of tasks");
    communicator.tasks = g_new(uint32_t, size);
    for (uint32_t i = 0; i < size && !cursor.expected; i++) {
        expect(&cursor, ":", "as many tasks as the line declares");
        /* Old tracers write -1 for a missing task, and a cut trace lists tasks that it lacks. */
        bool missing = accept(&cursor, "-");
        uint64_t task = expect_number(&cursor, UINT64_MAX, "a task");
        if (!missing && task - 1 < owner->task_count)
            communicator.tasks[communicator.task_count++] = owner->first_task + task - 1;
    }
    g_array_append_val(header->communicators, communicator);
    return !cursor.expected ||
           fail_at(error, path, header->line_count, "bad communicator: expected %s at column %td",
                   cursor.expected, cursor.at - line + 1);
}

bool header_add_line(Header *header, const char *path, const char *line, GError **error)
{
    header->line_count++;
    if (!*line)
        return true;
    g_string_append_c(g_string_append(header->preamble, line), '\n');
    if (*line == '#')
        parse_cutter_line(header, line);
    return g_ascii_tolower(*line) != 'c' || parse_communicator(header, path, line, error);
}
