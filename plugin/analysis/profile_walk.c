/* Follows one thread's stack of regions, and charges its time to the innermost. */
#include "analysis/profile.h"
#include "run/burst_walk.h"
#include "run/extrae.h"
#include "run/loops.h"

typedef struct {
    CallTree *tree;
    uint32_t node;
    int64_t now_ns; /* the time charged so far */
} TreeWalk;

static inline TreeEntry *current_entry(const TreeWalk *place)
{
    return &place->tree->entries.at[place->tree->nodes.at[place->node].entry];
}

static inline void enter(TreeWalk *place, int64_t region)
{
    place->node = calltree_child(place->tree, place->node, region);
    TreeEntry *entry = current_entry(place);
    if (entry->open_count++ == 0)
        entry->opened_ns = place->now_ns;
}

/* A region that calls itself is included only once. */
static inline void leave(TreeWalk *place)
{
    TreeEntry *entry = current_entry(place);
    if (--entry->open_count == 0)
        entry->inclusive_ns += place->now_ns - entry->opened_ns;
    place->node = place->tree->nodes.at[place->node].parent;
}

static inline void charge(TreeWalk *place, int64_t duration_ns)
{
    place->tree->nodes.at[place->node].exclusive_ns += duration_ns;
    current_entry(place)->exclusive_ns += duration_ns;
    place->now_ns += duration_ns;
}

/* `started_ns` is the thread's start-up, on the clock of the time charged. */
static inline void charge_until(TreeWalk *place, int64_t time_ns, int64_t started_ns)
{
    if (G_UNLIKELY(place->now_ns < MIN(started_ns, time_ns)) && place->node == TREE_ROOT) {
        enter(place, REGION_START_UP);
        charge(place, MIN(started_ns, time_ns) - place->now_ns);
        leave(place);
    }
    charge(place, time_ns - place->now_ns);
}

/* Time before a thread exists, or with tracing off, is nobody's. */
static Spans time_present(const Trace *trace, uint32_t thread, Span period)
{
    g_auto(Spans) unborn = spans_of_state(trace, thread, STATE_NOT_CREATED, period);
    g_auto(Spans) untraced = spans_of_state(trace, thread, STATE_TRACING_DISABLED, period);
    g_auto(Spans) absent = spans_union(trace->job->pool, &unborn, &untraced);
    return spans_without(trace->job->pool, &(Spans){&period, 1}, &absent);
}

static bool walk_nested(TreeWalk *place, const Selection *selection, uint32_t thread, Span period)
{
    const Trace *trace = selection->trace;
    const Thread *records = &trace->threads[thread];
    const RunThread *own = &selection->counters->run->threads[thread];
    const Scope *scope = &selection->scope;
    if (records->lines.count > 0)
        period = (Span){MIN(period.begin_ns, records->lines.at->time_ns),
                        MAX(period.end_ns, records->lines.at[records->lines.count - 1].time_ns)};
    period = (Span){MAX(period.begin_ns, scope->begin_ns),
                    MIN(MIN(period.end_ns, own->end_ns), scope->end_ns)};
    g_auto(Spans) present = time_present(trace, thread, period);
    SpanClock clock = {&present};
    int64_t started_ns = span_clock_ns(&(SpanClock){&present}, own->started_ns);
    bool has_regions = false;
    g_auto(RegionWalk) walk = {0};
    for (region_walk_start(&walk, &selection->grouping.region_types, thread, own->end_ns);
         region_walk_next(&walk);) {
        charge_until(place, span_clock_ns(&clock, walk.time_ns), started_ns);
        has_regions = true;
        if (!walk.enters) {
            leave(place);
            continue;
        }
        enter(place, walk.region->value);
        current_entry(place)->calls +=
            walk.time_ns >= scope->begin_ns && walk.time_ns < scope->end_ns;
    }
    charge_until(place, span_clock_ns(&clock, INT64_MAX), started_ns);
    return has_regions;
}

