/* The names of threads, nodes and other objects in a .row. */
#pragma once

#include "base/job.h"

typedef struct {
    char *path;
    bool exists;
    struct {
        GHashTable *levels;
    } private;
} Row;

/* A file that does not exist gives an empty Row. */
MUST_CHECK Row *row_read(Job *job, const char *path, GError **error);
void row_free(Row *row);

/* `level` is the file's word, such as THREAD, TASK, NODE or CPU. NULL if there is no such name. */
const char *row_name(const Row *row, const char *level, size_t index);
