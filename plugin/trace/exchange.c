#include "trace/exchange.h"

#include "base/ranks.h"
#include "base/sort.h"

/* Threads move in so many steps, so that the parcels are never a second copy of all records. */
enum {
    SLICES = 16
};

typedef struct {
    RecordCounts counts;
    uint64_t misplaced_count;
    int64_t last_ns;
    uint32_t slot_count, seen_count; /* that many types follow, in this order */
} RankSummary;

/* A thread's records follow it, column by column. */
typedef struct {
    size_t states, lines, events, wide_values;
    bool has_states;
} ThreadSizes;

static bool shares_join_up(const Trace *trace)
{
    SourceExtent own = source_extent(trace->source), next;
    g_autoptr(Parcels) all = ranks_share(trace->job, &own, sizeof own);
    uint64_t reached = 0;
    for (int rank = 0; rank < all->count && parcel_take(&all->at[rank], &next, sizeof next);
         rank++) {
        if (next.file_bytes != own.file_bytes || (rank > 0 && next.begin != reached))
            return false;
        reached = next.end;
    }
    return true;
}

/* A path may lead to another file on another node, or to none, and a file may still be growing. */
static bool check_same_files(const Trace *trace, GError **error)
{
    const Job *job = trace->job;
    const char *path = !ranks_concur(job, trace->header->thread_count) || !shares_join_up(trace)
                           ? trace->path
                       : !ranks_concur(job, pcf_file_bytes(trace->pcf)) ? trace->pcf->path
                       : !ranks_concur(job, trace->row->exists)         ? trace->row->path
                                                                        : NULL;
    return ranks_check(job, error) &&
           (!path || fail(error, "%s: the ranks do not all see the same file", path));
}

static void add_digest(Trace *trace, Parcel *parcel, GArray *slots)
{
    RankSummary summary = {0};
    parcel_take(parcel, &summary, sizeof summary);
    trace->counts.states += summary.counts.states;
    trace->counts.event_lines += summary.counts.event_lines;
    trace->counts.events += summary.counts.events;
    trace->counts.messages += summary.counts.messages;
    trace->misplaced_count += summary.misplaced_count;
    trace->last_ns = MAX(trace->last_ns, summary.last_ns);
    int64_t type;
    for (uint32_t i = 0; parcel_take(parcel, &type, sizeof type); i++) {
        if (i < summary.slot_count)
            g_array_append_vals(slots, &(int){trace_want_type(trace, type)}, 1);
        else
            intmap_set(&trace->private.seen_types, type, 0);
    }
}

/* Returns, for each rank, an array from its slots to this rank's. */
static GPtrArray *share_digests(Trace *trace)
{
    g_autoptr(GArray) seen = trace_list_types(trace);
    RankSummary summary = {trace->counts, trace->misplaced_count, trace->last_ns,
                           trace->slot_types->len, seen->len};
    g_auto(Parcel) own = {0};
    parcel_add(trace->job, &own, &summary, sizeof summary);
    parcel_add(trace->job, &own, trace->slot_types->data, summary.slot_count * sizeof(int64_t));
    parcel_add(trace->job, &own, seen->data, summary.seen_count * sizeof(int64_t));
    g_autoptr(Parcels) all = ranks_share(trace->job, own.bytes.at, own.bytes.count);

    GPtrArray *slots = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    trace->counts = (RecordCounts){0};
    trace->misplaced_count = 0;
    for (int rank = 0; rank < all->count; rank++) {
        g_ptr_array_add(slots, g_array_new(FALSE, FALSE, sizeof(int)));
        add_digest(trace, &all->at[rank], slots->pdata[rank]);
    }
    return slots;
}

#define column_bytes(column) ((column).count * sizeof *(column).at)

static void pack_threads(Trace *trace, ThreadRange range, Parcel *parcel)
{
    size_t bytes = 0;
    for (const Thread *thread = trace->threads + range.first; thread < trace->threads + range.end;
         thread++)
        bytes += sizeof(ThreadSizes) + column_bytes(thread->states) + column_bytes(thread->lines) +
                 column_bytes(thread->events) + column_bytes(thread->wide_values);
    column_reserve(trace->job->pool, &parcel->bytes, bytes);
    for (Thread *thread = trace->threads + range.first; thread < trace->threads + range.end;
         thread++) {
        ThreadSizes sizes = {thread->states.count, thread->lines.count, thread->events.count,
                             thread->wide_values.count, thread->has_states};
        parcel_add(trace->job, parcel, &sizes, sizeof sizes);
        parcel_add(trace->job, parcel, thread->states.at, column_bytes(thread->states));
        parcel_add(trace->job, parcel, thread->lines.at, column_bytes(thread->lines));
        parcel_add(trace->job, parcel, thread->events.at, column_bytes(thread->events));
        parcel_add(trace->job, parcel, thread->wide_values.at, column_bytes(thread->wide_values));
        thread_clear(thread);
    }
}

#define take_items(parcel, column, more)                                                           \
    (parcel_take(parcel, (column).at + (column).count, (more) * sizeof *(column).at),              \
     (column).count += (more))

