#include "analysis/activity.h"

#include "base/ranks.h"

typedef struct {
    SpanClock useful, serial, openmp, io[IO_KIND_COUNT], untraced;
} Clocks;

/* From the start until a time, which must not go back from call to call. */
static Activity activity_until(Clocks *clocks, bool has_openmp, int64_t time_ns)
{
    int64_t useful_ns = span_clock_ns(&clocks->useful, time_ns);
    Activity activity = {useful_ns,
                         has_openmp ? span_clock_ns(&clocks->serial, time_ns) : useful_ns,
                         span_clock_ns(&clocks->openmp, time_ns),
                         .untraced_ns = span_clock_ns(&clocks->untraced, time_ns)};
    for (IoKind kind = 0; kind < IO_KIND_COUNT; kind++)
        activity.io_ns[kind] = span_clock_ns(&clocks->io[kind], time_ns);
    return activity;
}

static Activity activity_since(Activity now, const Activity *before)
{
    now.useful_ns -= before->useful_ns;
    now.serial_ns -= before->serial_ns;
    now.openmp_ns -= before->openmp_ns;
    now.untraced_ns -= before->untraced_ns;
    for (IoKind kind = 0; kind < IO_KIND_COUNT; kind++)
        now.io_ns[kind] -= before->io_ns[kind];
    return now;
}

static void sum_thread(Activities *activities, uint32_t thread, const ThreadTime *time)
{
    bool has_openmp = time->openmp.count > 0;
    g_auto(Spans) serial = {0};
    if (has_openmp)
        serial = spans_without(activities->run->trace->job->pool, &time->useful, &time->openmp);
    Clocks clocks = {{&time->useful}, {&serial}, {&time->openmp}, .untraced = {&time->untraced}};
    for (IoKind kind = 0; kind < IO_KIND_COUNT; kind++)
        clocks.io[kind].spans = &time->io[kind];
    uint32_t count = activities->period_count;
    Activity before = {0};
    for (uint32_t i = 0; i < count; i++) {
        Activity now = activity_until(&clocks, has_openmp,
                                      span_period(activities->range.judged, i, count).end_ns);
        activities->periods[(size_t)thread * count + i] = activity_since(now, &before);
        before = now;
    }
    activities->threads[thread] = (ThreadActivity){activity_until(&clocks, has_openmp, INT64_MAX),
                                                   time->running_ns,
                                                   time->off_cpu_ns,
                                                   time->idle_ns,
                                                   true,
                                                   time->uses_openmp};
}

Activities activities_measure(const Run *run, const Scope *scope, const RunRange *range,
                              uint32_t period_count, ActivityVisitor visit, void *data)
{
    const Trace *trace = run->trace;
    const Job *job = trace->job;
    size_t count = trace->header->thread_count;
    Activities activities = {run, *range, period_count,
                             pool_array0(job->pool, ThreadActivity, count),
                             pool_array0(job->pool, Activity, count * period_count)};
    g_autoptr(ThreadTimeReader) reader = thread_time_reader_new(run, range);
    ThreadRange own = trace_share(trace, job_rank(job));
#pragma omp parallel num_threads(                                                                  \
    job_workers_for(job, trace->counts.states + trace->counts.event_lines))
    {
        g_auto(ThreadTime) time = {0};
#pragma omp for schedule(dynamic, job_chunk_for(job, count)) nowait
        for (uint32_t i = own.first; i < own.end; i++) {
            if (!scope_has_thread(scope, i) || run->threads[i].kind != THREAD_CPU)
                continue;
            thread_time_read(&time, reader, i);
            if (time.is_known)
                sum_thread(&activities, i, &time);
            if (time.is_known && visit)
                visit(i, &time, data);
        }
    }
    ranks_merge(job, activities.threads, count * sizeof(ThreadActivity));
    ranks_merge(job, activities.periods, count * period_count * sizeof(Activity));
    return activities;
}

void activities_clear(Activities *activities)
{
    g_clear_pointer(&activities->threads, pool_release);
    g_clear_pointer(&activities->periods, pool_release);
}
