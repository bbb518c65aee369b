#include "run/threads.h"

#include "base/ranks.h"
#include "base/sort.h"
#include "run/devices.h"
#include "run/event_walk.h"
#include "run/extrae.h"
#include "run/spans.h"

enum {
    LAST_FLUSH_SLACK_NS = 1000000, /* from the end of Extrae's last flush to that of the program */
};

static const int64_t device_types[] = {
    EVENT_CUDA_KERNEL,     EVENT_CUDA_DEVICE_CALL, EVENT_CUDA_TRANSFER,      EVENT_HIP_KERNEL,
    EVENT_HIP_DEVICE_CALL, EVENT_HIP_TRANSFER,     EVENT_OPENCL_DEVICE_CALL, 0};

/* Each is an array for an EventWalk, or NULL. */
typedef struct {
    bool *device, *uncore, *core, *tracer_start, *mpi_other, *flush, *application;
} Slots;

void threads_want(Trace *trace)
{
    static const int64_t phases[] = {EVENT_APPLICATION,  EVENT_TRACER_START, EVENT_FLUSH,
                                     EVENT_TRACING_MODE, EVENT_MPI_OTHER,    0};
    for (const int64_t *type = device_types; *type; type++)
        trace_want_types(trace, *type, *type);
    for (const int64_t *type = phases; *type; type++)
        trace_want_type(trace, *type);
    /* Only its states tell where a thread of a cut ends. */
    trace->wants.states |= trace->header->cut_count > 0;
    trace->wants.running_states = true;
}

static bool *counter_slots_new(const Run *run, bool uncore)
{
    g_autoptr(GArray) types = g_array_new(TRUE, FALSE, sizeof(int64_t));
    for (unsigned i = 0; i < run->counter_types->len; i++)
        if (run_counter_type(run, i)->is_uncore == uncore)
            g_array_append_val(types, run_counter_type(run, i)->type);
    return event_slots_new(run->trace, (const int64_t *)types->data);
}

static ThreadKind kind_of(const Run *run, uint32_t index, const Slots *slots)
{
    const Thread *thread = &run->trace->threads[index];
    /* Older releases also name a kernel on the thread that launches it. */
    bool is_first = run_first_thread(run, index) == index;
    ThreadKind named = is_first ? THREAD_CPU : devices_kind_by_name(run->trace, index);
    if (named != THREAD_CPU || (!slots->device && !slots->uncore) ||
        thread_has_nonzero(thread, slots->core))
        return named;
    if (!is_first && thread_has_nonzero(thread, slots->device))
        return THREAD_GPU_STREAM;
    return thread_has_nonzero(thread, slots->uncore) ? THREAD_UNCORE_READER : THREAD_CPU;
}

/* When the thread's first event of the slots ends, if its value is `value`; else 0. */
static int64_t end_of_first(const Thread *thread, const bool *slots, int64_t value)
{
    EventWalk at = {thread, slots};
    return event_walk_next(&at) && at.value == value && event_walk_next(&at) ? at.time_ns : 0;
}

/* When the thread's last event of the slots that is not 0 began, if its value is `value`. */
static int64_t begin_of_last(const Thread *thread, const bool *slots, int64_t value)
{
    for (size_t line = slots ? thread->lines.count : 0; line-- > 0;) {
        const EventLine *at = &thread->lines.at[line];
        for (size_t i = at[1].first_event; i-- > at->first_event;) {
            Event event = thread->events.at[i];
            if (slots[event.slot] && event_value(thread, event) != 0)
                return event_value(thread, event) == value ? at->time_ns : INT64_MAX;
        }
    }
    return INT64_MAX;
}

/* The begin of the flush with which Extrae ends the program, or INT64_MAX. */
static int64_t last_flush_ns(const Thread *thread, const Slots *slots)
{
    int64_t begin_ns = begin_of_last(thread, slots->flush, 1);
    if (begin_ns == INT64_MAX)
        return begin_ns;
    size_t line = search_first(thread->lines.at, thread->lines.count, sizeof(EventLine), begin_ns);
    EventWalk flush = {thread, slots->flush, .line = line, thread->lines.at[line].first_event};
    EventWalk application = flush;
    application.slots = slots->application;
    while (event_walk_next(&flush))
        continue;
    bool ends_program = event_walk_next(&application) && application.value == 0 &&
                        application.time_ns - flush.time_ns <= LAST_FLUSH_SLACK_NS;
    return ends_program ? begin_ns : INT64_MAX;
}