/* The callers of a sample have a type for each depth, from that of its own function or line. */
static void enter_callers(TreeWalk *place, const Selection *selection, uint32_t thread,
                          const Part *part)
{
    const Trace *trace = selection->trace;
    const Thread *records = &trace->threads[thread];
    int64_t top = selection->grouping.types[0], callers[CALLER_DEPTH_MAX], deepest = 0;
    if (top != EVENT_SAMPLED_FUNCTION && top != EVENT_SAMPLED_LINE)
        return;
    const EventLine *first = &records->lines.at[part->naming_line], *end = first;
    while (end->time_ns == first->time_ns)
        end++;
    for (size_t i = first->first_event; i < end->first_event; i++) {
        int64_t type = g_array_index(trace->slot_types, int64_t, records->events.at[i].slot);
        if (type <= top || type >= top + CALLER_DEPTH_MAX)
            continue;
        while (deepest < type - top)
            callers[++deepest] = 0;
        callers[type - top] = event_value(records, records->events.at[i]);
    }
    for (; deepest > 0; deepest--)
        if (callers[deepest] > 0)
            enter(place,
                  grouping_region_of_names(&selection->grouping, (int64_t[]){callers[deepest], 0}));
}

static bool walk_parts(TreeWalk *place, const Selection *selection, uint32_t thread)
{
    const Grouping *grouping = &selection->grouping;
    bool has_regions = false;
    g_auto(BurstWalk) walk;
    for (burst_walk_start(&walk, selection, thread); burst_walk_next(&walk);) {
        for (const Part *part = walk.parts.at; part < walk.parts.at + walk.parts.count; part++) {
            bool is_named = !region_is_unnamed(grouping, part->region);
            has_regions |= is_named;
            if (is_named && grouping_is_sampled(grouping))
                enter_callers(place, selection, thread, part);
            if (part->region != 0)
                enter(place, part->region);
            current_entry(place)->calls += part->ends_in_name;
            charge(place, part->duration_ns);
            while (place->node != TREE_ROOT)
                leave(place);
        }
    }
    return has_regions;
}

static bool walk_loops(TreeWalk *place, const Selection *selection, uint32_t thread)
{
    g_auto(RegionSums) sums;
    region_sums_init(&sums, selection);
    loops_add_thread(&sums, selection, thread);
    bool has_regions = false;
    for (size_t row = 0; row < sums.regions.count; row++) {
        int64_t region = sums.regions.at[row];
        const Exact *cells = region_sums_row(&sums, row);
        if (region == REGION_ALL_BURSTS || cells[SUM_NS] == 0)
            continue;
        has_regions |= !region_is_unnamed(&selection->grouping, region);
        if (region != 0)
            enter(place, region);
        current_entry(place)->calls += llround(exact_value(cells[SUM_NAMINGS]));
        charge(place, llround(exact_value(cells[SUM_NS])));
        if (region != 0)
            leave(place);
    }
    return has_regions;
}

bool profile_walk(const Profile *profile, uint32_t thread, Span period, CallTree *tree)
{
    const Selection *selection = profile->selection;
    const Grouping *grouping = &selection->grouping;
    TreeWalk place = {tree, TREE_ROOT};
    bool has_regions = grouping->rule == GROUP_BY_NESTING || grouping->rule == GROUP_BY_LATEST
                           ? walk_nested(&place, selection, thread, period)
                       : grouping->has_own_counts ? walk_loops(&place, selection, thread)
                                                  : walk_parts(&place, selection, thread);
    /* A stream is idle outside its kernels. */
    if (grouping->is_of_gpus)
        tree->entries.at[TREE_ROOT].exclusive_ns = tree->nodes.at[TREE_ROOT].exclusive_ns = 0;
    tree->entries.at[TREE_ROOT].inclusive_ns = tree->entries.at[TREE_ROOT].exclusive_ns;
    /* Threads that never call MPI would only hide the shares of those that do. */
    return has_regions ||
           (!grouping->is_not_running && !grouping->is_of_gpus &&
            state_time_ns(profile->trace, thread, STATE_RUNNING, STATE_RUNNING, period) > 0);
}
