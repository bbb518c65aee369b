#include "run/threads.h"

#include "base/ranks.h"
#include "run/event_walk.h"
#include "run/extrae.h"
#include "run/spans.h"

static const int64_t device_types[] = {EVENT_CUDA_KERNEL,        EVENT_CUDA_DEVICE_CALL,
                                       EVENT_HIP_KERNEL,         EVENT_HIP_DEVICE_CALL,
                                       EVENT_OPENCL_DEVICE_CALL, 0};

/* Each is an array for an EventWalk, or NULL. */
typedef struct {
    bool *device, *uncore, *core, *tracer_start, *mpi_other;
} Slots;

void threads_want(Trace *trace)
{
    for (const int64_t *type = device_types; *type; type++)
        trace_want_types(trace, *type, *type);
    trace_want_type(trace, EVENT_TRACER_START);
    trace_want_type(trace, EVENT_MPI_OTHER);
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

static ThreadKind kind_of(const Trace *trace, uint32_t index, const Slots *slots)
{
    const Thread *thread = &trace->threads[index];
    const Header *header = trace->header;
    if ((!slots->device && !slots->uncore) || thread_has_nonzero(thread, slots->core))
        return THREAD_CPU;
    /* Older releases also name a kernel on the thread that launches it. */
    bool is_first = header->tasks[header->thread_tasks[index]].first_thread == index;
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

static RunThread describe_thread(const Trace *trace, uint32_t index, const Slots *slots)
{
    const Thread *thread = &trace->threads[index];
    const Header *header = trace->header;
    RunThread described = {kind_of(trace, index, slots), .end_ns = thread_end_ns(trace, index)};
    if (header->tasks[header->thread_tasks[index]].first_thread == index)
        described.started_ns = MAX(end_of_first(thread, slots->tracer_start, 1),
                                   end_of_first(thread, slots->mpi_other, MPI_VALUE_INIT));
    return described;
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
    Slots slots = {device, uncore, core, tracer_start, mpi_other};
    uint32_t count = trace->header->thread_count;
    ThreadRange own = trace_share(trace, job_rank(job));
    run->threads = pool_array0(job->pool, RunThread, count);
#pragma omp parallel for schedule(dynamic, job_chunk_for(job, count))                              \
    num_threads(job_workers_for(job, trace->counts.event_lines))
    for (uint32_t i = own.first; i < own.end; i++)
        run->threads[i] = describe_thread(trace, i, &slots);
    ranks_merge(job, run->threads, count * sizeof(RunThread));
    count_threads(run);
}
