/* The transfers that wait behind requests. Any thread may make these calls. */
#pragma once

#include "record/mpi/transfers.h"

enum {
    FEW_REQUESTS = 32
};

typedef struct {
    const MPI_Request *handles; /* the program's own array */
    int count;                  /* 0 if they cannot be followed */
    Transfer **transfers;       /* NULL for a request that is not known */
    Transfer *few[FEW_REQUESTS];
} TakenRequests;

void request_remember(MPI_Request handle, const Transfer *transfer);

/*
 * These enclose a call that may free requests or give them new handles. Afterward would be too late
 * to look them up: MPI may have given a freed handle to another thread.
 */
void requests_take(TakenRequests *taken, const MPI_Request *handles, int count);
/* Forgets those that have become MPI_REQUEST_NULL. */
void requests_put_back(TakenRequests *taken);
