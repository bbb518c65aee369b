#include "web/filter.h"

enum {
    PREFETCHED_BURSTS = 64
};

static bool parse_regions(Filter *filter, const char *list, GError **error)
{
    const Store *store = filter->store;
    g_auto(GStrv) keys = g_strsplit(list, ",", -1);
    for (char **text = keys; *text; text++) {
        int64_t key;
        if (!g_ascii_string_to_signed(*text, 10, INT64_MIN, INT64_MAX, &key, NULL))
            return fail_usage(error, "region takes the keys of regions, between commas");
        intmap_number(&filter->region_keys, key);
    }
    filter->regions = g_new(bool, store->region_keys.count + 1);
    for (size_t i = 0; i < store->region_keys.count; i++)
        filter->regions[i] =
            intmap_get(&filter->region_keys, store->region_keys.at[i]) != INTMAP_ABSENT;
    return true;
}

bool filter_parse(Filter *filter, const Store *store, const RooflineOptions *options, Query *query,
                  GError **error)
{
    const char *regions = query_text(query, "region");
    filter->store = store;
    filter->by_box = query_text(query, "box") != NULL;
    return scope_parse(&filter->scope, store->roofline->trace->header, options, error) &&
           option_time("min-duration", options->min_duration, &filter->min_duration_ns, error) &&
           query_box(query, "box", &filter->box, error) &&
           (!regions || parse_regions(filter, regions, error));
}

void filter_clear(Filter *filter)
{
    scope_clear(&filter->scope);
    intmap_clear(&filter->region_keys);
    g_free(filter->regions);
}

static int64_t block_end_ns(const Block *block)
{
    return block->parts.at[block->parts.count - 1].end_ns;
}

bool filter_meets_block(const Filter *filter, const Block *block)
{
    return scope_has_thread(&filter->scope, block->thread) &&
           block->longest_ns >= filter->min_duration_ns &&
           block->parts.at->begin_ns < filter->scope.end_ns &&
           block_end_ns(block) > filter->scope.begin_ns;
}

static bool takes_all(const Filter *filter, const Block *block)
{
    return block->shortest_ns >= filter->min_duration_ns &&
           block->parts.at->begin_ns >= filter->scope.begin_ns &&
           block_end_ns(block) <= filter->scope.end_ns;
}

GArray *filter_threads(const Filter *filter)
{
    const Selection *selection = filter->store->roofline->selection;
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t thread = 0; thread < selection->trace->header->thread_count; thread++)
        if (selection_has_thread(selection, thread) && scope_has_thread(&filter->scope, thread))
            g_array_append_val(threads, thread);
    return threads;
}

void filter_add_sums(const Filter *filter, RegionSums *sums)
{
    const Store *store = filter->store;
#pragma omp parallel num_threads(store_workers(store))
    {
        g_auto(StoredWalk) stored = {0};
        g_auto(RegionSums) own;
        region_sums_init(&own, store->roofline->selection);
#pragma omp for schedule(dynamic, store_chunk(store)) nowait
        for (size_t i = 0; i < store->blocks.count; i++) {
            const Block *block = &store->blocks.at[i];
            if (!filter_meets_block(filter, block))
                continue;
            if (block->sums.regions.count > 0 && takes_all(filter, block))
                region_sums_merge(sums, &block->sums);
            else
                for (stored_walk_restart(&stored, filter, block, false); stored_walk_next(&stored);)
                    region_sums_add(&own, &stored.walk);
        }
        region_sums_merge(sums, &own);
    }
}

void stored_walk_restart(StoredWalk *walk, const Filter *filter, const Block *block,
                         bool only_selected)
{
    walk->walk.burst = &walk->private.burst;
    walk->walk.selection = filter->store->roofline->selection;
    walk->walk.thread = block->thread;
    walk->private.filter = filter;
    walk->private.only_selected = only_selected;
    walk->private.part = block->parts.at;
    walk->private.end = block->parts.at + block->parts.count;
    walk->private.block = block;
    walk->private.next_burst = 0;
}

/* Moves past the parts of one burst, and keeps those that the filter takes. */
static inline void take_parts(StoredWalk *stored)
{
    const Filter *filter = stored->private.filter;
    const Store *store = filter->store;
    BurstWalk *walk = &stored->walk;
    const StoredPart *part = stored->private.part;
    walk->parts.count = 0;
    walk->selected_ns = 0;
    do {
        int64_t time_ns = filter_time_ns(filter, part);
        if (time_ns <= 0 || (stored->private.only_selected && !filter_selects(filter, part)))
            continue;
        column_push(store_job(store)->pool, &walk->parts,
                    (Part){store->region_keys.at[part->region],
                           MAX(part->begin_ns, filter->scope.begin_ns), time_ns,
                           .ends_in_name = part->flags & PART_ENDS_IN_NAME &&
                                           part->end_ns <= filter->scope.end_ns});
        walk->selected_ns += time_ns;
    } while (++part < stored->private.end && !(part->flags & PART_STARTS_BURST));
    stored->private.part = part;
}

/* The bursts that are left lie too far apart for the CPU to fetch them ahead by itself. */
static inline void skip_short_bursts(StoredWalk *walk)
{
    const Block *block = walk->private.block;
    const StoredPart *part = walk->private.part, *end = walk->private.end;
    int64_t least_ns = walk->private.filter->min_duration_ns;
    size_t burst = walk->private.next_burst, counters = walk->walk.selection->counters->count;
    for (; part < end && part->burst_ns < least_ns; part++) {
        size_t ahead = MIN(burst + PREFETCHED_BURSTS, block->bursts.count - 1);
        __builtin_prefetch(&block->bursts.at[ahead]);
        if (block->small_counts.at)
            __builtin_prefetch(&block->small_counts.at[ahead * counters]);
        burst += (part->flags & PART_STARTS_BURST) != 0;
    }
    walk->private.part = part;
    walk->private.next_burst = burst;
}

static inline void load_burst(StoredWalk *walk, const StoredPart *first, size_t index)
{
    const Counters *counters = walk->walk.selection->counters;
    const Block *block = walk->private.block;
    Burst *burst = &walk->private.burst;
    burst->begin_ns = block->bursts.at[index].begin_ns;
    burst->end_ns = burst->begin_ns + first->burst_ns;
    burst->running_ns = block->bursts.at[index].running_ns;
    burst->is_counted = first->flags & PART_IS_COUNTED;
    burst->counts.present = block->bursts.at[index].present;
    for (size_t i = 0, at = index * counters->count; i < counters->count; i++, at++)
        burst->counts.at[i] =
            block->small_counts.at ? block->small_counts.at[at] : block->counts.at[at];
    walk->walk.work = counts_work(counters, &burst->counts);
}

bool stored_walk_next(StoredWalk *walk)
{
    for (skip_short_bursts(walk); walk->private.part < walk->private.end; skip_short_bursts(walk)) {
        const StoredPart *first = walk->private.part;
        size_t index = walk->private.next_burst++;
        take_parts(walk);
        if (walk->walk.parts.count > 0) {
            load_burst(walk, first, index);
            return true;
        }
    }
    return false;
}

void stored_walk_clear(StoredWalk *walk)
{
    burst_walk_clear(&walk->walk);
}
