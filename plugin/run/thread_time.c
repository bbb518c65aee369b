#include "run/thread_time.h"

#include "base/ranks.h"
#include "base/sort.h"
#include "run/devices.h"
#include "run/extrae.h"

static const int64_t openmp_types[] = {EVENT_OPENMP_PARALLEL,          EVENT_OPENMP_BARRIER,
                                       EVENT_OPENMP_FUNCTION,          EVENT_OPENMP_TASK_FUNCTION,
                                       EVENT_NEW_OPENMP_PARALLEL,      EVENT_NEW_OPENMP_FUNCTION,
                                       EVENT_NEW_OPENMP_TASK_FUNCTION, 0};

/* Burst mode's sums. The list ends with 0, which is also the last type if the .pcf lacks it. */
typedef struct {
    int64_t at[5];
} SumTypes;

struct ThreadTimeReader {
    const Run *run;
    RunRange range;
    RegionTypes openmp, off_cpu;
    bool *sum_slots;
    bool sums_openmp;
    Spans *untraced; /* for each task; filled only for those with several threads */
};

static SumTypes sum_types(const Trace *trace)
{
    return (SumTypes){{EVENT_OPENMP_USEFUL_TIME, EVENT_OPENMP_SYNCHRONISATION_TIME,
                       EVENT_OPENMP_OVERHEAD_TIME,
                       MAX(pcf_find_type(trace->pcf, LABEL_MPI_TIME), 0)}};
}

void thread_time_want(Trace *trace)
{
    SumTypes sums = sum_types(trace);
    for (const int64_t *type = openmp_types; *type; type++)
        trace_want_type(trace, *type);
    for (const int64_t *type = sums.at; *type; type++)
        trace_want_type(trace, *type);
    trace_want_type(trace, EVENT_MPI_IO);
    trace_want_type(trace, EVENT_OFF_CPU);
}

bool thread_time_is_lower_bound(const Run *run)
{
    g_autofree bool *slots = event_slots_new(run->trace, sum_types(run->trace).at);
    return run->is_burst_mode && !slots;
}

/* A task's threads may be on different MPI ranks. */
static void find_untraced(ThreadTimeReader *reader)
{
    const Trace *trace = reader->run->trace;
    const Job *job = trace->job;
    g_auto(Parcel) own = {0};
    for (uint32_t i = 0; i < trace->header->task_count; i++) {
        const Task *task = &trace->header->tasks[i];
        if (task->thread_count < 2)
            continue;
        g_auto(Spans) off =
            spans_of_state(trace, task->first_thread, STATE_TRACING_DISABLED, reader->range.judged);
        for (size_t j = 0; j < off.count; j++) {
            parcel_add(job, &own, &i, sizeof i);
            parcel_add(job, &own, &off.at[j], sizeof(Span));
        }
    }
    g_autoptr(Parcels) all = ranks_share(job, own.bytes.at, own.bytes.count);
    uint32_t task;
    for (Parcel *parcel = all->at; parcel < all->at + all->count; parcel++)
        for (Span span;
             parcel_take(parcel, &task, sizeof task) && parcel_take(parcel, &span, sizeof span);)
            column_push(job->pool, &reader->untraced[task], span);
}

ThreadTimeReader *thread_time_reader_new(const Run *run, const RunRange *range)
{
    const Trace *trace = run->trace;
    ThreadTimeReader *reader = g_new(ThreadTimeReader, 1);
    *reader = (ThreadTimeReader){
        run, *range, {trace}, .untraced = g_new0(Spans, trace->header->task_count)};
    for (int64_t type = EVENT_OPENMP_USEFUL_TIME; type <= EVENT_OPENMP_OVERHEAD_TIME; type++)
        reader->sums_openmp |= trace_has_type(trace, type);
    if (run->is_burst_mode)
        reader->sum_slots = event_slots_new(trace, sum_types(trace).at);
    else
        reader->openmp = region_types_of(trace, openmp_types, NESTING_STACKS);
    reader->off_cpu = region_types_of(trace, (int64_t[]){EVENT_OFF_CPU, 0}, NESTING_REPLACES);
    find_untraced(reader);
    return reader;
}

