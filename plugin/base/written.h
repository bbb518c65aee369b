/*
 * Which files of a folder prvroof wrote under names of its own choice. The list is the file
 * .prvroof-written-UID there. Without it, every file is taken for the user's.
 */
#pragma once

#include "base/error.h"

/* Lists files of one folder as they are now. A failure only leaves them unlisted. */
void written_add(const char *const *paths, size_t count);
/* Whether a file is listed, and has not been changed since. */
bool written_is_unchanged(const char *path);
