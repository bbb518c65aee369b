/* Whether the clocks of a trace's tasks agree. */
#pragma once

#include "trace/trace.h"

/* Of the messages between tasks that arrive before they are sent. */
typedef struct {
    uint64_t count;
    int64_t most_ns; /* by which one does */
} ClockSkew;

/* Needs the messages. All MPI ranks must call it. */
ClockSkew clocks_check(const Trace *trace);
/* As a new string; NULL if the clocks agree. */
char *clocks_describe(ClockSkew skew);
