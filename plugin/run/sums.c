#include "run/sums.h"

#include "base/ranks.h"
#include "run/loops.h"

#include <string.h>

void region_sums_init(RegionSums *sums, const Selection *selection)
{
    *sums = (RegionSums){.pool = selection->trace->job->pool,
                         .row_length = SUM_COUNTERS + 2 * selection->counters->count,
                         .most_threads = 1};
}

void region_sums_clear(RegionSums *sums)
{
    intmap_clear(&sums->rows);
    column_clear(&sums->regions);
    column_clear(&sums->cells);
    g_clear_pointer(&sums->total, g_free);
}

static void add_row(RegionSums *sums, int64_t region)
{
    column_push(sums->pool, &sums->regions, region);
    column_reserve(sums->pool, &sums->cells, sums->row_length);
    memset(sums->cells.at + sums->cells.count, 0, sums->row_length * sizeof(Exact));
    sums->cells.count += sums->row_length;
}

static ALWAYS_INLINE Exact *row_of(RegionSums *sums, int64_t region)
{
    uint32_t row = intmap_number(&sums->rows, region);
    if (G_UNLIKELY(row == sums->regions.count))
        add_row(sums, region);
    return sums->cells.at + row * sums->row_length;
}

static void add_software_notes(RegionSums *sums, Exact *cells, const BurstWalk *walk, Exact time)
{
    const Counters *counters = walk->selection->counters;
    uint32_t threads = burst_threads(counters, walk->burst);
    sums->most_threads = MAX(sums->most_threads, threads);
    cells[SUM_EXTRA_THREAD_NS] += time * (threads - 1);
    if (counts_sum(counters, &walk->burst->counts, TERM_LEAST_BYTES) > 0)
        cells[SUM_LEAST_BYTES_NS] += time;
}

/* `are_whole`: the weight is 1, and the counts are whole numbers of 32 bits. */
static ALWAYS_INLINE void add_counts(Exact *cells, const Counters *counters, const Counts *counts,
                                     Work work, double weight, Exact time, bool are_whole)
{
    if (!isnan(work.bytes)) {
        cells[SUM_BYTES] += exact_from_real(work.bytes * weight);
        if (counters->counts_moves)
            cells[SUM_MOVES] += exact_from_real(work.moves * weight);
    }
    bool complete = counts->present == counters_all(counters);
    if (complete)
        cells[SUM_COMPLETE_NS] += time;
    if (G_LIKELY(complete && are_whole)) {
        for (unsigned i = 0, count = counters->count; i < count; i++)
            cells[SUM_COUNTERS + 2 * i] += exact_from_integer((uint32_t)(int64_t)counts->at[i]);
        return;
    }
    for (CounterMask left = counts->present; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        cells[SUM_COUNTERS + 2 * i] += exact_from_real(counts->at[i] * weight);
        if (!complete)
            cells[SUM_COUNTERS + 2 * i + 1] += time;
    }
}

void region_sums_add_counts(Exact *cells, const Counters *counters, const Counts *counts, Work work,
                            double weight, Exact time)
{
    add_counts(cells, counters, counts, work, weight, time, false);
}

Exact *region_sums_row_of(RegionSums *sums, int64_t region)
{
    return row_of(sums, region);
}

static ALWAYS_INLINE Exact *add_part(RegionSums *sums, const BurstWalk *walk, const Part *part)
{
    const Counters *counters = walk->selection->counters;
    const Burst *burst = walk->burst;
    int64_t duration_ns = burst->end_ns - burst->begin_ns;
    double weight =
        part->duration_ns == duration_ns ? 1 : (double)part->duration_ns / (double)duration_ns;
    Exact time = exact_from_integer((uint64_t)part->duration_ns);
    Exact *cells = row_of(sums, part->region);

    cells[SUM_NS] += time;
    if (burst->running_ns < duration_ns)
        cells[SUM_WAITING_NS] +=
            exact_from_real((double)(duration_ns - burst->running_ns) * weight);
    if (part->ends_in_name)
        cells[SUM_NAMINGS] += exact_from_integer(1);
    if (G_UNLIKELY(!burst->is_counted)) {
        cells[SUM_UNCOUNTED_NS] += time;
        return cells;
    }
    add_counts(cells, counters, &burst->counts, walk->work, weight, time,
               weight == 1 && burst->has_small_counts);
    if (counters->software)
        add_software_notes(sums, cells, walk, time);
    return cells;
}