void thread_time_reader_free(ThreadTimeReader *reader)
{
    for (uint32_t i = 0; i < reader->run->trace->header->task_count; i++)
        spans_clear(&reader->untraced[i]);
    region_types_clear(&reader->openmp);
    region_types_clear(&reader->off_cpu);
    g_free(reader->untraced);
    g_free(reader->sum_slots);
    g_free(reader);
}

void thread_time_clear(ThreadTime *time)
{
    spans_clear(&time->untraced);
    spans_clear(&time->useful);
    spans_clear(&time->openmp);
    for (IoKind kind = 0; kind < IO_KIND_COUNT; kind++)
        spans_clear(&time->io[kind]);
}

/* The events at the begin of an I/O state tell its kind. */
static IoKind io_kind_at(const Trace *trace, const Thread *thread, int64_t time_ns)
{
    const EventLine *lines = thread->lines.at;
    for (size_t line = search_first(lines, thread->lines.count, sizeof *lines, time_ns);
         line < thread->lines.count && lines[line].time_ns == time_ns; line++) {
        for (size_t i = lines[line].first_event; i < lines[line + 1].first_event; i++) {
            int64_t type = g_array_index(trace->slot_types, int64_t, thread->events.at[i].slot);
            if ((type == EVENT_FLUSH || type == EVENT_MPI_IO) &&
                event_value(thread, thread->events.at[i]) != 0)
                return type == EVENT_FLUSH ? IO_FLUSH : IO_MPI;
        }
    }
    return IO_POSIX;
}

static void read_states(ThreadTime *time, const ThreadTimeReader *reader, const Thread *thread,
                        Span period)
{
    const Trace *trace = reader->run->trace;
    Pool *pool = trace->job->pool;
    Span unseen = reader->range.whole; /* states may overlap, and no time counts twice */
    int64_t running_ns = 0;
    column_restart(pool, &time->useful, thread->states.count);
    for (size_t i = 0; i < thread->states.count; i++) {
        const State *state = &thread->states.at[i];
        pool_trim_at_step(pool, i);
        Span span = {state->begin_ns, state_end_ns(thread, i, unseen.end_ns)};
        if (state->state == STATE_RUNNING) {
            running_ns += span_overlap_ns(span, unseen);
            unseen.begin_ns = MAX(unseen.begin_ns, span.end_ns);
            spans_add(pool, &time->useful, span, period);
        } else if (G_UNLIKELY(state->state == STATE_IO)) {
            spans_add(pool, &time->io[io_kind_at(trace, thread, span.begin_ns)], span, period);
        } else if (G_UNLIKELY(state->state == STATE_TRACING_DISABLED)) {
            spans_add(pool, &time->untraced, span, period);
        }
    }
    time->running_ns = running_ns;
}

/*
 * Burst mode ends each gap between long bursts with sums of the time in it. A first thread worked
 * for the rest of the gap, and any other only inside parallel regions. The work is put at the gap's
 * start. Parallel regions cannot be told from serial code, so all work counts as inside OpenMP.
 */
static void add_short_bursts(ThreadTime *time, const ThreadTimeReader *reader, uint32_t thread,
                             Span period)
{
    const Trace *trace = reader->run->trace;
    Pool *pool = trace->job->pool;
    g_auto(Spans) long_bursts = spans_of_state(trace, thread, STATE_RUNNING, (Span){0, INT64_MAX});
    g_auto(Spans) short_bursts = {0};
    bool is_first = run_first_thread(reader->run, thread) == thread;
    EventWalk at = {&trace->threads[thread], reader->sum_slots};
    Span gap = {0, reader->run->threads[thread].started_ns};
    size_t next = 0;
    for (bool has_sum = event_walk_next(&at); has_sum;) {
        gap = (Span){gap.end_ns, at.time_ns};
        for (; next < long_bursts.count && long_bursts.at[next].begin_ns < gap.end_ns; next++)
            gap.begin_ns = MAX(gap.begin_ns, long_bursts.at[next].end_ns);
        int64_t length_ns = span_length_ns(gap), parallel_ns = 0, runtime_ns = 0, mpi_ns = 0;
        for (; has_sum && at.time_ns == gap.end_ns; has_sum = event_walk_next(&at)) {
            int64_t type = g_array_index(trace->slot_types, int64_t, at.slot);
            int64_t *sum_ns =
                type == EVENT_OPENMP_USEFUL_TIME ? &parallel_ns
                : type == EVENT_OPENMP_SYNCHRONISATION_TIME || type == EVENT_OPENMP_OVERHEAD_TIME
                    ? &runtime_ns
                    : &mpi_ns;
            *sum_ns += CLAMP(at.value, 0, length_ns - *sum_ns);
        }
        int64_t useful_ns = is_first ? length_ns - mpi_ns - runtime_ns : parallel_ns;
        spans_add(pool, &short_bursts, (Span){gap.begin_ns, gap.begin_ns + useful_ns}, period);
        if (is_first && reader->sums_openmp)
            spans_add(pool, &time->openmp, (Span){gap.begin_ns, gap.end_ns - mpi_ns}, period);
    }
    spans_include(pool, &time->useful, &short_bursts);
    if (reader->sums_openmp)
        spans_include(pool, &time->openmp, &time->useful);
    time->uses_openmp = reader->sums_openmp;
}

