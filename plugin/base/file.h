/* Reading a file or pipe whole. */
#pragma once

#include "base/job.h"

#define FILE_ANY_SIZE SIZE_MAX

/*
 * The bytes, with a NUL after them, to be freed. Refuses more than `most_bytes`, which is a whole
 * number of MiB. Also makes the file an input of the job.
 */
MUST_CHECK char *file_read(Job *job, const char *path, size_t most_bytes, size_t *length,
                           GError **error);

/* Whether a regular file has exactly these bytes. */
bool file_holds(const char *path, const char *bytes, size_t length);

/* Like read, but gives fewer bytes than asked only at the end of the file. */
MUST_CHECK ssize_t file_read_fully(int file, char *out, size_t bytes);
