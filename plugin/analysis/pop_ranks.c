#include "analysis/pop_ranks.h"

#include "base/ranks.h"

static void share_cells(const Trace *trace, PopCells *cells)
{
    const Job *job = trace->job;
    ThreadRange own = trace_share(trace, job_rank(job));
    g_auto(Parcel) sent = {0};
    for (uint32_t i = own.first; i < own.end; i++) {
        parcel_add(job, &sent, &cells[i].count, sizeof cells[i].count);
        parcel_add(job, &sent, cells[i].at, cells[i].count * sizeof(PopCell));
    }
    g_autoptr(Parcels) all = ranks_share(job, sent.bytes.at, sent.bytes.count);
    for (int rank = 0; rank < all->count; rank++) {
        size_t count;
        for (uint32_t i = trace_share(trace, rank).first;
             rank != job_rank(job) && parcel_take(&all->at[rank], &count, sizeof count); i++) {
            column_resize(job->pool, &cells[i], count);
            parcel_take(&all->at[rank], cells[i].at, count * sizeof(PopCell));
            cells[i].count = count;
        }
    }
}

static int owner_of_task(const Trace *trace, uint32_t task)
{
    return trace_owner(trace, trace->header->tasks[task].first_thread);
}

static void gather_calls(const Trace *trace, RankCalls *tasks)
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
        RankCalls sent;
        if (!parcel_take(parcel, &sent, sizeof sent))
            continue;
        column_resize(job->pool, &tasks[i].calls, sent.calls.count);
        sent.calls.at = tasks[i].calls.at;
        sent.calls.capacity = sent.calls.count;
        parcel_take(parcel, sent.calls.at, sent.calls.count * sizeof(MpiCall));
        tasks[i] = sent;
    }
}

void pop_gather(PopWalk *walk, PopThread *threads)
{
    const Trace *trace = walk->selection->trace;
    ranks_merge(trace->job, threads, trace->header->thread_count * sizeof *threads);
    region_sums_add_other_ranks(&walk->sums, trace->job);
    share_cells(trace, walk->cells);
    gather_calls(trace, walk->ranks);
}
