/* Applies a selection to one thread's bursts, and splits them among regions. */
#include "roofline/selection.h"

void picker_start(Picker *picker, const Selection *selection, uint32_t thread)
{
    *picker = (Picker){0};
    picker_restart(picker, selection, thread);
}

void picker_restart(Picker *picker, const Selection *selection, uint32_t thread)
{
    picker_restart_piece(picker, selection, thread, 0, 1);
}

/* The pieces of a thread have equally many lines. */
static int64_t piece_begin_ns(const Thread *thread, uint32_t piece, uint32_t piece_count)
{
    if (piece == 0 || thread->lines.count == 0)
        return 0;
    return thread->lines.at[thread->lines.count * piece / piece_count].time_ns;
}

void picker_restart_piece(Picker *picker, const Selection *selection, uint32_t thread,
                          uint32_t piece, uint32_t piece_count)
{
    const Grouping *grouping = &selection->grouping;
    const Thread *records = &selection->trace->threads[thread];
    picker->burst = &picker->cursor.burst;
    picker->selection = selection;
    picker->thread = thread;
    picker->segment = picker->event = picker->line = picker->open_regions.count = 0;
    picker->last_end_ns =
        piece + 1 < piece_count ? piece_begin_ns(records, piece + 1, piece_count) : INT64_MAX;
    burst_cursor_start(&picker->cursor, selection->trace, selection->counters, thread,
                       grouping->rule == GROUP_BY_ENDING ? grouping->slots : NULL,
                       MAX(selection->begin_ns, piece_begin_ns(records, piece, piece_count)));
}

void picker_clear(Picker *picker)
{
    column_clear(&picker->parts);
    column_clear(&picker->open_regions);
}

/* Whether the burst has FLOPs of any kind in the mask; the kinds are terms from `first`. */
static bool has_kind(const Picker *picker, unsigned mask, Term first)
{
    for (unsigned left = mask; left; left &= left - 1)
        if (counts_sum(picker->selection->counters, &picker->burst->counts,
                       first + (unsigned)__builtin_ctz(left)) > 0)
            return true;
    return mask == 0;
}

static bool passes_filters(const Picker *picker)
{
    const Selection *selection = picker->selection;
    double duration_ns = (double)(picker->burst->end_ns - picker->burst->begin_ns);
    return has_kind(picker, selection->isas, TERM_BY_ISA) &&
           has_kind(picker, selection->precisions, TERM_BY_PRECISION) &&
           (selection->min_value == 0 ||
            (picker->work.flops / duration_ns >= selection->min_value &&
             picker->work.flops / picker->work.bytes >= selection->min_value));
}

/*
 * The window's value at a time in the burst; lowers `until_ns` to where it may change. An edge of
 * the window within its rounding error of an edge of the burst is taken to be that edge.
 */
static double window_at(Picker *picker, int64_t time_ns, int64_t *until_ns)
{
    const Window *window = picker->selection->window;
    const Segments *segments = &window->threads[picker->thread];
    const Burst *burst = picker->burst;
    int64_t slack_ns = MIN(window->rounding_ns, (burst->end_ns - burst->begin_ns) / 2);
    time_ns = MAX(time_ns, burst->begin_ns + slack_ns);
    while (picker->segment < segments->count && segments->at[picker->segment].end_ns <= time_ns)
        picker->segment++;
    if (picker->segment == segments->count)
        return 0;
    const Segment *segment = &segments->at[picker->segment];
    bool inside = segment->begin_ns <= time_ns;
    int64_t edge_ns = inside ? segment->end_ns : segment->begin_ns;
    if (edge_ns < burst->end_ns - slack_ns)
        *until_ns = MIN(*until_ns, edge_ns);
    return inside ? segment->value : 0;
}

/* The innermost open region at a time; lowers `until_ns` to the next entry or exit. */
static int64_t nesting_at(Picker *picker, int64_t time_ns, int64_t *until_ns)
{
    const Grouping *grouping = &picker->selection->grouping;
    const Thread *thread = &grouping->trace->threads[picker->thread];
    typeof(picker->open_regions) *open = &picker->open_regions;
    size_t next = picker->event;
    for (; next < thread->events.count; next++) {
        Event event = thread->events.at[next];
        if (event.slot != grouping->slots[0] && event.slot != grouping->slots[1])
            continue;
        while (thread->lines.at[picker->line + 1].first_event <= next)
            picker->line++;
        if (thread->lines.at[picker->line].time_ns > time_ns) {
            *until_ns = MIN(*until_ns, thread->lines.at[picker->line].time_ns);
            break;
        }
        int64_t value = event_value(thread, event);
        if (open->count > 0 && (value == 0 || grouping->rule == GROUP_BY_LATEST))
            open->count--;
        if (value != 0)
            column_push(grouping->trace->job->pool, open, value);
    }
    picker->event = next;
    return open->count > 0 ? open->at[open->count - 1] : 0;
}

static int64_t region_at(Picker *picker, const Part *part, int64_t *until_ns)
{
    switch (picker->selection->grouping.rule) {
    case GROUP_BY_NOTHING:
        return 0;
    case GROUP_BY_THREAD:
        return picker->thread;
    case GROUP_BY_WINDOW:
        return window_value_key(part->window_value);
    case GROUP_BY_ENDING:
        return region_of_names(picker->burst->names);
    default:
        return nesting_at(picker, part->begin_ns, until_ns);
    }
}

static void split_burst(Picker *picker)
{
    const Selection *selection = picker->selection;
    int64_t time_ns = MAX(picker->burst->begin_ns, selection->begin_ns);
    int64_t end_ns = MIN(picker->burst->end_ns, selection->end_ns);
    picker->parts.count = 0;
    picker->selected_ns = 0;
    for (int64_t until_ns = end_ns; time_ns < end_ns; time_ns = until_ns, until_ns = end_ns) {
        Part part = {.begin_ns = time_ns};
        if (selection->window) {
            part.window_value = window_at(picker, time_ns, &until_ns);
            if (part.window_value == 0 && selection->window_masks)
                continue;
        }
        part.region = region_at(picker, &part, &until_ns);
        part.duration_ns = until_ns - time_ns;
        picker->selected_ns += part.duration_ns;
        column_push(selection->trace->job->pool, &picker->parts, part);
    }
}

bool picker_next(Picker *picker)
{
    const Selection *selection = picker->selection;
    const Burst *burst = picker->burst;
    if (selection->threads && !selection->threads[picker->thread])
        return false;
    while (burst_next(&picker->cursor) && burst->begin_ns < selection->end_ns &&
           burst->end_ns <= picker->last_end_ns) {
        if (burst->end_ns - burst->begin_ns < selection->min_duration_ns ||
            !(selection->all_states || burst_is_running(burst)))
            continue;
        picker->work = counts_work(selection->counters, &burst->counts);
        if (!passes_filters(picker))
            continue;
        split_burst(picker);
        if (picker->parts.count > 0)
            return true;
    }
    return false;
}

const Part *picker_main_part(const Picker *picker)
{
    const Part *parts = picker->parts.at;
    size_t count = picker->parts.count, main_part = 0;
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
