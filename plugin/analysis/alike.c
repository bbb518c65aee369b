#include "analysis/alike.h"

#include "analysis/quantile.h"
#include "base/intmap.h"
#include "base/sort.h"

#include <string.h>

enum {
    BIN_SHIFT = 17, /* without these low bits of a float, a bin is about 1% wide */
    BIN_BITS = 32 - BIN_SHIFT,
    GROUP_BURSTS_MIN = 4,
    BEST_PART = 10, /* the best is the slowest of the fastest tenth: one lucky burst sets no bar */
};

static const float alike_ratio_max = 1.05F;

/* The bursts of one region with nearly one amount of work. Groups are made of these. */
typedef struct {
    int64_t key; /* the region's number, then the bin */
    int64_t region;
    size_t count;
    float work;
    uint32_t number;
} WorkBin;

typedef COLUMN(WorkBin) WorkBins;

static int64_t collect_thread(const Selection *selection, uint32_t thread, WorkBursts *bursts)
{
    const Counters *counters = selection->counters;
    Pool *pool = selection->trace->job->pool;
    int64_t selected_ns = 0;
    column_resize(pool, bursts, selection->trace->threads[thread].states.count);
    g_auto(BurstWalk) walk;
    for (burst_walk_start(&walk, selection, thread); burst_walk_next(&walk);) {
        const Burst *burst = walk.burst;
        double work = counters->amount_masks[AMOUNT_INSTRUCTIONS]
                          ? counts_amount(counters, &burst->counts, AMOUNT_INSTRUCTIONS)
                          : walk.work.flops;
        int64_t region =
            selection->grouping.rule == GROUP_BY_THREAD ? 0 : burst_walk_main_part(&walk)->region;
        selected_ns += burst->end_ns - burst->begin_ns;
        if (work > 0)
            column_push(pool, bursts,
                        (WorkBurst){burst->begin_ns, burst->end_ns, region, (float)work});
    }
    return selected_ns;
}

/* Leaves the number of its bin in each burst's `group`. */
static WorkBins count_bins(Pool *pool, const Alike *alike)
{
    WorkBins bins = {0};
    g_auto(IntMap) regions = {0};
    g_auto(IntMap) numbers = {0};
    for (uint32_t i = 0; i < alike->thread_count; i++) {
        for (size_t j = 0; j < alike->threads[i].count; j++) {
            WorkBurst *burst = &alike->threads[i].at[j];
            uint32_t bits;
            memcpy(&bits, &burst->work, sizeof bits);
            int64_t key =
                (int64_t)intmap_number(&regions, burst->region) << BIN_BITS | bits >> BIN_SHIFT;
            burst->group = intmap_number(&numbers, key);
            if (burst->group == bins.count)
                column_push(pool, &bins,
                            (WorkBin){key, burst->region, 0, burst->work, burst->group});
            bins.at[burst->group].count++;
        }
    }
    return bins;
}

/* From the least work up, a group takes the bins within `alike_ratio_max` of its first. */
static void make_groups(Pool *pool, Alike *alike)
{
    WorkBins bins = count_bins(pool, alike);
    sort_by_time(pool, bins.at, bins.count, sizeof(WorkBin));
    pool_auto uint32_t *groups = pool_array(pool, uint32_t, bins.count);
    const WorkBin *first = NULL;
    for (size_t i = 0; i < bins.count; i++) {
        const WorkBin *bin = &bins.at[i];
        if (!first || bin->region != first->region || bin->work > first->work * alike_ratio_max) {
            first = bin;
            column_push(pool, &alike->groups, (WorkGroup){bin->region});
        }
        groups[bin->number] = (uint32_t)alike->groups.count - 1;
        alike->groups.at[alike->groups.count - 1].count += bin->count;
    }
    for (uint32_t i = 0; i < alike->thread_count; i++)
        for (size_t j = 0; j < alike->threads[i].count; j++)
            alike->threads[i].at[j].group = groups[alike->threads[i].at[j].group];
    column_clear(&bins);
}

static void find_best_rates(const Job *job, Alike *alike)
{
    size_t total = 0;
    pool_auto size_t *ends = pool_array(job->pool, size_t, alike->groups.count); /* in `rates` */
    for (size_t i = 0; i < alike->groups.count; total += alike->groups.at[i++].count)
        ends[i] = total;
    pool_auto double *rates = pool_array(job->pool, double, total);
    for (uint32_t i = 0; i < alike->thread_count; i++) {
        for (size_t j = 0; j < alike->threads[i].count; j++) {
            const WorkBurst *burst = &alike->threads[i].at[j];
            rates[ends[burst->group]++] = (float)(burst->end_ns - burst->begin_ns) / burst->work;
        }
    }
#pragma omp parallel for schedule(dynamic, 16) num_threads(job_workers_for(job, total))
    for (size_t i = 0; i < alike->groups.count; i++) {
        WorkGroup *group = &alike->groups.at[i];
        ptrdiff_t count = (ptrdiff_t)group->count;
        group->best_ns_per_work =
            count < GROUP_BURSTS_MIN
                ? NAN
                : (float)quantile_select(rates + ends[i] - count, count, count / BEST_PART);
    }
}

Alike *alike_find(const Selection *selection, GError **error)
{
    const Trace *trace = selection->trace;
    bool counts_flops = !selection->counters->amount_masks[AMOUNT_INSTRUCTIONS];
    if (counts_flops && !selection->counters->flops_mask) {
        fail(error,
             "%s has no counter that tells which bursts did the same work; record "
             "PAPI_TOT_INS",
             trace->path);
        return NULL;
    }
    uint32_t threads = trace->header->thread_count;
    g_autoptr(Alike) alike = g_new(Alike, 1);
    *alike = (Alike){threads, g_new0(WorkBursts, threads), .counts_flops = counts_flops};
    int64_t selected_ns = 0;
#pragma omp parallel for schedule(dynamic, selection_chunk(selection)) reduction(+ : selected_ns) \
    num_threads(selection_workers(selection))
    for (uint32_t i = 0; i < threads; i++)
        selected_ns += collect_thread(selection, i, &alike->threads[i]);
    alike->selected_ns = selected_ns;
    make_groups(trace->job->pool, alike);
    find_best_rates(trace->job, alike);
    return pool_check(trace->job->pool, error) ? g_steal_pointer(&alike) : NULL;
}

void alike_free(Alike *alike)
{
    for (uint32_t i = 0; i < alike->thread_count; i++)
        column_clear(&alike->threads[i]);
    g_free(alike->threads);
    column_clear(&alike->groups);
    g_free(alike);
}
