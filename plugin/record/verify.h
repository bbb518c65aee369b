/* Tries counters on kernels whose work is known. */
#pragma once

#include "base/table.h"
#include "record/events.h"

/* A new table with a row for each name. `is_right` tells whether none was found wrong. */
Table *verify_counters(const PapiModule *papi, const GPtrArray *families, char *const *names,
                       bool *is_right);
