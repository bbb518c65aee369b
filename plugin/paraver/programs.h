/* The user's own Paraver. */
#pragma once

#include "base/error.h"

/* "wxparaver" or "paramedir", in PARAVER_HOME or else on PATH, as a new string. */
MUST_CHECK char *paraver_find(const char *name, GError **error);

/*
 * Runs `paramedir` in the present environment on the bundled example. Fails, with what it said,
 * unless it writes what our own engine does.
 */
MUST_CHECK bool paraver_check(const char *paramedir, GError **error);
