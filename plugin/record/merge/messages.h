/* A recording's MPI calls and communicators, and the matching of its sends to its receives. */
#pragma once

#include "base/column.h"
#include "base/intmap.h"
#include "base/job.h"

enum {
    MPI_CALL_VALUES = 512
};

typedef struct {
    const char *name;
    uint32_t value, type, state;
} MpiCallKind;

/* By the number that recordings store; NULL if there is no such call. */
const MpiCallKind *mpi_call_kind(int64_t stored);

typedef struct {
    int64_t order; /* a send's time; a receive's turn in its process */
    const struct Track *track;
    uint32_t communicator;
    int32_t peer, tag;
    int64_t bytes;                  /* of a send */
    int64_t posted_ns, received_ns; /* of a receive */
} MessageEnd;

typedef struct {
    int64_t sent_ns, posted_ns, received_ns, bytes, tag;
    const struct Track *sender, *receiver;
} MatchedMessage;

typedef COLUMN(MatchedMessage) MatchedMessages;

/* A rank's part in a collective call that none can leave before all have entered it. */
typedef struct {
    int64_t begin_ns, end_ns;
    const struct Track *track;
    uint32_t communicator;
    int64_t key; /* the same for all the parts of one call, once they are numbered */
} Meeting;

/* A zeroed one is empty. */
typedef struct {
    bool has_call[MPI_CALL_VALUES]; /* by stored number */
    GPtrArray *communicators;       /* by number - 1: each a GArray of uint32_t, the world ranks */
    IntMap numbers;
    COLUMN(MessageEnd) sends, receives;
    MatchedMessages matched;  /* by the time of sending */
    COLUMN(Meeting) meetings; /* only where there are several nodes */
} Messages;

/* The number, from 1, for the recorder's identity of a communicator. */
uint32_t messages_number_communicator(Messages *messages, int64_t identity);
/* Once the processes have their applications. Uses the sends and receives up. */
void messages_match(Messages *messages, const Job *job, Pool *pool);
void messages_clear(Messages *messages);