static void unpack_part(Thread *thread, Parcel *parcel, ThreadSizes sizes, const GArray *slots)
{
    size_t first_line = thread->lines.count, first_event = thread->events.count;
    size_t first_wide = thread->wide_values.count;
    thread->has_states |= sizes.has_states;
    take_items(parcel, thread->states, sizes.states);
    take_items(parcel, thread->lines, sizes.lines);
    take_items(parcel, thread->events, sizes.events);
    take_items(parcel, thread->wide_values, sizes.wide_values);
    for (size_t i = first_line; i < thread->lines.count; i++)
        thread->lines.at[i].first_event += first_event;
    for (Event *event = thread->events.at + first_event;
         event < thread->events.at + thread->events.count; event++)
        *event = (Event){g_array_index(slots, int, event->slot), event->wide,
                         event->low + (event->wide ? (uint32_t)first_wide : 0)};
}

static void unpack_thread(Trace *trace, Thread *thread, Parcels *parcels, const GPtrArray *slots)
{
    Pool *pool = trace->job->pool;
    g_autofree ThreadSizes *parts = g_new0(ThreadSizes, parcels->count);
    ThreadSizes whole = {0};
    for (int rank = 0; rank < parcels->count; rank++) {
        parcel_take(&parcels->at[rank], &parts[rank], sizeof parts[rank]);
        whole.states += parts[rank].states;
        whole.lines += parts[rank].lines;
        whole.events += parts[rank].events;
        whole.wide_values += parts[rank].wide_values;
    }
    column_resize(pool, &thread->states, whole.states);
    column_resize(pool, &thread->lines, whole.lines + 1);
    column_resize(pool, &thread->events, whole.events);
    column_resize(pool, &thread->wide_values, whole.wide_values);
    for (int rank = 0; rank < parcels->count; rank++) {
        size_t line = thread->lines.count;
        unpack_part(thread, &parcels->at[rank], parts[rank], slots->pdata[rank]);
        for (; trace->wants.origins && line < thread->lines.count; line++)
            column_push(pool, &thread->origins, (LineOrigin){thread->lines.at[line].time_ns, rank});
    }
    sort_by_time(pool, thread->origins.at, thread->origins.count, sizeof(LineOrigin));
}

static ThreadRange slice_of_share(const Trace *trace, int rank, uint32_t slice)
{
    ThreadRange share = trace_share(trace, rank);
    uint32_t count = share.end - share.first;
    return (ThreadRange){share.first + count * slice / SLICES,
                         share.first + count * (slice + 1) / SLICES};
}

static void exchange_threads(Trace *trace, uint32_t slice, const GPtrArray *slots)
{
    g_autoptr(Parcels) parcels = parcels_new(trace->job);
    for (int rank = 0; rank < parcels->count; rank++)
        pack_threads(trace, slice_of_share(trace, rank, slice), &parcels->at[rank]);
    ranks_exchange(trace->job, parcels);
    ThreadRange own = slice_of_share(trace, job_rank(trace->job), slice);
    for (uint32_t thread = own.first; thread < own.end; thread++)
        unpack_thread(trace, &trace->threads[thread], parcels, slots);
}

static void exchange_messages(Trace *trace)
{
    g_autoptr(Parcels) parcels = parcels_new(trace->job);
    for (size_t i = 0; i < trace->messages.count; i++) {
        const Message *message = &trace->messages.at[i];
        int sender = trace_owner(trace, message->sender),
            receiver = trace_owner(trace, message->receiver);
        parcel_add(trace->job, &parcels->at[sender], message, sizeof *message);
        if (receiver != sender)
            parcel_add(trace->job, &parcels->at[receiver], message, sizeof *message);
        if (trace->wants.all_messages_on_first_rank && sender > 0 && receiver > 0)
            parcel_add(trace->job, &parcels->at[0], message, sizeof *message);
    }
    trace->messages.count = 0;
    ranks_exchange(trace->job, parcels);
    for (int rank = 0; rank < parcels->count; rank++) {
        size_t count = parcels->at[rank].bytes.count / sizeof(Message);
        column_reserve(trace->job->pool, &trace->messages, count);
        take_items(&parcels->at[rank], trace->messages, count);
    }
}

bool trace_exchange(Trace *trace, GError **error)
{
    const Job *job = trace->job;
    if (!check_same_files(trace, error))
        return false;
    g_autoptr(GPtrArray) slots = share_digests(trace);
    if (trace->slot_types->len > TRACE_SLOTS_MAX)
        return fail(error, "%s: too many event types; the limit is %d in use", trace->path,
                    TRACE_SLOTS_MAX);
    for (uint32_t slice = 0; slice < SLICES; slice++)
        exchange_threads(trace, slice, slots);
    exchange_messages(trace);
    return ranks_check(job, error);
}

static uint32_t first_of_share(const Trace *trace, int rank)
{
    const Header *header = trace->header;
    uint64_t ranks = (uint64_t)job_rank_count(trace->job);
    if (trace->wants.split == SPLIT_NOTHING)
        return rank > 0 ? header->thread_count : 0;
    uint32_t thread = (uint32_t)(((uint64_t)rank * header->thread_count + ranks - 1) / ranks);
    if (trace->wants.split == SPLIT_THREADS || thread == 0)
        return thread;
    const Task *last = &header->tasks[header->thread_tasks[thread - 1]];
    return last->first_thread + last->thread_count;
}

ThreadRange trace_share(const Trace *trace, int rank)
{
    return (ThreadRange){first_of_share(trace, rank), first_of_share(trace, rank + 1)};
}

int trace_owner(const Trace *trace, uint32_t thread)
{
    int low = 0, high = job_rank_count(trace->job) - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (first_of_share(trace, middle) <= thread)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}
