/* The stored bursts that a request takes, and those of them that the user has selected. */
#pragma once

#include "web/query.h"
#include "web/store.h"

typedef struct {
    const Store *store;
    Scope scope;
    int64_t min_duration_ns;

    /* The selection: the points in a box, the time in some regions, or both. */
    bool by_box;
    Box box;
    IntMap region_keys;
    bool *regions; /* one flag for each of the store's; or NULL */
} Filter;

/* Into a zeroed filter. The selection is from the arguments `box` and `region`. */
MUST_CHECK bool filter_parse(Filter *filter, const Store *store, const RooflineOptions *options,
                             Query *query, GError **error);
void filter_clear(Filter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

/* False if it takes nothing of the block. */
bool filter_meets_block(const Filter *filter, const Block *block);

/* The time that it takes of a part in such a block; 0 or less for none. */
static inline int64_t filter_time_ns(const Filter *filter, const StoredPart *part)
{
    return part->burst_ns < filter->min_duration_ns
               ? 0
               : MIN(part->end_ns, filter->scope.end_ns) -
                     MAX(part->begin_ns, filter->scope.begin_ns);
}

static inline bool filter_has_selection(const Filter *filter)
{
    return filter->by_box || filter->regions;
}

/* Without a selection, all is selected. */
static inline bool filter_selects(const Filter *filter, const StoredPart *part)
{
    return (!filter->regions || filter->regions[part->region]) &&
           (!filter->by_box || box_contains(&filter->box, part->x, part->y));
}

/* The threads that it takes, as a new array of uint32_t. */
GArray *filter_threads(const Filter *filter);
/* Adds what it takes, as region_sums_add_selection would. */
void filter_add_sums(const Filter *filter, RegionSums *sums);

/* Gives the bursts of a block as a BurstWalk would. Starts zeroed. */
typedef struct {
    BurstWalk walk;

    struct {
        const Filter *filter;
        bool only_selected;
        const Block *block;
        const StoredPart *part, *end;
        size_t next_burst;
        Burst burst;
    } private;
} StoredWalk;

void stored_walk_restart(StoredWalk *walk, const Filter *filter, const Block *block,
                         bool only_selected);
bool stored_walk_next(StoredWalk *walk);
void stored_walk_clear(StoredWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StoredWalk, stored_walk_clear)
