/* What sort of file a path holds, so that a result does not replace a file of another sort. */
#pragma once

#define FILE_KIND_TRACE "a trace"

/*
 * Both give words for a message, such as "an HTML page", which are equal for files of one kind; or
 * NULL for a file that is absent or empty. A gzip file is judged by what it holds.
 */

/* By its first bytes alone. */
const char *file_kind_by_content(const char *path);
/* By its first bytes or, where they are plain text, by the end of its name. */
const char *file_kind(const char *path);
