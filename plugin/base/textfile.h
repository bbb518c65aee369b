/* A text file that is small enough to read whole: .pcf, .row, .cfg, roofs, CSV. */
#pragma once

#include "base/job.h"

typedef struct {
    char *path;
    char *bytes; /* as saved; not known to be UTF-8 */
    size_t length;
    char *next;    /* the part not yet read; it starts after a byte-order mark */
    uint64_t line; /* the number of the line last returned */
} TextFile;

/* Also makes the file an input of the job. Refuses a file that holds a NUL byte. */
MUST_CHECK TextFile *textfile_open(Job *job, const char *path, GError **error);
/* For a kind that does not grow with the trace, so that a trace given in its place is not read. */
MUST_CHECK TextFile *textfile_open_within(Job *job, const char *path, size_t most_bytes,
                                          GError **error);
void textfile_free(TextFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextFile, textfile_free)

/* The next line without its LF or CRLF, or NULL. It lies in `bytes`, and may be changed. */
char *textfile_next_line(TextFile *file);

/* `text` after any UTF-8 byte-order mark. */
char *text_skip_bom(char *text);
/* The words between commas and white space, as a new vector. */
char **text_split_words(const char *text);
