/* Replays the MPI calls on a network without latency and with infinite bandwidth. */
#pragma once

#include "analysis/matching.h"

typedef struct {
    int64_t elapsed_ns;
    MatchCounts counts;
    uint64_t deadlocks; /* waits that were given up so that the replay could go on */
} Replay;

/* Uses up the calls' lists. `ranks` has one for each task. Always ends. */
Replay replay_run(const Trace *trace, RankCalls *ranks, Span period);
