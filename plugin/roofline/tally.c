#include "roofline/tally.h"

#include "base/ranks.h"

#include <string.h>

void tally_init(Tally *tally, const Selection *selection)
{
    *tally = (Tally){.pool = selection->trace->job->pool,
                     .row_length = SUM_COUNTERS + 2 * selection->counters->summed_count,
                     .most_threads = 1};
}

void tally_clear(Tally *tally)
{
    intmap_clear(&tally->rows);
    column_clear(&tally->regions);
    column_clear(&tally->sums);
}

static inline Exact *row_of(Tally *tally, int64_t region)
{
    uint32_t row = intmap_number(&tally->rows, region);
    if (G_UNLIKELY(row == tally->regions.count)) {
        column_push(tally->pool, &tally->regions, region);
        column_reserve(tally->pool, &tally->sums, tally->row_length);
        memset(tally->sums.at + tally->sums.count, 0, tally->row_length * sizeof(Exact));
        tally->sums.count += tally->row_length;
    }
    return tally->sums.at + row * tally->row_length;
}

static void add_software_notes(Tally *tally, Exact *sums, const Picker *picker, Exact time)
{
    const Counters *counters = picker->selection->counters;
    uint32_t threads = burst_threads(counters, picker->burst);
    tally->most_threads = MAX(tally->most_threads, threads);
    sums[SUM_EXTRA_THREAD_NS] += time * (threads - 1);
    if (counts_sum(counters, &picker->burst->counts, TERM_LEAST_BYTES) > 0)
        sums[SUM_LEAST_BYTES_NS] += time;
}

static inline Exact *add_part(Tally *tally, const Picker *picker, const Part *part)
{
    const Counters *counters = picker->selection->counters;
    const Burst *burst = picker->burst;
    int64_t duration_ns = burst->end_ns - burst->begin_ns;
    double weight =
        part->duration_ns == duration_ns ? 1 : (double)part->duration_ns / (double)duration_ns;
    Exact time = exact_from_integer((uint64_t)part->duration_ns);
    Exact *sums = row_of(tally, part->region);

    sums[SUM_NS] += time;
    if (burst->running_ns < duration_ns)
        sums[SUM_WAITING_NS] += exact_from_real((double)(duration_ns - burst->running_ns) * weight);
    if (!isnan(picker->work.bytes)) {
        sums[SUM_BYTES] += exact_from_real(picker->work.bytes * weight);
        sums[SUM_MOVES] += exact_from_real(picker->work.moves * weight);
    }
    CounterMask summed = ((CounterMask)1 << counters->summed_count) - 1;
    bool complete = counts_have(&burst->counts, summed);
    if (complete)
        sums[SUM_COMPLETE_NS] += time;
    for (CounterMask left = burst->counts.present & summed; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        sums[SUM_COUNTERS + 2 * i] += exact_from_real(burst->counts.at[i] * weight);
        if (!complete)
            sums[SUM_COUNTERS + 2 * i + 1] += time;
    }
    if (counters->software)
        add_software_notes(tally, sums, picker, time);
    return sums;
}

void tally_add(Tally *tally, const Picker *picker)
{
    const Part *parts = picker->parts.at, *main_part = picker_main_part(picker);
    bool shared = false;
    for (size_t i = 1; i < picker->parts.count; i++)
        shared |= parts[i].region != parts[0].region;
    for (size_t i = 0; i < picker->parts.count; i++) {
        Exact *sums = add_part(tally, picker, &parts[i]);
        sums[SUM_BURSTS] += exact_from_integer(&parts[i] == main_part);
        if (shared)
            sums[SUM_SHARED_NS] += exact_from_integer((uint64_t)parts[i].duration_ns);
    }
}

static void tally_add_row(Tally *tally, int64_t region, const Exact *sums)
{
    Exact *row = row_of(tally, region);
    for (size_t i = 0; i < tally->row_length; i++)
        row[i] += sums[i];
}

void tally_merge(Tally *tally, const Tally *other)
{
#pragma omp critical(tally_merge)
    {
        for (size_t row = 0; row < other->regions.count; row++)
            tally_add_row(tally, other->regions.at[row], tally_row(other, row));
        tally->most_threads = MAX(tally->most_threads, other->most_threads);
    }
}

static void add_other_ranks(Tally *tally, const Job *job)
{
    size_t row_bytes = tally->row_length * sizeof(Exact);
    g_auto(Parcel) own = {0};
    parcel_add(job, &own, &tally->most_threads, sizeof tally->most_threads);
    for (size_t row = 0; row < tally->regions.count; row++) {
        parcel_add(job, &own, &tally->regions.at[row], sizeof(int64_t));
        parcel_add(job, &own, tally_row(tally, row), row_bytes);
    }
    g_autoptr(Parcels) all = ranks_share(job, own.bytes.at, own.bytes.count);
    g_autofree Exact *sums = g_malloc(row_bytes);
    for (int rank = 0; rank < all->count; rank++) {
        uint32_t most_threads;
        if (rank == job_rank(job) ||
            !parcel_take(&all->at[rank], &most_threads, sizeof most_threads))
            continue;
        tally->most_threads = MAX(tally->most_threads, most_threads);
        for (int64_t region; parcel_take(&all->at[rank], &region, sizeof region) &&
                             parcel_take(&all->at[rank], sums, row_bytes);)
            tally_add_row(tally, region, sums);
    }
}

void tally_add_selection(Tally *tally, const Selection *selection)
{
    int workers = selection_workers(selection);
    uint32_t threads = selection->trace->header->thread_count;
    uint32_t pieces = ((uint32_t)workers + threads - 1) / threads;
#pragma omp parallel num_threads(workers)
    {
        g_auto(Picker) picker = {0};
        g_auto(Tally) own;
        tally_init(&own, selection);
#pragma omp for schedule(dynamic, selection_chunk(selection)) nowait
        for (uint32_t i = 0; i < threads * pieces; i++) {
            for (picker_restart_piece(&picker, selection, i / pieces, i % pieces, pieces);
                 picker_next(&picker);)
                tally_add(&own, &picker);
        }
        tally_merge(tally, &own);
    }
    if (selection->trace->job->ranks)
        add_other_ranks(tally, selection->trace->job);
}
