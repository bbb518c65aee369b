/*
 * Gives a communicator one identity on all its ranks, without a message: from its members, and from
 * how many with those members came before it; or for a duplicate, from its original and how many
 * duplicates came before. So a run in which only some ranks are recorded works.
 */
#pragma once

#include "record/mpi/module.h"

#include <mpi.h>

typedef struct {
    int64_t identity; /* 0 in the stand-in for one that is not valid */
    int rank, size;
    bool is_inter;
    int peer_count;
    const int *peers; /* their ranks in MPI_COMM_WORLD; never freed */
} Communicator;

/* After MPI_Init. Returns MPI_COMM_WORLD. */
const Communicator *communicators_start(const MpiCall *call);
/* For one that has just been made. Call these two while no moment is open. */
void communicator_add(const MpiCall *call, MPI_Comm handle);
/* Never NULL. It lives until the program frees the communicator. */
const Communicator *communicator_find(const MpiCall *call, MPI_Comm handle);

/* Negative for MPI_PROC_NULL, and for a process of another MPI_COMM_WORLD. */
static inline int communicator_world_rank(const Communicator *communicator, int rank)
{
    return rank >= 0 && rank < communicator->peer_count ? communicator->peers[rank] : -1;
}
