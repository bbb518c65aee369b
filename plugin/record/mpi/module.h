/* What the recorder and its MPI module know of each other. Only the module is linked with MPI. */
#pragma once

#include "record/raw.h"

#include <stdbool.h>

#define MPI_MODULE_SYMBOL "prvroof_mpi_module"

typedef struct {
    int64_t (*now_ns)(void);
    /*
     * Opens a moment at `past_ns`, or if that is 0 at the present. `caller` is 0 unless a call
     * begins here. If it returns true, add the moment's records and close it.
     */
    bool (*open)(int64_t past_ns, uintptr_t caller);
    void (*add)(RawKind kind, const int64_t *values, int count);
    /* Returns the moment's time. */
    int64_t (*close)(void);
    /* Leaves the open call to end at that time, which the thread's next moment will record. */
    void (*pause_spin)(int64_t end_ns);
    /* Takes that back. False if it is too late. */
    bool (*continue_spin)(void);
} MpiRecorder;

/* What the module keeps for each thread. The recorder holds it, since its own is faster to reach.
 */
typedef struct {
    int64_t misses, close_misses; /* polls that found nothing; those in a row with little between */
    int64_t miss_end_ns, credit_ns; /* see polls.c */
    int spin_number;                /* of the routine that began the last spin */
    intptr_t handle;                /* of the communicator that was used last */
    const void *communicator;
    unsigned communicators_freed; /* by then */
} MpiThread;

typedef struct {
    const MpiRecorder *recorder;
    MpiThread *thread;
    int number; /* in mpi_calls.def */
    void *function;
    intptr_t *words; /* its arguments, which a handler may change */
    uintptr_t caller;
    bool has_large_counts; /* it is the form whose name ends in _c */
} MpiCall;

typedef struct {
    int (*handle)(const MpiCall *call);
} MpiModule;

/* MPI_Sendrecv has the most arguments. */
static inline int mpi_call_library(const MpiCall *call)
{
    typedef intptr_t W;
    const W *w = call->words;
    return ((int (*)(W, W, W, W, W, W, W, W, W, W, W, W))call->function)(
        w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11]);
}
