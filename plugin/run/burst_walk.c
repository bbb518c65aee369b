/* Applies a selection to one thread's bursts, and splits them among regions. */
#include "run/selection.h"

void burst_walk_start(BurstWalk *walk, const Selection *selection, uint32_t thread)
{
    *walk = (BurstWalk){0};
    burst_walk_restart(walk, selection, thread);
}

void burst_walk_restart(BurstWalk *walk, const Selection *selection, uint32_t thread)
{
    burst_walk_restart_chunk(walk, selection, thread, 0, 1);
}

/* The pieces of a thread have equally many lines. */
static int64_t piece_begin_ns(const Thread *thread, uint32_t piece, uint32_t piece_count)
{
    if (piece == 0 || thread->lines.count == 0)
        return 0;
    return thread->lines.at[thread->lines.count * piece / piece_count].time_ns;
}

void burst_walk_restart_chunk(BurstWalk *walk, const Selection *selection, uint32_t thread,
                              uint32_t piece, uint32_t piece_count)
{
    const Grouping *grouping = &selection->grouping;
    const Thread *records = &selection->trace->threads[thread];
    walk->burst = &walk->cursor.burst;
    walk->selection = selection;
    walk->thread = thread;
    walk->segment = walk->event = walk->line = walk->open_regions.count = 0;
    walk->last_end_ns =
        piece + 1 < piece_count ? piece_begin_ns(records, piece + 1, piece_count) : INT64_MAX;
    burst_cursor_start(&walk->cursor, selection->trace, selection->counters, thread,
                       grouping->rule == GROUP_BY_ENDING ? grouping->slots : NULL,
                       MAX(selection->begin_ns, piece_begin_ns(records, piece, piece_count)));
}

void burst_walk_clear(BurstWalk *walk)
{
    column_clear(&walk->parts);
    column_clear(&walk->open_regions);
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
    while (walk->segment < segments->count && segments->at[walk->segment].end_ns <= time_ns)
        walk->segment++;
    if (walk->segment == segments->count)
        return 0;
    const Segment *segment = &segments->at[walk->segment];
    bool inside = segment->begin_ns <= time_ns;
    int64_t edge_ns = inside ? segment->end_ns : segment->begin_ns;
    if (edge_ns < burst->end_ns - slack_ns)
        *until_ns = MIN(*until_ns, edge_ns);
    return inside ? segment->value : 0;
}

/* The innermost open region at a time; lowers `until_ns` to the next entry or exit. */
static int64_t nesting_at(BurstWalk *walk, int64_t time_ns, int64_t *until_ns)
{
    const Grouping *grouping = &walk->selection->grouping;
    const Thread *thread = &grouping->trace->threads[walk->thread];
    typeof(walk->open_regions) *open = &walk->open_regions;
    size_t next = walk->event;
    for (; next < thread->events.count; next++) {
        Event event = thread->events.at[next];
        if (event.slot != grouping->slots[0] && event.slot != grouping->slots[1])
            continue;
        while (thread->lines.at[walk->line + 1].first_event <= next)
            walk->line++;
        if (thread->lines.at[walk->line].time_ns > time_ns) {
            *until_ns = MIN(*until_ns, thread->lines.at[walk->line].time_ns);
            break;
        }
        int64_t value = event_value(thread, event);
        if (open->count > 0 && (value == 0 || grouping->rule == GROUP_BY_LATEST))
            open->count--;
        if (value != 0)
            column_push(grouping->trace->job->pool, open, value);
    }
    walk->event = next;
    return open->count > 0 ? open->at[open->count - 1] : 0;
}

static int64_t region_at(BurstWalk *walk, const Part *part, int64_t *until_ns)
{
    switch (walk->selection->grouping.rule) {
    case GROUP_BY_NOTHING:
        return 0;
    case GROUP_BY_THREAD:
        return walk->thread;
    case GROUP_BY_WINDOW:
        return window_value_key(part->window_value);
    case GROUP_BY_ENDING:
        return region_of_names(walk->burst->names);
    default:
        return nesting_at(walk, part->begin_ns, until_ns);
    }
}

static void split_burst(BurstWalk *walk)
{
    const Selection *selection = walk->selection;
    int64_t time_ns = MAX(walk->burst->begin_ns, selection->begin_ns);
    int64_t end_ns = MIN(walk->burst->end_ns, selection->end_ns);
    walk->parts.count = 0;
    walk->selected_ns = 0;
    for (int64_t until_ns = end_ns; time_ns < end_ns; time_ns = until_ns, until_ns = end_ns) {
        Part part = {.begin_ns = time_ns};
        if (selection->window) {
            part.window_value = window_at(walk, time_ns, &until_ns);
            if (part.window_value == 0 && selection->window_masks)
                continue;
        }
        part.region = region_at(walk, &part, &until_ns);
        part.duration_ns = until_ns - time_ns;
        walk->selected_ns += part.duration_ns;
        column_push(selection->trace->job->pool, &walk->parts, part);
    }
}

bool burst_walk_next(BurstWalk *walk)
{
    const Selection *selection = walk->selection;
    const Burst *burst = walk->burst;
    if (selection->threads && !selection->threads[walk->thread])
        return false;
    while (burst_next(&walk->cursor) && burst->begin_ns < selection->end_ns &&
           burst->end_ns <= walk->last_end_ns) {
        if (burst->end_ns - burst->begin_ns < selection->min_duration_ns ||
            !(selection->all_states || burst_is_running(burst)))
            continue;
        walk->work = counts_work(selection->counters, &burst->counts);
        if (!passes_filters(walk))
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
