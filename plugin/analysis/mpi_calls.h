/* The MPI calls of a rank, as the replay needs them. */
#pragma once

#include "run/spans.h"

typedef enum {
    CALL_LOCAL,
    CALL_BLOCKING_SEND,
    CALL_WAIT_ONE, /* completes one request */
    CALL_WAIT_MANY,
    CALL_COLLECTIVE,
    CALL_NONBLOCKING_COLLECTIVE,
} CallKind;

typedef struct {
    int64_t enter_ns, exit_ns;
    int64_t work_before_ns, work_after_ns; /* the rank's work so far, at those two times */
    uint32_t communicator;                 /* 0 if the trace does not say */
    uint32_t signals, awaits;              /* the replay's lists of links */
    uint8_t kind;
    bool waits_for_all; /* in a collective: all but those who only feed a reduction */
    bool is_barrier;    /* on a real network too, it cannot end before all have begun */
    bool needs_message; /* a blocking send or receive */
} MpiCall;

typedef struct {
    COLUMN(MpiCall) calls;
    int64_t work_ns;
    bool has_point_to_point;
} RankCalls;

/* The event types that tell of calls; they end with 0. */
extern const int64_t mpi_calls_types[];

/*
 * All calls of a thread. `slots` are those of mpi_calls_types. `work` is what advances the thread's
 * clock in the replay, so a call outside the judged range costs nothing there.
 */
RankCalls mpi_calls_read(const Trace *trace, uint32_t thread, const bool *slots, const Spans *work);

/* How much of `traced` lies outside the calls. If `is_work`, that time becomes the rank's work. */
int64_t mpi_calls_time_outside_ns(RankCalls *rank, const Spans *traced, bool is_work);
