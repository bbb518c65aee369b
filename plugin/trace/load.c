/*
 * Fills a trace's columns. Workers parse blocks into batches, take turns only to claim room at the
 * ends of the columns, and copy into that room in parallel. Columns mostly grow in the scan's
 * pauses, where all workers share the moving; one that fills up in between grows in a turn.
 */
#include "base/ranks.h"
#include "base/sort.h"
#include "trace/batch.h"
#include "trace/exchange.h"
#include "trace/scan.h"

#include <pthread.h>

#define GUESS_MARGIN 1.06
#define RECENT_PART 0.9

enum {
    GROWTH_MAX = 16
};

typedef struct {
    Trace *trace;
    /* Held to read while copying into columns, and to write while moving one. */
    pthread_rwlock_t moving;
    bool is_moving;
    double fraction;         /* of the source that is committed */
    float *latest_fractions; /* for each thread, of the last block that had its records */
} Load;

static size_t guess_final_count(size_t count, double fraction)
{
    return (size_t)((double)count * GUESS_MARGIN / fraction) + 1;
}

/*
 * Guesses a column's final size from how much of the file is read. It gets there in steps of
 * GROWTH_MAX, counted back from the guess: an early guess may be far too high, and what a column
 * leaves behind when it moves should be small.
 */
static size_t next_capacity(size_t needed, double fraction)
{
    if (fraction >= 1)
        return needed + 1;
    double growth = fraction > 0 ? GUESS_MARGIN / fraction : 2;
    while (growth > 2 * GROWTH_MAX)
        growth /= GROWTH_MAX;
    return (size_t)((double)needed * growth) + 1;
}

static void stop_copies(Load *load)
{
    if (!load->is_moving)
        pthread_rwlock_wrlock(&load->moving);
    load->is_moving = true;
}

/* Adds `more` items, still unset, and gives the index of the first. Leaves room for one more. */
#define claim(load, column, more, fraction)                                                        \
    ((more) > 0 && (column)->count + (more) >= (column)->capacity                                  \
         ? (stop_copies(load),                                                                     \
            (void)column_resize((load)->trace->job->pool, column,                                  \
                                next_capacity((column)->count + (more), fraction)))                \
         : (void)0,                                                                                \
     ((column)->count += (more)) - (more))

static void load_parse(void *data, void *batch, Block *block)
{
    batch_fill(batch, ((Load *)data)->trace, block);
}

static bool load_commit(void *data, void *scratch, const Block *block, GError **error)
{
    Load *load = data;
    Batch *batch = scratch;
    Trace *trace = load->trace;
    load->fraction = block->chunk.fraction;
    /* Until the first pause, a column only needs room to get there. */
    double fraction = load->fraction / (load->fraction < SCAN_FIRST_PAUSE ? SCAN_FIRST_PAUSE : 1);
    if (batch->too_many_types)
        return fail(error, "%s: too many event types; the limits are %d in a trace and %d in use",
                    trace->path, TRACE_TYPES_MAX, TRACE_SLOTS_MAX);
    bool too_wide = false;
    for (size_t i = 0; i < batch->threads.count; i++) {
        BatchThread *part = &batch->threads.at[i];
        Thread *thread = &trace->threads[part->thread];
        load->latest_fractions[part->thread] = (float)load->fraction;
        thread->has_states |= part->has_states;
        part->place.states = claim(load, &thread->states, part->size.states, fraction);
        part->place.lines = claim(load, &thread->lines, part->size.lines, fraction);
        part->place.events = claim(load, &thread->events, part->size.events, fraction);
        part->place.wide_values =
            claim(load, &thread->wide_values, part->size.wide_values, fraction);
        too_wide |= thread->wide_values.count > UINT32_MAX;
    }
    if (batch->messages.count > 0) {
        size_t first = claim(load, &trace->messages, batch->messages.count, fraction);
        memcpy(trace->messages.at + first, batch->messages.at,
               batch->messages.count * sizeof(Message));
    }
    if (load->is_moving)
        pthread_rwlock_unlock(&load->moving);
    load->is_moving = false;
    if (too_wide)
        return fail(error, "%s: a thread has more than 2^32 values beyond 32 bits", trace->path);
    pthread_rwlock_rdlock(&load->moving);
    return true;
}

static void load_finish(void *data, void *batch)
{
    Load *load = data;
    batch_deliver(batch, load->trace->threads);
    pthread_rwlock_unlock(&load->moving);
}

