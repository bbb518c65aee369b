/* Naming, counting and choosing the threads of a header. */
#include "trace/header.h"

#include "base/print.h"

#include <string.h>

enum {
    LEVELS = 3
};

typedef struct {
    uint64_t first, last;
} Range;

/* Application, task and thread, from 1. */
static void thread_numbers(const Header *header, uint32_t thread, uint32_t numbers[LEVELS])
{
    const Task *task = &header->tasks[header->thread_tasks[thread]];
    numbers[0] = task->application + 1;
    numbers[1] =
        header->thread_tasks[thread] - header->applications[task->application].first_task + 1;
    numbers[2] = thread - task->first_thread + 1;
}

char *header_print_thread(const Header *header, char *out, uint32_t thread, char separator)
{
    uint32_t numbers[LEVELS];
    thread_numbers(header, thread, numbers);
    for (int level = 0; level < LEVELS; level++) {
        if (level > 0)
            *out++ = separator;
        out = print_u64(out, numbers[level]);
    }
    return out;
}

uint32_t header_most_per_node(const Header *header, bool threads)
{
    g_autofree uint32_t *counts = g_new0(uint32_t, header->node_count + 1);
    uint32_t most = 0;
    for (uint32_t i = 0; i < header->task_count; i++) {
        const Task *task = &header->tasks[i];
        uint32_t *count = &counts[MIN(task->node, header->node_count)];
        *count += threads ? task->thread_count : 1;
        most = MAX(most, *count);
    }
    return most;
}

static bool parse_range(char *text, Range *range)
{
    if (strcmp(text, "*") == 0)
        return true;
    char *dash = strchr(text, '-');
    if (dash)
        *dash = '\0';
    return g_ascii_string_to_unsigned(text, 10, 1, UINT32_MAX, &range->first, NULL) &&
           g_ascii_string_to_unsigned(dash ? dash + 1 : text, 10, range->first, UINT32_MAX,
                                      &range->last, NULL);
}

static bool select_pattern(const Header *header, const char *pattern, bool *selected,
                           GError **error)
{
    Range ranges[LEVELS] = {{1, UINT32_MAX}, {1, UINT32_MAX}, {1, UINT32_MAX}};
    g_auto(GStrv) parts = g_strsplit(pattern, ".", LEVELS);
    for (int level = 0; parts[level]; level++)
        if (!parse_range(parts[level], &ranges[level]))
            return fail_usage(error, "'%s' does not name threads; write 1.2.1, 1.1-4 or 1.*.1",
                              pattern);
    bool any = false;
    for (uint32_t thread = 0; thread < header->thread_count; thread++) {
        uint32_t numbers[LEVELS];
        thread_numbers(header, thread, numbers);
        bool inside = true;
        for (int level = 0; level < LEVELS; level++)
            inside &= numbers[level] >= ranges[level].first && numbers[level] <= ranges[level].last;
        selected[thread] |= inside;
        any |= inside;
    }
    char last[THREAD_NAME_BYTES];
    *header_print_thread(header, last, header->thread_count - 1, '.') = '\0';
    return any || fail_usage(error,
                             "no thread matches '%s'; the trace has 1.1.1 to %s "
                             "(application.task.thread)",
                             pattern, last);
}

bool *header_select_threads(const Header *header, const char *list, GError **error)
{
    g_autofree bool *selected = g_new0(bool, header->thread_count);
    g_auto(GStrv) patterns = g_strsplit(*list ? list : "*", ",", -1);
    for (char **pattern = patterns; *pattern; pattern++)
        if (*g_strstrip(*pattern) && !select_pattern(header, *pattern, selected, error))
            return NULL;
    if (memchr(selected, true, header->thread_count))
        return g_steal_pointer(&selected);
    fail_usage(error, "'%s' names no thread; write 1.2.1, 1.1-4 or 1.*.1", list);
    return NULL;
}
