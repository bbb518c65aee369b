#include "export/export.h"

#include "base/escape.h"
#include "base/sort.h"
#include "run/spans.h"

#include <stdlib.h>

/* Each type has a stack of its own, since a function and a call may cross. */
static RegionTypes list_slice_types(const Export *export)
{
    RegionTypes types = {export->trace};
    for (unsigned slot = 0; slot < export->trace->slot_types->len; slot++) {
        EventUse use = export->catalogue->slots[slot].use;
        if (use_makes_slices(use))
            region_types_add(&types, g_array_index(export->trace->slot_types, int64_t, slot),
                             use == USE_REPLACING ? NESTING_REPLACES : NESTING_STACKS,
                             types.stack_count);
    }
    return types;
}

/* A region's mark is the index of its slice. */
static void slice_events(const Export *export, const RegionTypes *types, uint32_t thread,
                         Slices *tracks)
{
    const Trace *trace = export->trace;
    g_auto(RegionWalk) walk = {0};
    for (region_walk_start(&walk, types, thread, thread_end_ns(trace, thread));
         region_walk_next(&walk);) {
        const TypeExport *plan = &export->catalogue->slots[walk.region->slot];
        Slices *track = &tracks[plan->track];
        if (walk.enters) {
            walk.region->mark = track->count;
            column_push(
                trace->job->pool, track,
                (Slice){walk.time_ns, .region = intmap_get(&plan->regions, walk.region->value)});
        } else {
            track->at[walk.region->mark].end_ns = walk.time_ns;
        }
    }
}

/* Returns how many states end before they begin; those are left out. */
static size_t slice_states(const Export *export, Thread *records, Slices *track)
{
    const Trace *trace = export->trace;
    column_reserve(trace->job->pool, track, records->states.count);
    for (size_t i = 0; i < records->states.count; i++) {
        const State *state = &records->states.at[i];
        int64_t end_ns = state_end_ns(records, i, trace->last_ns);
        if (end_ns >= state->begin_ns)
            track->at[track->count++] =
                (Slice){state->begin_ns, end_ns,
                        intmap_get(&export->catalogue->states.regions, state->state)};
    }
    size_t reversed_count = records->states.count - track->count;
    column_clear(&records->states);
    return reversed_count;
}

static void clip_track(Slices *track, int64_t begin_ns, int64_t end_ns)
{
    size_t kept = 0;
    for (size_t i = 0; i < track->count; i++) {
        Slice slice = track->at[i];
        bool is_instant = slice.begin_ns == slice.end_ns;
        slice.begin_ns = MAX(slice.begin_ns, begin_ns);
        slice.end_ns = MIN(slice.end_ns, end_ns);
        if (slice.region != CATALOGUE_LEFT_OUT && slice.end_ns - slice.begin_ns >= !is_instant)
            track->at[kept++] = slice;
    }
    track->count = kept;
}

/* Of slices that begin together, the longer goes first. `outer` holds their former order. */
static int compare_ends(const void *a, const void *b)
{
    const Slice *first = a, *second = b;
    if (first->end_ns != second->end_ns)
        return first->end_ns > second->end_ns ? -1 : 1;
    return first->outer < second->outer ? -1 : 1;
}

/* Puts the slices from `first` on, which begin together, in order. */
static void order_ties(Slices *track, size_t first)
{
    for (size_t i = first; i < track->count; i++)
        track->at[i].outer = (uint32_t)i;
    if (track->count - first > 1)
        qsort(&track->at[first], track->count - first, sizeof(Slice), compare_ends);
}

/* Moves the slices and rests that begin next to the end of `nested`. */
static void take_next_ties(Pool *pool, Slices *nested, const Slices *track, size_t *next,
                           Slices *rests)
{
    int64_t begin_ns = MIN(*next < track->count ? track->at[*next].begin_ns : INT64_MAX,
                           rests->count ? rests->at[rests->count - 1].begin_ns : INT64_MAX);
    while (*next < track->count && track->at[*next].begin_ns == begin_ns)
        column_push(pool, nested, track->at[(*next)++]);
    size_t kept = rests->count;
    while (kept > 0 && rests->at[kept - 1].begin_ns == begin_ns)
        kept--;
    for (size_t i = kept; i < rests->count; i++)
        column_push(pool, nested, rests->at[i]);
    rests->count = kept;
}

