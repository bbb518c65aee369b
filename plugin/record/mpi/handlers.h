/* The handlers that mpi_calls.def names, and what they share. */
#pragma once

#include "record/mpi/module.h"

#include <mpi.h>
#include <stddef.h>

/* NOLINTBEGIN(readability-redundant-declaration): calls share handlers */
#define MPI_CALL(name, stored, value, type, state, handler) int handler(const MpiCall *call);
#include "record/mpi_calls.def"
#undef MPI_CALL
/* NOLINTEND(readability-redundant-declaration) */

/* Whether several threads may be in MPI at once, so that what they share needs a lock. */
extern bool calls_may_overlap;

/* Argument `index` of the call, from 0. Handles are pointers or integers, as the library likes. */
#define ARGUMENT(Type, index) ((Type)call->words[index])

static inline int64_t call_count(const MpiCall *call, int index)
{
    return call->has_large_counts ? ARGUMENT(MPI_Count, index) : ARGUMENT(int, index);
}

/*
 * Each opens the moment at which the call begins or returns, as MpiRecorder.open does. A poll is
 * recorded only once it has succeeded, so its beginning is in the past.
 */
bool call_begin(const MpiCall *call, int64_t past_ns);
bool call_return(const MpiCall *call);
/* The same, for moments with no other records. The first returns the time. */
int64_t call_mark_begin(const MpiCall *call, int64_t past_ns);
void call_mark_return(const MpiCall *call);

/* Makes the call, and records its return. */
int call_finish(const MpiCall *call);

int64_t count_bytes(int64_t count, MPI_Datatype type);
