#include "base/ranks.h"

bool ranks_agree(Ranks *ranks, bool ok)
{
    if (!ranks)
        return ok;
    if (ranks->failed_rank == ranks->count)
        ranks->failed_rank = ranks->least(ok ? ranks->count : ranks->rank);
    return ranks->failed_rank == ranks->count;
}

bool ranks_check(const Job *job, GError **error)
{
    return !job->ranks || job->ranks->failed_rank == job->ranks->count ||
           fail(error, "rank %d failed", job->ranks->failed_rank);
}

void parcel_add(const Job *job, Parcel *parcel, const void *bytes, size_t count)
{
    if (count == 0)
        return;
    column_reserve(job->pool, &parcel->bytes, count);
    memcpy(parcel->bytes.at + parcel->bytes.count, bytes, count);
    parcel->bytes.count += count;
}

bool parcel_take(Parcel *parcel, void *bytes, size_t count)
{
    if (count > parcel->bytes.count - parcel->taken)
        return false;
    if (count > 0)
        memcpy(bytes, parcel->bytes.at + parcel->taken, count);
    parcel->taken += count;
    return true;
}

void parcel_clear(Parcel *parcel)
{
    column_clear(&parcel->bytes);
    parcel->taken = 0;
}

Parcels *parcels_new(const Job *job)
{
    Parcels *parcels = g_malloc0(sizeof(Parcels) + (size_t)job_rank_count(job) * sizeof(Parcel));
    parcels->count = job_rank_count(job);
    return parcels;
}

void parcels_free(Parcels *parcels)
{
    for (int rank = 0; rank < parcels->count; rank++)
        parcel_clear(&parcels->at[rank]);
    g_free(parcels);
}

/* Sends `out` to a partner, and returns what the partner sends. */
static Parcel trade(const Job *job, int partner, const void *out, size_t out_bytes)
{
    Parcel in = {0};
    size_t in_bytes;
    job->ranks->swap(partner, &out_bytes, sizeof out_bytes, partner, &in_bytes, sizeof in_bytes);
    column_reserve(job->pool, &in.bytes, in_bytes);
    in.bytes.count = in_bytes;
    job->ranks->swap(partner, out, out_bytes, partner, in.bytes.at, in_bytes);
    return in;
}

/* In each round the ranks pair off, and over all rounds each meets every rank, itself too. */
static int partner_in_round(const Job *job, int round)
{
    return (round + job_rank_count(job) - job_rank(job)) % job_rank_count(job);
}

void ranks_exchange(const Job *job, Parcels *parcels)
{
    bool going = ranks_agree(job->ranks, true);
    for (int round = 0; round < parcels->count; round++) {
        int partner = partner_in_round(job, round);
        if (partner == job_rank(job))
            continue;
        g_auto(Parcel) out = parcels->at[partner];
        parcels->at[partner] =
            going ? trade(job, partner, out.bytes.at, out.bytes.count) : (Parcel){0};
    }
}

Parcels *ranks_share(const Job *job, const void *bytes, size_t count)
{
    Parcels *parcels = parcels_new(job);
    bool going = ranks_agree(job->ranks, true);
    for (int round = 0; round < parcels->count; round++) {
        int partner = partner_in_round(job, round);
        if (partner == job_rank(job))
            parcel_add(job, &parcels->at[partner], bytes, count);
        else if (going)
            parcels->at[partner] = trade(job, partner, bytes, count);
    }
    return parcels;
}

bool ranks_concur(const Job *job, uint64_t number)
{
    g_autoptr(Parcels) parcels = ranks_share(job, &number, sizeof number);
    bool same = true;
    for (int rank = 0; rank < parcels->count; rank++)
        for (uint64_t other; parcel_take(&parcels->at[rank], &other, sizeof other);)
            same &= other == number;
    return same;
}

void ranks_sum(const Job *job, uint64_t *numbers, size_t count)
{
    if (!job->ranks)
        return;
    g_autoptr(Parcels) parcels = ranks_share(job, numbers, count * sizeof *numbers);
    for (int rank = 0; rank < parcels->count; rank++) {
        uint64_t number;
        for (size_t i = 0;
             rank != job_rank(job) && parcel_take(&parcels->at[rank], &number, sizeof number); i++)
            numbers[i] += number;
    }
}

void ranks_merge(const Job *job, void *items, size_t bytes)
{
    if (!job->ranks)
        return;
    g_autoptr(Parcels) parcels = ranks_share(job, items, bytes);
    for (int rank = 0; rank < parcels->count; rank++)
        for (size_t i = 0; i < parcels->at[rank].bytes.count; i++)
            ((uint8_t *)items)[i] |= (uint8_t)parcels->at[rank].bytes.at[i];
}