/*
 * A slice that outlasts the one in which it begins is split there. Each rest begins where an open
 * slice ends, and the inner ones end first, so the rests form a stack.
 */
static void nest_track(Pool *pool, Slices *track)
{
    Slices nested = {0}, rests = {0};
    column_reserve(pool, &nested, track->count);
    uint32_t outer = NO_SLICE;
    for (size_t next = 0; next < track->count || rests.count > 0;) {
        size_t first = nested.count;
        take_next_ties(pool, &nested, track, &next, &rests);
        order_ties(&nested, first);
        for (uint32_t i = (uint32_t)first; i < nested.count; outer = i++) {
            Slice *slice = &nested.at[i];
            while (outer != NO_SLICE && nested.at[outer].end_ns <= slice->begin_ns)
                outer = nested.at[outer].outer;
            slice->outer = outer;
            if (outer == NO_SLICE || slice->end_ns <= nested.at[outer].end_ns)
                continue;
            column_push(pool, &rests,
                        (Slice){nested.at[outer].end_ns, slice->end_ns, slice->region});
            slice->end_ns = nested.at[outer].end_ns;
        }
    }
    column_clear(&rests);
    column_clear(track);
    *track = nested;
}

/* Returns what slice_states does. */
static size_t slice_thread(const Export *export, const RegionTypes *types, uint32_t index)
{
    ExportThread *thread = &export->threads[index];
    Thread *records = &export->trace->threads[index];
    slice_events(export, types, index, thread->tracks);
    size_t reversed_count = slice_states(export, records, &thread->tracks[TRACK_STATES]);
    for (Slices *track = thread->tracks; track < thread->tracks + TRACK_COUNT; track++) {
        clip_track(track, export->begin_ns, export->end_ns);
        nest_track(export->trace->job->pool, track);
    }
    thread->end_ns = export->end_ns;
    return reversed_count;
}

typedef struct {
    int64_t begin_ns;
    Slices *track;
} SliceStart;

/* Keeps a task's first slices, and what happens before the next one begins. */
static void limit_task(const Export *export, const Task *task, size_t most)
{
    Pool *pool = export->trace->job->pool;
    ExportThread *threads = export->threads + task->first_thread;
    COLUMN(SliceStart) candidates = {0};
    for (ExportThread *thread = threads; thread < threads + task->thread_count; thread++)
        for (Slices *track = thread->tracks; track < thread->tracks + TRACK_COUNT; track++) {
            for (size_t i = 0; i < track->count && i <= most; i++)
                column_push(pool, &candidates, (SliceStart){track->at[i].begin_ns, track});
            track->count = 0;
        }
    sort_by_time(pool, candidates.at, candidates.count, sizeof(SliceStart));
    for (size_t i = 0; i < MIN(most, candidates.count); i++)
        candidates.at[i].track->count++;
    for (uint32_t i = 0; i < task->thread_count && candidates.count > most; i++)
        threads[i].end_ns = candidates.at[most].begin_ns;
    column_clear(&candidates);
}

static size_t count_lines_before(const Thread *records, int64_t time_ns)
{
    return search_first(records->lines.at, records->lines.count, sizeof(EventLine), time_ns);
}

static bool is_exported_at(const Export *export, uint32_t thread, int64_t time_ns)
{
    return export->threads[thread].is_selected && time_ns >= export->begin_ns &&
           time_ns <= export->threads[thread].end_ns;
}

static void select_readings_and_messages(Export *export)
{
    Trace *trace = export->trace;
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        ExportThread *thread = &export->threads[i];
        if (!thread->is_selected || export->catalogue->counters->len == 0)
            continue;
        thread->first_line = count_lines_before(&trace->threads[i], export->begin_ns);
        thread->end_line = count_lines_before(&trace->threads[i], thread->end_ns + 1);
    }
    size_t kept = 0;
    for (size_t i = 0; i < trace->messages.count && export->catalogue->has_messages; i++) {
        const Message *message = &trace->messages.at[i];
        if (is_exported_at(export, message->sender, message->logical_send_ns) &&
            is_exported_at(export, message->receiver, message->physical_receive_ns))
            trace->messages.at[kept++] = *message;
    }
    trace->messages.count = kept;
}

