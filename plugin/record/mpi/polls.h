/*
 * Probes and tests. A loop can make millions a second, so those that find nothing are only counted.
 * But a thread that does nothing else is waiting: such a spin is recorded as one call.
 */
#pragma once

#include "record/mpi/module.h"

typedef struct {
    int64_t begin_ns;
    bool is_in_spin; /* whose call has begun */
} Poll;

/* Just before the library's call. One of the next two follows it. */
Poll poll_begin(const MpiCall *call);
void poll_miss(const MpiCall *call, Poll poll);
/* Records the call's beginning unless that is done, and returns the time of this poll. */
int64_t poll_hit(const MpiCall *call, Poll poll);
