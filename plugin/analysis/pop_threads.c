#include "analysis/pop_threads.h"

#include "analysis/hardware.h"
#include "run/event_walk.h"
#include "run/extrae.h"

#include <math.h>

enum {
    EVENT_OPENMP_BARRIER = 60000005,
    TRACING_MODE_BURSTS = 2,
};

static const int64_t openmp_types[] = {EVENT_OPENMP_PARALLEL, EVENT_OPENMP_BARRIER,
                                       EVENT_OPENMP_FUNCTION, EVENT_OPENMP_TASK_FUNCTION, 0};

/* The sum of one counter. */
typedef struct {
    int slot;
    int64_t read_ns, running_ns; /* the time of its last reading or -1, and the Running time then */
    double sum;
} Meter;

void pop_threads_want(Trace *trace)
{
    trace->wants.states = trace->wants.messages = true;
    for (const int64_t *type = openmp_types; *type; type++)
        trace_want_type(trace, *type);
    trace_want_type(trace, hardware_instructions_type(trace));
    trace_want_type(trace, hardware_cycles_type(trace));
    trace_want_type(trace, EVENT_TRACING);
    trace_want_type(trace, EVENT_TRACING_MODE);
    for (const int64_t *type = mpi_calls_types; *type; type++)
        trace_want_type(trace, *type);
}

/* A thread that does not stop in the end, or does not start, has -1 there. */
static Span thread_roi(const Thread *thread, const bool *slots)
{
    Span roi = {-1, -1};
    size_t seen = 0, start = 0;
    for (EventWalk at = {thread, slots}; event_walk_next(&at);) {
        bool is_on = at.value != 0;
        seen++;
        /* A start that is the very first event counts only if no restart follows. */
        if (is_on && start <= 1) {
            roi.begin_ns = at.time_ns;
            start = seen;
        }
        roi.end_ns = is_on ? -1 : at.time_ns;
    }
    return roi;
}

bool pop_find_roi(const Trace *trace, Span *roi)
{
    g_autofree bool *slots = event_slots_new(trace, (int64_t[]){EVENT_TRACING, 0});
    Span all = {INT64_MAX, -1};
    for (uint32_t i = 0; i < trace->header->thread_count; i++) {
        Span own = thread_roi(&trace->threads[i], slots);
        if (own.begin_ns >= 0)
            all = (Span){MIN(all.begin_ns, own.begin_ns), MAX(all.end_ns, own.end_ns)};
    }
    all = span_over_ranks(trace->job, all);
    all.end_ns = all.end_ns < 0 ? roi->end_ns : all.end_ns;
    if (all.begin_ns < all.end_ns)
        *roi = all;
    return all.begin_ns < all.end_ns;
}

bool pop_is_burst_mode(const Trace *trace)
{
    /* Extrae switches all ranks together. */
    g_autofree bool *slots = event_slots_new(trace, (int64_t[]){EVENT_TRACING_MODE, 0});
    for (EventWalk at = {&trace->threads[0], slots}; event_walk_next(&at);)
        if (at.value == TRACING_MODE_BURSTS)
            return true;
    return false;
}

/* As in Paraver's views, a count is useful if its burst has any Running time. */
static inline void meter_read(Meter *meter, int64_t count, int64_t time_ns, int64_t running_ns,
                              Span period)
{
    if (running_ns > meter->running_ns && count > 0) {
        Span burst = {meter->read_ns < 0 ? period.begin_ns : meter->read_ns, time_ns};
        int64_t inside_ns = span_overlap_ns(burst, period), length_ns = time_ns - burst.begin_ns;
        meter->sum += G_LIKELY(inside_ns == length_ns)
                          ? (double)count
                          : (double)count * (double)inside_ns / (double)length_ns;
    }
    meter->read_ns = time_ns;
    meter->running_ns = running_ns;
}

/* What is the same for all threads. */
typedef struct {
    const Trace *trace;
    Span period;
    Meter meters[2];
    const bool *meter_slots, *openmp_slots, *mpi_slots;
} Setting;