static void slice_threads(const Export *export)
{
    const Trace *trace = export->trace;
    int chunk = job_chunk_for(trace->job, trace->header->thread_count);
    size_t reversed_count = 0;
    g_auto(RegionTypes) types = list_slice_types(export);
#pragma omp parallel for schedule(dynamic, chunk) reduction(+ : reversed_count)                           \
    num_threads(job_workers_for(trace->job, trace->counts.states + trace->counts.event_lines))
    for (uint32_t thread = 0; thread < trace->header->thread_count; thread++)
        if (export->threads[thread].is_selected)
            reversed_count += slice_thread(export, &types, thread);
    if (reversed_count > 0)
        job_note(trace->job, "%s: left out %zu states that end before they begin", trace->path,
                 reversed_count);
}

Export *export_new(Trace *trace, const ExportLimits *limits, GError **error)
{
    const Header *header = trace->header;
    g_auto(Scope) scope = {0};
    catalogue_want(trace);
    if (!scope_parse(&scope, header, limits->options, error) || !trace_load(trace, error))
        return NULL;
    if (scope.begin_ns > trace->last_ns) {
        fail(error, "%s: --begin is after the last record", trace->path);
        return NULL;
    }
    g_autoptr(Export) export = g_new(Export, 1);
    *export = (Export){trace, catalogue_new(trace, limits->events, error),
                       g_new0(ExportThread, header->thread_count), scope.begin_ns,
                       MIN(scope.end_ns, trace->last_ns)};
    if (!export->catalogue)
        return NULL;
    for (uint32_t thread = 0; thread < header->thread_count; thread++)
        export->threads[thread].is_selected = scope_has_thread(&scope, thread);
    slice_threads(export);
    for (uint32_t task = 0; task < header->task_count && limits->rank_slices_max < INT64_MAX;
         task++)
        limit_task(export, &header->tasks[task], limits->rank_slices_max);
    select_readings_and_messages(export);
    return pool_check(trace->job->pool, error) ? g_steal_pointer(&export) : NULL;
}

void export_free(Export *export)
{
    for (uint32_t thread = 0; thread < export->trace->header->thread_count; thread++)
        for (TrackKind track = 0; track < TRACK_COUNT; track++)
            column_clear(&export->threads[thread].tracks[track]);
    g_free(export->threads);
    g_clear_pointer(&export->catalogue, catalogue_free);
    g_free(export);
}

bool export_has_track(const Export *export, uint32_t thread, TrackKind track)
{
    const ExportThread *owner = &export->threads[thread];
    return owner->is_selected && (track == TRACK_CALLS || owner->tracks[track].count > 0);
}

bool export_has_task(const Export *export, uint32_t task)
{
    const Task *owner = &export->trace->header->tasks[task];
    for (uint32_t i = 0; i < owner->thread_count; i++)
        if (export->threads[owner->first_thread + i].is_selected)
            return true;
    return false;
}

static GString *object_title(const Export *export, const char *level, uint32_t index,
                             const char *numbers)
{
    GString *title = g_string_new(NULL);
    const char *name = row_name(export->trace->row, level, index);
    if (name)
        escape_plain(title, name);
    else
        g_string_printf(title, "%s %s", level, numbers);
    return title;
}

char *export_track_title(const Export *export, uint32_t thread, TrackKind track)
{
    char numbers[THREAD_NAME_BYTES];
    *header_print_thread(export->trace->header, numbers, thread, '.') = '\0';
    GString *title = object_title(export, "THREAD", thread, numbers);
    if (track != TRACK_CALLS)
        g_string_append_printf(title, " %s", track_name(track));
    return g_string_free(title, FALSE);
}

char *export_task_title(const Export *export, uint32_t task)
{
    const Header *header = export->trace->header;
    char numbers[THREAD_NAME_BYTES];
    *header_print_thread(header, numbers, header->tasks[task].first_thread, '.') = '\0';
    *strrchr(numbers, '.') = '\0';
    return g_string_free(object_title(export, "TASK", task, numbers), FALSE);
}

char *export_node_title(const Export *export, uint32_t node)
{
    g_autofree char *number = g_strdup_printf("%u", node + 1);
    return g_string_free(object_title(export, "NODE", node, number), FALSE);
}
