#include "analysis/pop_ranks.h"

#include "base/ranks.h"

static void share_threads(const Trace *trace, PopThread *threads)
{
    ThreadRange own = trace_share(trace, job_rank(trace->job));
    g_autoptr(Parcels) all =
        ranks_share(trace->job, threads + own.first, (own.end - own.first) * sizeof *threads);
    for (int rank = 0; rank < all->count; rank++)
        parcel_take(&all->at[rank], threads + trace_share(trace, rank).first,
                    all->at[rank].bytes.count);
}

static int owner_of_task(const Trace *trace, uint32_t task)
{
    return trace_owner(trace, trace->header->tasks[task].first_thread);
}

static void gather_calls(const Trace *trace, Rank *tasks)
{
    const Job *job = trace->job;
    g_autoptr(Parcels) parcels = parcels_new(job);
    for (uint32_t i = 0; i < trace->header->task_count && job_rank(job) > 0; i++) {
        if (owner_of_task(trace, i) != job_rank(job))
            continue;
        parcel_add(job, &parcels->at[0], &tasks[i], sizeof tasks[i]);
        parcel_add(job, &parcels->at[0], tasks[i].calls.at, tasks[i].calls.count * sizeof(MpiCall));
    }
    ranks_exchange(job, parcels);
    for (uint32_t i = 0; i < trace->header->task_count && job_rank(job) == 0; i++) {
        Parcel *parcel = &parcels->at[owner_of_task(trace, i)];
        Rank sent;
        if (!parcel_take(parcel, &sent, sizeof sent))
            continue;
        column_resize(job->pool, &tasks[i].calls, sent.calls.count);
        sent.calls.at = tasks[i].calls.at;
        sent.calls.capacity = sent.calls.count;
        parcel_take(parcel, sent.calls.at, sent.calls.count * sizeof(MpiCall));
        tasks[i] = sent;
    }
}

void pop_gather(const Trace *trace, PopThread *threads, Rank *tasks)
{
    share_threads(trace, threads);
    gather_calls(trace, tasks);
}
