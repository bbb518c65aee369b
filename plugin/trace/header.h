/* The start of a .prv: the #Paraver line, and the comment and communicator lines after it. */
#pragma once

#include "base/error.h"

enum {
    HEADER_THREADS_MAX = 1 << 22,
    HEADER_CPUS_MAX = (1 << 24) - 1,
    THREAD_NAME_BYTES = 32,
};

/* Numbers in these structures count from 0, unless their comment says otherwise. */
typedef struct {
    uint32_t first_task, task_count;
} Application;

typedef struct {
    uint32_t application, first_thread, thread_count;
    uint32_t node; /* as in the file: from 1, and 0 for none */
} Task;

typedef struct {
    uint32_t first_cpu, cpu_count;
} Node;

typedef struct {
    uint32_t application;
    int64_t id;
    uint32_t *tasks; /* indices into Header.tasks */
    uint32_t task_count;
} Communicator;

typedef struct {
    char *line;                          /* without byte-order mark and line end */
    size_t end_time_from, end_time_to;   /* where the end time's digits are in `line` */
    size_t resources_from, resources_to; /* likewise NODES[(cpus,...)] */
    GString *preamble;                   /* the lines up to the first record, each ending in LF */
    uint64_t line_count;                 /* of the file, up to the first record */

    int64_t tick_ns; /* the file's unit of time */
    int64_t end_ns;  /* as declared: records may go beyond it */

    Application *applications;
    Task *tasks;
    uint32_t *thread_tasks; /* the task of each thread */
    Node *nodes;            /* after a bare node count, each has one CPU */
    uint32_t application_count, task_count, thread_count, node_count, cpu_count;
    GArray *communicators;

    /* From the CUTTER lines: NULL and 0 in a trace that was not cut. */
    uint32_t cut_count;
    char *cut_original;
    int64_t cut_offset_ns; /* add it to get the original's times */
} Header;

MUST_CHECK Header *header_parse(const char *path, const char *line, GError **error);
/* Whether a line that starts with `first` is a comment or a communicator. */
bool header_is_remark(char first);
/* Takes the file's next line, which is blank or a remark. */
MUST_CHECK bool header_add_line(Header *header, const char *path, const char *line, GError **error);
void header_free(Header *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Header, header_free)

/* The index of a thread that is numbered from 1, as in records; -1 if there is none. */
static inline int64_t header_find_thread(const Header *header, uint64_t application, uint64_t task,
                                         uint64_t thread)
{
    if (application - 1 >= header->application_count)
        return -1;
    const Application *owner = &header->applications[application - 1];
    if (task - 1 >= owner->task_count)
        return -1;
    const Task *parent = &header->tasks[owner->first_task + task - 1];
    return thread - 1 < parent->thread_count ? (int64_t)(parent->first_thread + thread - 1) : -1;
}

/* Writes "1.2.1" with the given separator, without a NUL, into THREAD_NAME_BYTES; gives the end. */
char *header_print_thread(const Header *header, char *out, uint32_t thread, char separator);

/* The most threads, or else tasks, that any one node runs. */
uint32_t header_most_per_node(const Header *header, bool threads);

/*
 * Parses a list such as "1.1.1,1.3-8,2" (application.task.thread; each part a number, a range or
 * *; missing parts mean all). Returns a new array with one flag a thread, of which at least one is
 * set, or a usage error.
 */
MUST_CHECK bool *header_select_threads(const Header *header, const char *list, GError **error);
