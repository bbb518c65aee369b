/* Replays the MPI calls on a network without latency and with infinite bandwidth. */
#pragma once

#include "analysis/mpi_calls.h"

typedef struct {
    int64_t elapsed_ns;
    uint64_t unmatched_messages, unmatched_collectives;
    uint64_t deadlocks; /* waits that were given up so that the replay could go on */
} Replay;

/* Uses up the calls' lists. `ranks` has one for each task. Always ends. */
Replay replay_run(const Trace *trace, Rank *ranks, Span period);
