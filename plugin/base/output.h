/*
 * An output file that appears whole or not at all, and never replaces an input of the job.
 * "-" is standard output; devices and pipes are written directly. A name in .gz is compressed.
 */
#pragma once

#include "base/job.h"

typedef struct Output Output;

/* Which file an output may replace. That depends on who chose its name. */
typedef enum {
    REPLACE_SAME_KIND, /* the user did: any file of the result's own kind */
    REPLACE_OWN,       /* prvroof did: only its own earlier result, if that is unchanged */
    REPLACE_ANY,       /* the name follows from another, such as the .pcf of the user's .prv */
} Replacing;

bool output_is_standard(const char *path);
/* Where a path leads, as a new string: equal for all names of one file that is to be written. */
char *output_destination(const char *path);

/* Whether REPLACE_OWN can take this name. */
bool output_name_is_free(const char *path);
/* The check of REPLACE_SAME_KIND, ahead of the commit. `kind` is from base/file_kind.h. */
MUST_CHECK bool output_check_kind(const char *path, const char *kind, GError **error);

/* For a name that the user gave. */
MUST_CHECK Output *output_open(const Job *job, const char *path, GError **error);
MUST_CHECK Output *output_open_replacing(const Job *job, const char *path, Replacing replacing,
                                         GError **error);
/* Gives the file its name. */
MUST_CHECK bool output_commit(Output *output, GError **error);
/*
 * For files that belong together: none gets its name before all are closed without a fault.
 * Those of REPLACE_OWN must be in one folder.
 */
MUST_CHECK bool output_commit_all(Output *const *outputs, size_t count, GError **error);
/* Discards what was not committed. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

MUST_CHECK bool output_write(Output *output, const char *text, size_t length, GError **error);

/* output_write in two steps, of which workers may do the first (compressing) in parallel. */
void output_pack(const Output *output, GString *text);
MUST_CHECK bool output_write_packed(Output *output, const GString *packed, GError **error);

/* Appends block `number` to `text`. Called from several workers at once. */
typedef void (*BlockFormatter)(GString *text, size_t number, void *data);
/* Formats blocks in parallel and writes them in order. Aim at some 100 kB a block. */
MUST_CHECK bool output_write_blocks(Output *output, size_t count, BlockFormatter format, void *data,
                                    GError **error);

/*
 * Under MPI only the first rank's writes count, and they need not be made elsewhere. But between
 * these two calls each rank writes its own part, and the parts are joined in the order of the
 * ranks. Joining is an MPI collective (see base/ranks.h).
 */
void output_start_parts(Output *output);
MUST_CHECK bool output_join_parts(Output *output, GError **error);

/* Opens, writes and commits. */
MUST_CHECK bool output_save(const Job *job, const char *path, const GString *text, GError **error);
