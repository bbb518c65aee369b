/* One side of a message. */
#pragma once

#include "record/mpi/communicators.h"

typedef struct {
    Communicator communicator;
    bool is_send;
    bool is_active; /* a receive that has been posted, and has not ended */
    int peer, tag;  /* of a send */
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

bool error_is_of_class(int code, int wanted);

/* A message that is too long for the buffer is an error, and is used up all the same. */
static inline bool receive_has_ended(int code)
{
    return code == MPI_SUCCESS || error_is_of_class(code, MPI_ERR_TRUNCATE);
}