/* The stretch with tracing off that holds a time; if there is none, from INT64_MAX to 0. */
static Span untraced_at(const Thread *thread, int64_t time_ns, int64_t last_ns)
{
    size_t next = search_first(thread->states.at, thread->states.count, sizeof(State), time_ns + 1);
    if (next == 0 || thread->states.at[next - 1].state != STATE_TRACING_DISABLED ||
        state_end_ns(thread, next - 1, last_ns) <= time_ns)
        return (Span){INT64_MAX, 0};
    return (Span){thread->states.at[next - 1].begin_ns, state_end_ns(thread, next - 1, last_ns)};
}

static int64_t first_running_ns(const Thread *thread)
{
    for (size_t i = 0; i < thread->states.count; i++)
        if (thread->states.at[i].state == STATE_RUNNING)
            return thread->states.at[i].begin_ns;
    return thread->has_states ? INT64_MAX : 0;
}

static RunThread describe_thread(const Run *run, uint32_t index, const Slots *slots)
{
    const Thread *thread = &run->trace->threads[index];
    pool_trim(run->trace->job->pool);
    RunThread own = {kind_of(run, index, slots), .first_running_ns = first_running_ns(thread),
                     thread_end_ns(run->trace, index)};
    if (run_first_thread(run, index) != index)
        return own;
    own.started_ns = MAX(end_of_first(thread, slots->tracer_start, 1),
                         end_of_first(thread, slots->mpi_other, MPI_VALUE_INIT));
    own.finished_ns = begin_of_last(thread, slots->mpi_other, MPI_VALUE_FINALIZE);
    if (own.finished_ns == INT64_MAX)
        own.finished_ns = last_flush_ns(thread, slots);
    own.traced_from_ns = untraced_at(thread, own.started_ns, own.end_ns).end_ns;
    own.traced_until_ns =
        untraced_at(thread, MIN(own.finished_ns, own.end_ns) - 1, own.end_ns).begin_ns;
    return own;
}

static bool is_in_burst_mode(const Thread *thread, const bool *tracing_mode)
{
    for (EventWalk at = {thread, tracing_mode}; event_walk_next(&at);)
        if (at.value == TRACING_MODE_BURSTS)
            return true;
    return false;
}

static void count_threads(Run *run)
{
    const Header *header = run->trace->header;
    g_autofree uint32_t *threads = g_new0(uint32_t, header->node_count + 1);
    g_autofree uint32_t *tasks = g_new0(uint32_t, header->node_count + 1);
    run->threads_per_node = run->tasks_per_node = 1;
    for (uint32_t i = 0, last_task = UINT32_MAX; i < header->thread_count; i++) {
        uint32_t task = header->thread_tasks[i];
        uint32_t node = MIN(header->tasks[task].node, header->node_count);
        run->thread_counts[run->threads[i].kind]++;
        if (run->threads[i].kind != THREAD_CPU)
            continue;
        threads[node]++;
        tasks[node] += task != last_task;
        last_task = task;
        run->threads_per_node = MAX(run->threads_per_node, threads[node]);
        run->tasks_per_node = MAX(run->tasks_per_node, tasks[node]);
    }
}

void threads_classify(Run *run)
{
    const Trace *trace = run->trace;
    const Job *job = trace->job;
    g_autofree bool *device = event_slots_new(trace, device_types);
    g_autofree bool *uncore = counter_slots_new(run, true), *core = counter_slots_new(run, false);
    g_autofree bool *tracer_start = event_slots_new(trace, (int64_t[]){EVENT_TRACER_START, 0});
    g_autofree bool *mpi_other = event_slots_new(trace, (int64_t[]){EVENT_MPI_OTHER, 0});
    g_autofree bool *flush = event_slots_new(trace, (int64_t[]){EVENT_FLUSH, 0});
    g_autofree bool *application = event_slots_new(trace, (int64_t[]){EVENT_APPLICATION, 0});
    g_autofree bool *tracing_mode = event_slots_new(trace, (int64_t[]){EVENT_TRACING_MODE, 0});
    Slots slots = {device, uncore, core, tracer_start, mpi_other, flush, application};
    uint32_t count = trace->header->thread_count;
    ThreadRange own = trace_share(trace, job_rank(job));
    uint64_t is_burst_mode = false;
    run->threads = pool_array0(job->pool, RunThread, count);
#pragma omp parallel for schedule(dynamic, job_chunk_for(job, count))                              \
    num_threads(job_workers_for(job, trace->counts.event_lines))
    for (uint32_t i = own.first; i < own.end; i++) {
        run->threads[i] = describe_thread(run, i, &slots);
        if (i == 0) /* Extrae switches all ranks together */
            is_burst_mode = is_in_burst_mode(&trace->threads[0], tracing_mode);
    }
    ranks_sum(job, &is_burst_mode, 1);
    ranks_merge(job, run->threads, count * sizeof(RunThread));
    count_threads(run);
    devices_number(run);
    run->is_burst_mode = is_burst_mode;
}
