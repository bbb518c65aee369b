/*
 * The processes of one job under MPI. A job without ranks is one rank of one, so code that shares
 * its results this way runs unchanged in both.
 *
 * The ranks_* functions are MPI collectives: every rank must call the same ones in the same order,
 * outside parallel regions. Once any rank has failed they deliver nothing, and no output is
 * committed.
 */
#pragma once

#include "base/column.h"
#include "base/job.h"

typedef struct Ranks {
    int rank, count;
    int count_on_node;
    /* Sends to one rank while receiving from another; -1 is nobody. */
    void (*swap)(int to, const void *out, size_t out_bytes, int from, void *in, size_t in_bytes);
    int (*least)(int value); /* over all ranks */

    int failed_rank; /* the lowest that has failed; `count` while none has */
} Ranks;

static inline int job_rank(const Job *job)
{
    return job->ranks ? job->ranks->rank : 0;
}

static inline int job_rank_count(const Job *job)
{
    return job->ranks ? job->ranks->count : 1;
}

/* Whether no rank has failed. A rank that fails calls it once, with `ok` false. */
bool ranks_agree(Ranks *ranks, bool ok);
/* The one that is no collective: fails if an earlier collective found a failed rank. */
MUST_CHECK bool ranks_check(const Job *job, GError **error);

/* Bytes for another rank. A zeroed parcel is empty. */
typedef struct {
    COLUMN(char) bytes;
    size_t taken;
} Parcel;

void parcel_add(const Job *job, Parcel *parcel, const void *bytes, size_t count);
/* Copies out the next bytes; false if there are no more. */
bool parcel_take(Parcel *parcel, void *bytes, size_t count);
void parcel_clear(Parcel *parcel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parcel, parcel_clear)

/* One parcel for each rank. */
typedef struct {
    int count;
    Parcel at[];
} Parcels;

Parcels *parcels_new(const Job *job);
void parcels_free(Parcels *parcels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parcels, parcels_free)

/* Sends each parcel to its rank, leaving in its place the one that came from that rank. */
void ranks_exchange(const Job *job, Parcels *parcels);
/* What every rank passed, this one included. */
Parcels *ranks_share(const Job *job, const void *bytes, size_t count);
/* Whether every rank passed the same number. */
bool ranks_concur(const Job *job, uint64_t number);
/* Replaces each number by its sum over all ranks. */
void ranks_sum(const Job *job, uint64_t *numbers, size_t count);
/* For an array of which each rank filled its own items and left the others zeroed: fills all. */
void ranks_merge(const Job *job, void *items, size_t bytes);
