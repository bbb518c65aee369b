/* One side of a message, and those that wait behind a request. */
#pragma once

#include "record/mpi/communicators.h"

typedef struct {
    Communicator communicator;
    bool is_send, is_persistent;
    bool is_active;
    int peer, tag; /* of a send */
    int64_t bytes;
    int64_t posted_ns, turn; /* of a receive */
} Transfer;

/* From the count, type, peer and tag that start at argument `first`. */
Transfer transfer_send(const MpiCall *call, int first, MPI_Comm handle);
Transfer transfer_receive(const MpiCall *call, MPI_Comm handle);
/* Receives are matched in the order in which they are posted. */
void transfer_post(Transfer *receive, int64_t time_ns);

/* Both add to the open moment. */
void transfer_record_send(const MpiCall *call, const Transfer *send);
void transfer_record_receive(const MpiCall *call, const Transfer *receive,
                             const MPI_Status *status);

/* Gives the call a status to fill, where the program ignores it. Returns the one it will fill. */
MPI_Status *call_keep_status(const MpiCall *call, int index, MPI_Status *spare);

/* Both are thread-safe. */
void request_remember(MPI_Request request, const Transfer *transfer);
/* Gives the request's transfer, if it is known. Only a persistent one is kept, until it is freed.
 */
bool request_end(MPI_Request request, bool is_freed, Transfer *transfer);
