#include "run/burst_walk.h"

void burst_walk_start(BurstWalk *walk, const Selection *selection, uint32_t thread)
{
    *walk = (BurstWalk){0};
    burst_walk_restart(walk, selection, thread);
}

void burst_walk_restart(BurstWalk *walk, const Selection *selection, uint32_t thread)
{
    burst_walk_restart_chunk(walk, selection, thread, 0, 1);
}

/* The chunks of a thread have equally many lines. */
static int64_t chunk_begin_ns(const Thread *thread, uint32_t chunk, uint32_t chunk_count)
{
    if (chunk == 0 || thread->lines.count == 0)
        return 0;
    return thread->lines.at[thread->lines.count * chunk / chunk_count].time_ns;
}

static void finder_start(RegionFinder *finder, const Grouping *grouping, uint32_t thread)
{
    *finder = (RegionFinder){finder->nested, .next.time_ns = -1, .next_running.time_ns = -1,
                             .used = &finder->next};
    if (grouping->rule >= GROUP_BY_NESTING && grouping->rule != GROUP_BY_CALL_SITE)
        region_walk_start(&finder->nested, &grouping->region_types, thread, INT64_MAX);
}

void burst_walk_restart_chunk(BurstWalk *walk, const Selection *selection, uint32_t thread,
                              uint32_t chunk, uint32_t chunk_count)
{
    const Thread *records = &selection->trace->threads[thread];
    walk->burst = &walk->private.cursor.burst;
    walk->selection = selection;
    walk->thread = thread;
    walk->private.segment = 0;
    walk->private.last_end_ns =
        chunk + 1 < chunk_count ? chunk_begin_ns(records, chunk + 1, chunk_count) : INT64_MAX;
    if (!selection_has_thread(selection, thread))
        return;
    finder_start(&walk->private.inner, &selection->grouping, thread);
    if (selection->outer)
        finder_start(&walk->private.outer, selection->outer, thread);
    burst_cursor_start(&walk->private.cursor, selection->counters, thread,
                       MAX(selection->scope.begin_ns, chunk_begin_ns(records, chunk, chunk_count)),
                       selection->all_states);
}

void burst_walk_clear(BurstWalk *walk)
{
    column_clear(&walk->parts);
    region_walk_clear(&walk->private.inner.nested);
    region_walk_clear(&walk->private.outer.nested);
}

/* Whether the burst has FLOPs of any kind in the mask; the kinds are terms from `first`. */
static bool has_kind(const BurstWalk *walk, unsigned mask, Term first)
{
    for (unsigned left = mask; left; left &= left - 1)
        if (counts_sum(walk->selection->counters, &walk->burst->counts,
                       first + (unsigned)__builtin_ctz(left)) > 0)
            return true;
    return mask == 0;
}

static bool passes_filters(const BurstWalk *walk)
{
    const Selection *selection = walk->selection;
    double duration_ns = (double)(walk->burst->end_ns - walk->burst->begin_ns);
    return has_kind(walk, selection->isas, TERM_BY_ISA) &&
           has_kind(walk, selection->precisions, TERM_BY_PRECISION) &&
           (selection->min_value == 0 ||
            (walk->work.flops / duration_ns >= selection->min_value &&
             walk->work.flops / walk->work.bytes >= selection->min_value));
}

/*
 * The window's value at a time in the burst; lowers `until_ns` to where it may change. An edge of
 * the window within its rounding error of an edge of the burst is taken to be that edge.
 */
