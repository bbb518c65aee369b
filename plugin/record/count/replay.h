/* Runs what tracing copies wrote through the cache model. */
#pragma once

#include "record/count/copier.h"

/*
 * Each takes the passes from `words` on that are of one block, adds them to `seen`, and returns the
 * words after them. The second leaves out L1 and L2, and is several times as fast.
 */
const uint64_t *replay_in_all_levels(Caches *caches, const uint64_t *words, const uint64_t *end,
                                     Sighting *seen);
const uint64_t *replay_in_l3(Caches *caches, const uint64_t *words, const uint64_t *end,
                             Sighting *seen);
