/* Files that belong together. Nothing on disk changes until all of them are written. */
#pragma once

#include "base/output.h"

typedef struct Bundle Bundle;

Bundle *bundle_new(const Job *job);
/* Discards what was not committed. */
void bundle_free(Bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)

/* A file for the caller to write. It belongs to the bundle. */
MUST_CHECK Output *bundle_open(Bundle *bundle, const char *path, Replacing replacing,
                               GError **error);
MUST_CHECK bool bundle_add(Bundle *bundle, const char *path, Replacing replacing, const char *text,
                           size_t length, GError **error);
/* A file that the commit removes, if it is there and is no input. */
void bundle_supersede(Bundle *bundle, const char *path);

/* Names the files, the first that was opened last: where that one is, the others are too. */
MUST_CHECK bool bundle_commit(Bundle *bundle, GError **error);