static double window_at(BurstWalk *walk, int64_t time_ns, int64_t *until_ns)
{
    const Window *window = walk->selection->window;
    const Segments *segments = &window->threads[walk->thread];
    const Burst *burst = walk->burst;
    int64_t slack_ns = MIN(window->rounding_ns, (burst->end_ns - burst->begin_ns) / 2);
    time_ns = MAX(time_ns, burst->begin_ns + slack_ns);
    while (walk->private.segment < segments->count &&
           segments->at[walk->private.segment].end_ns <= time_ns)
        walk->private.segment++;
    if (walk->private.segment == segments->count)
        return 0;
    const Segment *segment = &segments->at[walk->private.segment];
    bool inside = segment->begin_ns <= time_ns;
    int64_t edge_ns = inside ? segment->end_ns : segment->begin_ns;
    if (edge_ns < burst->end_ns - slack_ns)
        *until_ns = MIN(*until_ns, edge_ns);
    return inside ? segment->value : 0;
}

/* Whether the thread was Running just before a time. The times must not go back. */
static bool ends_running(RegionFinder *finder, const Thread *thread, int64_t time_ns)
{
    for (; finder->state < thread->states.count; finder->state++) {
        const State *state = &thread->states.at[finder->state];
        if (state->state == STATE_RUNNING &&
            state_end_ns(thread, finder->state, INT64_MAX) >= time_ns)
            return state->begin_ns < time_ns;
    }
    return !thread->has_states;
}

/* Moves on to the first sample or call site after a time in the burst. */
static inline void find_next_name(const BurstWalk *walk, Naming *naming, const Grouping *grouping,
                                  int64_t time_ns)
{
    const Thread *thread = &grouping->trace->threads[walk->thread];
    const EventLine *lines = thread->lines.at;
    const BurstCursor *cursor = &walk->private.cursor;
    size_t line = MAX(naming->next_line, cursor->first_line);
    while (line < thread->lines.count && lines[line].time_ns <= time_ns)
        line++;
    int64_t names[GROUPING_NAMES] = {0};
    while (line < thread->lines.count && !(names[0] | names[1])) {
        naming->line = line;
        naming->time_ns = lines[line].time_ns;
        const Event *event = thread->events.at + lines[line].first_event;
        while (lines[line].time_ns == naming->time_ns)
            line++;
        const Event *end = thread->events.at + lines[line].first_event;
        for (; (event = event == cursor->counts_first ? cursor->counts_end : event) < end; event++)
            for (int i = 0; i < GROUPING_NAMES; i++)
                if (event->slot == grouping->name_slots[i] && (event->low || event->wide))
                    names[i] = event_value(thread, *event);
    }
    naming->next_line = line;
    naming->region = grouping_region_of_names(grouping, names);
    if (naming->region == 0)
        naming->time_ns = INT64_MAX;
}

/*
 * A sample stands for all Running time since the sample before, over any waits between them. One
 * that was taken in a wait names no more than its part of that burst.
 */
static ALWAYS_INLINE int64_t named_region(const BurstWalk *walk, RegionFinder *finder,
                                          const Grouping *grouping, int64_t time_ns,
                                          int64_t *until_ns)
{
    const Burst *burst = walk->burst;
    Naming *next = finder->used = &finder->next;
    if (next->time_ns <= time_ns)
        find_next_name(walk, next, grouping, time_ns);
    if (grouping_is_sampled(grouping) && region_walk_innermost(&finder->nested, time_ns, until_ns))
        return REGION_NOT_RUNNING;
    if (G_LIKELY(next->time_ns <= burst->end_ns)) {
        *until_ns = MIN(*until_ns, next->time_ns);
        return next->region;
    }
    if (!burst_is_running(burst))
        return REGION_NOT_RUNNING;
    if (grouping->rule == GROUP_BY_CALL_SITE)
        return next->time_ns <= walk->private.cursor.running_until_ns ? next->region : 0;
    const Thread *thread = &grouping->trace->threads[walk->thread];
    Naming *running = &finder->next_running;
    if (running->time_ns < next->time_ns)
        *running = *next;
    while (running->time_ns < INT64_MAX && !ends_running(finder, thread, running->time_ns))
        find_next_name(walk, running, grouping, running->time_ns);
    finder->used = running;
    return running->region;
}