void region_sums_add(RegionSums *sums, const BurstWalk *walk)
{
    if (G_LIKELY(walk->parts.count == 1)) {
        add_part(sums, walk, walk->parts.at)[SUM_BURSTS] += exact_from_integer(1);
        return;
    }
    const Part *parts = walk->parts.at, *main_part = burst_walk_main_part(walk);
    bool shared = false;
    for (size_t i = 1; i < walk->parts.count; i++)
        shared |= parts[i].region != parts[0].region;
    for (size_t i = 0; i < walk->parts.count; i++) {
        Exact *cells = add_part(sums, walk, &parts[i]);
        cells[SUM_BURSTS] += exact_from_integer(&parts[i] == main_part);
        if (shared)
            cells[SUM_SHARED_NS] += exact_from_integer((uint64_t)parts[i].duration_ns);
    }
}

static void region_sums_add_row(RegionSums *sums, int64_t region, const Exact *cells)
{
    Exact *row = row_of(sums, region);
    for (size_t i = 0; i < sums->row_length; i++)
        row[i] += cells[i];
}

void region_sums_merge(RegionSums *sums, const RegionSums *other)
{
#pragma omp critical(region_sums_merge)
    {
        for (size_t row = 0; row < other->regions.count; row++)
            region_sums_add_row(sums, other->regions.at[row], region_sums_row(other, row));
        sums->most_threads = MAX(sums->most_threads, other->most_threads);
    }
}

void region_sums_add_other_ranks(RegionSums *sums, const Job *job)
{
    if (!job->ranks)
        return;
    size_t row_bytes = sums->row_length * sizeof(Exact);
    g_auto(Parcel) own = {0};
    parcel_add(job, &own, &sums->most_threads, sizeof sums->most_threads);
    for (size_t row = 0; row < sums->regions.count; row++) {
        parcel_add(job, &own, &sums->regions.at[row], sizeof(int64_t));
        parcel_add(job, &own, region_sums_row(sums, row), row_bytes);
    }
    g_autoptr(Parcels) all = ranks_share(job, own.bytes.at, own.bytes.count);
    g_autofree Exact *cells = g_malloc(row_bytes);
    for (int rank = 0; rank < all->count; rank++) {
        uint32_t most_threads;
        if (rank == job_rank(job) ||
            !parcel_take(&all->at[rank], &most_threads, sizeof most_threads))
            continue;
        sums->most_threads = MAX(sums->most_threads, most_threads);
        for (int64_t region; parcel_take(&all->at[rank], &region, sizeof region) &&
                             parcel_take(&all->at[rank], cells, row_bytes);)
            region_sums_add_row(sums, region, cells);
    }
}

void region_sums_finish_loops(RegionSums *sums)
{
    g_auto(RegionSums) all = *sums;
    *sums = (RegionSums){all.pool, all.row_length, .most_threads = all.most_threads};
    sums->total = memcpy(g_new(Exact, all.row_length), row_of(&all, REGION_ALL_BURSTS),
                         all.row_length * sizeof(Exact));
    for (size_t row = 0; row < all.regions.count; row++)
        if (all.regions.at[row] != REGION_ALL_BURSTS && region_sums_row(&all, row)[SUM_NS] > 0)
            region_sums_add_row(sums, all.regions.at[row], region_sums_row(&all, row));
}

void region_sums_add_thread(RegionSums *sums, const Selection *selection, uint32_t thread)
{
    g_auto(BurstWalk) walk;
    burst_walk_start(&walk, selection, thread);
    for (size_t count = 1; burst_walk_next(&walk); count++) {
        region_sums_add(sums, &walk);
        pool_trim_at_step(sums->pool, count);
    }
}

void region_sums_add_selection(RegionSums *sums, const Selection *selection)
{
    int workers = selection_workers(selection);
    uint32_t threads = selection->trace->header->thread_count;
    bool has_loops = selection->grouping.has_own_counts;
    uint32_t chunks = has_loops ? 1 : ((uint32_t)workers + threads - 1) / threads;
#pragma omp parallel num_threads(workers)
    {
        g_auto(BurstWalk) walk = {0};
        g_auto(RegionSums) own;
        region_sums_init(&own, selection);
#pragma omp for schedule(dynamic, selection_chunk(selection)) nowait
        for (uint32_t i = 0; i < threads * chunks; i++) {
            if (has_loops) {
                loops_add_thread(&own, selection, i);
                continue;
            }
            for (burst_walk_restart_chunk(&walk, selection, i / chunks, i % chunks, chunks);
                 burst_walk_next(&walk);)
                region_sums_add(&own, &walk);
        }
        region_sums_merge(sums, &own);
    }
    region_sums_add_other_ranks(sums, selection->trace->job);
    if (has_loops)
        region_sums_finish_loops(sums);
}

Exact *region_sums_total(const RegionSums *sums)
{
    Exact *total = g_new0(Exact, sums->row_length);
    if (sums->total)
        return memcpy(total, sums->total, sums->row_length * sizeof *total);
    for (size_t row = 0; row < sums->regions.count; row++)
        for (size_t i = 0; i < sums->row_length; i++)
            total[i] += region_sums_row(sums, row)[i];
    return total;
}
