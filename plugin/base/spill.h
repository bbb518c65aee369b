/* Memory that is backed by unlinked temporary files, so that it need not stay resident. */
#pragma once

#include "base/error.h"

typedef struct Spill Spill;

/* Starts a thread that drops the spill's pages whenever the process nears `limit_bytes`. */
Spill *spill_new(size_t limit_bytes);
/* Every mapping must have been unmapped. */
void spill_free(Spill *spill);

/* Does that thread's work if it is late, as it can be on a busy machine. Thread-safe and cheap. */
void spill_trim(Spill *spill);

/* Returns zeroed memory whose disk space is reserved, or NULL. Both are thread-safe. */
MUST_CHECK void *spill_map(Spill *spill, size_t bytes, GError **error);
void spill_unmap(Spill *spill, void *memory);