static void count_useful(const Setting *setting, uint32_t thread, const Spans *running,
                         Meter meters[2])
{
    SpanClock clock = {running};
    for (EventWalk at = {&setting->trace->threads[thread], setting->meter_slots};
         event_walk_next(&at);)
        meter_read(&meters[at.slot == meters[1].slot], at.value, at.time_ns,
                   span_clock_ns(&clock, at.time_ns), setting->period);
}

/* Also reads the thread's MPI calls, unless `rank` is NULL. */
static PopWork measure_work(const Setting *setting, uint32_t thread, const Spans *running,
                            const Spans *openmp, Rank *rank)
{
    const Trace *trace = setting->trace;
    g_auto(Spans) both = {0};
    if (openmp->count > 0)
        both = spans_union(trace->job->pool, running, openmp);
    const Spans *work = openmp->count > 0 ? &both : running;
    Meter meters[2] = {setting->meters[0], setting->meters[1]};
    count_useful(setting, thread, running, meters);
    if (rank)
        *rank = mpi_calls_read(trace, thread, setting->mpi_slots, work, setting->period);
    int64_t openmp_ns = spans_total_ns(openmp);
    return (PopWork){spans_total_ns(running), spans_total_ns(work) - openmp_ns, openmp_ns,
                     meters[0].sum, meters[1].sum};
}

static void measure_thread(const Setting *setting, uint32_t thread, PopThread *result, Rank *ranks)
{
    const Trace *trace = setting->trace;
    Span period = setting->period;
    uint32_t task = trace->header->thread_tasks[thread];
    uint32_t first = trace->header->tasks[task].first_thread;
    Rank *rank = thread == first ? &ranks[task] : NULL;
    g_auto(Spans) running = spans_of_state(trace, thread, STATE_RUNNING, period);
    g_auto(Spans) openmp = spans_of_events(trace, thread, setting->openmp_slots, period);
    g_auto(Spans) off = spans_of_state(trace, first, STATE_TRACING_DISABLED, period);

    *header_print_thread(trace->header, result->name, thread, '.') = '\0';
    result->has_states = trace->threads[thread].has_states;
    result->untraced_ns = spans_total_ns(&off);
    result->runtime_ns =
        state_time_ns(trace, thread, STATE_RUNNING, UINT32_MAX, period) -
        state_time_ns(trace, thread, STATE_TRACING_DISABLED, STATE_TRACING_DISABLED, period);
    result->all = result->traced =
        measure_work(setting, thread, &running, &openmp, off.count > 0 ? NULL : rank);
    if (off.count > 0) {
        g_auto(Spans) traced_running = spans_without(trace->job->pool, &running, &off);
        g_auto(Spans) traced_openmp = spans_without(trace->job->pool, &openmp, &off);
        result->traced = measure_work(setting, thread, &traced_running, &traced_openmp, rank);
    }
}

static Meter meter_new(const Trace *trace, int64_t type)
{
    return (Meter){trace_slot(trace, type), .read_ns = -1,
                   .sum = trace_has_type(trace, type) ? 0 : NAN};
}

void pop_threads_measure(const Trace *trace, Span period, PopThread *threads, Rank *ranks)
{
    const int64_t counters[] = {hardware_instructions_type(trace), hardware_cycles_type(trace), 0};
    g_autofree bool *meter_slots = event_slots_new(trace, counters);
    g_autofree bool *openmp_slots = event_slots_new(trace, openmp_types);
    g_autofree bool *mpi_slots = event_slots_new(trace, mpi_calls_types);
    Setting setting = {
        trace,       period,       {meter_new(trace, counters[0]), meter_new(trace, counters[1])},
        meter_slots, openmp_slots, mpi_slots};
    int workers = job_workers_for(trace->job, trace->counts.states);
    int chunk = job_chunk_for(trace->job, trace->header->thread_count);
#pragma omp parallel for schedule(dynamic, chunk) num_threads(workers)
    for (uint32_t i = 0; i < trace->header->thread_count; i++)
        measure_thread(&setting, i, &threads[i], ranks);
}