static ALWAYS_INLINE int64_t region_at(const BurstWalk *walk, RegionFinder *finder,
                                       const Grouping *grouping, const Part *part,
                                       int64_t *until_ns)
{
    if (grouping->rule == GROUP_BY_NOTHING)
        return 0;
    if (grouping->rule == GROUP_BY_THREAD)
        return walk->thread;
    if (grouping->rule == GROUP_BY_WINDOW)
        return window_value_key(part->window_value);
    bool is_nested = grouping->rule < GROUP_BY_CALL_SITE;
    int64_t region = is_nested ? region_walk_innermost(&finder->nested, part->begin_ns, until_ns)
                               : named_region(walk, finder, grouping, part->begin_ns, until_ns);
    int64_t started_ns = walk->selection->counters->run->threads[walk->thread].started_ns;
    if (G_LIKELY(part->begin_ns >= started_ns) ||
        (!region_is_unnamed(grouping, region) &&
         (is_nested || finder->used->time_ns <= started_ns)))
        return region;
    *until_ns = MIN(*until_ns, started_ns);
    return REGION_START_UP;
}

static inline void split_burst(BurstWalk *walk)
{
    const Selection *selection = walk->selection;
    RegionFinder *finder = &walk->private.inner;
    int64_t time_ns = MAX(walk->burst->begin_ns, selection->scope.begin_ns);
    int64_t end_ns = MIN(walk->burst->end_ns, selection->scope.end_ns);
    walk->parts.count = 0;
    walk->selected_ns = 0;
    for (int64_t until_ns = end_ns; time_ns < end_ns; time_ns = until_ns, until_ns = end_ns) {
        Part part = {.begin_ns = time_ns};
        if (selection->window) {
            part.window_value = window_at(walk, time_ns, &until_ns);
            if (part.window_value == 0 && selection->window_masks)
                continue;
        }
        if (G_UNLIKELY(selection->outer) && region_at(walk, &walk->private.outer, selection->outer,
                                                      &part, &until_ns) != selection->outer_region)
            continue;
        part.region = region_at(walk, finder, &selection->grouping, &part, &until_ns);
        part.duration_ns = until_ns - time_ns;
        part.naming_line = finder->used->line;
        part.ends_in_name = finder->used->time_ns == until_ns;
        walk->selected_ns += part.duration_ns;
        column_push(selection->trace->job->pool, &walk->parts, part);
    }
}

bool burst_walk_next(BurstWalk *walk)
{
    const Selection *selection = walk->selection;
    const Burst *burst = walk->burst;
    bool has_filters = selection->isas || selection->precisions || selection->min_value > 0;
    if (!selection_has_thread(selection, walk->thread))
        return false;
    while (burst_next(&walk->private.cursor) && burst->begin_ns < selection->scope.end_ns &&
           burst->end_ns <= walk->private.last_end_ns) {
        if (burst->end_ns - burst->begin_ns < selection->min_duration_ns)
            continue;
        walk->work = counts_work(selection->counters, &burst->counts);
        if (has_filters && !passes_filters(walk))
            continue;
        split_burst(walk);
        if (walk->parts.count > 0)
            return true;
    }
    return false;
}

const Part *burst_walk_main_part(const BurstWalk *walk)
{
    const Part *parts = walk->parts.at;
    size_t count = walk->parts.count, main_part = 0;
    if (G_LIKELY(count == 1))
        return parts;
    /* Each region's time is gathered at its first part. */
    g_auto(IntMap) firsts = {0};
    g_autofree int64_t *times_ns = g_new0(int64_t, count);
    for (size_t i = 0; i < count; i++) {
        if (intmap_get(&firsts, parts[i].region) == INTMAP_ABSENT)
            intmap_set(&firsts, parts[i].region, (uint32_t)i);
        size_t first = intmap_get(&firsts, parts[i].region);
        times_ns[first] += parts[i].duration_ns;
        main_part = times_ns[first] > times_ns[main_part] ? first : main_part;
    }
    return &parts[main_part];
}