/* Gives a column its final size now, if at its rate so far it would not last until `until`. */
#define grow_ahead(load, column, until)                                                            \
    ((double)(column)->count * (until) / (load)->fraction > (double)(column)->capacity             \
         ? (void)column_resize((load)->trace->job->pool, column,                                   \
                               guess_final_count((column)->count, (load)->fraction))               \
         : (void)0)

static void load_pause(void *data, double next_fraction)
{
    Load *load = data;
    Trace *trace = load->trace;
    /* After an error, or in a source of a few blocks, the pause may come far from its place. */
    bool can_guess = load->fraction > SCAN_FIRST_PAUSE / 2;
    uint32_t thread_count = can_guess ? trace->header->thread_count : 0;
#pragma omp single nowait
    if (can_guess)
        grow_ahead(load, &trace->messages, next_fraction);
#pragma omp for schedule(dynamic, job_chunk_for(trace->job, thread_count))
    for (uint32_t i = 0; i < thread_count; i++) {
        /* In a file that is ordered by thread, the earlier threads are complete. */
        if (load->latest_fractions[i] < load->fraction * RECENT_PART)
            continue;
        Thread *thread = &trace->threads[i];
        grow_ahead(load, &thread->states, next_fraction);
        grow_ahead(load, &thread->lines, next_fraction);
        grow_ahead(load, &thread->events, next_fraction);
        grow_ahead(load, &thread->wide_values, next_fraction);
    }
}

static void load_clear(void *data, void *scratch)
{
    Trace *trace = ((Load *)data)->trace;
    Batch *batch = scratch;
    trace->counts.states += batch->counts.states;
    trace->counts.event_lines += batch->counts.event_lines;
    trace->counts.events += batch->counts.events;
    trace->counts.messages += batch->counts.messages;
    trace->last_ns = MAX(trace->last_ns, batch->last_ns);
    trace->misplaced_count += batch->misplaced_count;
    batch_clear(batch);
}

static void sort_lines(Pool *pool, Thread *thread)
{
    typedef struct {
        EventLine line;
        size_t event_count;
    } SizedLine;
    EventLine *lines = thread->lines.at;
    pool_auto SizedLine *sorted = pool_array(pool, SizedLine, thread->lines.count);
    for (size_t i = 0; i < thread->lines.count; i++)
        sorted[i] = (SizedLine){lines[i], (size_t)lines[i + 1].first_event - lines[i].first_event};
    sort_by_time(pool, sorted, thread->lines.count, sizeof *sorted);

    pool_auto Event *events = thread->events.at;
    thread->events.at = pool_array(pool, Event, thread->events.capacity);
    for (size_t i = 0, next = 0; i < thread->lines.count; next += sorted[i++].event_count) {
        memcpy(thread->events.at + next, events + sorted[i].line.first_event,
               sorted[i].event_count * sizeof *events);
        lines[i] = sorted[i].line;
        lines[i].first_event = next;
    }
}

static void thread_finish(Pool *pool, Thread *thread)
{
    sort_by_time(pool, thread->states.at, thread->states.count, sizeof(State));
    if (thread->lines.count == 0)
        return;
    EventLine *lines = thread->lines.at;
    lines[thread->lines.count] = (EventLine){INT64_MAX, thread->events.count};
    for (size_t i = 1; i < thread->lines.count; i++) {
        pool_trim_at_step(pool, i);
        if (lines[i].time_ns < lines[i - 1].time_ns) {
            sort_lines(pool, thread);
            return;
        }
    }
}

bool trace_load(Trace *trace, GError **error)
{
    static const Scanner scanner = {"reading",   sizeof(Batch), load_parse, load_commit,
                                    load_finish, load_clear,    load_pause};
    g_autofree float *latest_fractions = g_new0(float, trace->header->thread_count);
    Load load = {trace, PTHREAD_RWLOCK_INITIALIZER, .latest_fractions = latest_fractions};
    source_keep_share(trace->source, job_rank(trace->job), job_rank_count(trace->job));
    if (!scan_source(trace->job, trace->source, &scanner, &load, error) ||
        (trace->job->ranks && !trace_exchange(trace, error)))
        return false;
    size_t records = trace->counts.states + trace->counts.event_lines;
#pragma omp parallel for schedule(guided) num_threads(job_workers_for(trace->job, records))
    for (uint32_t i = 0; i < trace->header->thread_count; i++)
        thread_finish(trace->job->pool, &trace->threads[i]);
    return pool_check(trace->job->pool, error);
}