/*
 * A recording is Idle where a thread that would be Running is off the CPU. That counts as useful,
 * as it does in Extrae's traces, since it is no wait for any other thread.
 */
static void add_time_off_cpu(ThreadTime *time, const ThreadTimeReader *reader, uint32_t thread,
                             Span period)
{
    const Trace *trace = reader->run->trace;
    Pool *pool = trace->job->pool;
    g_auto(Spans) off = spans_of_regions(trace, thread, &reader->off_cpu, period);
    g_auto(Spans) not_running = spans_without(pool, &off, &time->useful);
    g_auto(Spans) idle = {0};
    for (size_t i = 0, next = 0; i < not_running.count; i++) {
        Span span = not_running.at[i];
        while (next < time->useful.count && time->useful.at[next].begin_ns < span.end_ns)
            next++;
        if (next < time->useful.count && time->useful.at[next].begin_ns == span.end_ns)
            column_push(pool, &idle, span);
    }
    time->idle_ns = spans_total_ns(&idle);
    time->off_cpu_ns = spans_total_ns(&off) - spans_total_ns(&not_running) + time->idle_ns;
    spans_include(pool, &time->useful, &idle);
}

static void read_without_states(ThreadTime *time, const Run *run, uint32_t thread, Span period)
{
    g_auto(RegionTypes) io =
        region_types_of(run->trace, (int64_t[]){EVENT_MPI_IO, 0}, NESTING_REPLACES);
    thread_time_clear(time);
    time->useful = devices_host_useful(run, thread, period);
    time->io[IO_MPI] = spans_of_regions(run->trace, thread, &io, period);
    time->is_known = true;
}

void thread_time_read(ThreadTime *time, const ThreadTimeReader *reader, uint32_t thread)
{
    const Run *run = reader->run;
    const Trace *trace = run->trace;
    const Thread *records = &trace->threads[thread];
    Pool *pool = trace->job->pool;
    Span period = run_range_of_thread(run, &reader->range, thread);
    bool is_first = run_first_thread(run, thread) == thread;
    time->untraced.count = 0;
    for (IoKind kind = 0; kind < IO_KIND_COUNT; kind++)
        time->io[kind].count = 0;
    read_states(time, reader, records, period);
    time->is_known = records->has_states;
    if (is_first && devices_are_stateless(run) &&
        trace_slot(trace, EVENT_CUDA_CALL) != TRACE_NO_SLOT)
        read_without_states(time, run, thread, period);
    if (reader->off_cpu.slots)
        add_time_off_cpu(time, reader, thread, period);
    spans_clear(&time->openmp);
    time->uses_openmp = thread_has_nonzero(records, reader->openmp.slots);
    if (time->uses_openmp)
        time->openmp = spans_of_regions(trace, thread, &reader->openmp, period);
    if (reader->sum_slots)
        add_short_bursts(time, reader, thread, period);
    if (!is_first)
        spans_include(pool, &time->untraced,
                      &reader->untraced[trace->header->thread_tasks[thread]]);
    spans_exclude(pool, &time->useful, &time->untraced);
    spans_exclude(pool, &time->openmp, &time->untraced);
    for (IoKind kind = 0; kind < IO_KIND_COUNT; kind++)
        spans_exclude(pool, &time->io[kind], &time->untraced);
}
