/* How long each thread spent on what, in equal periods of the judged range. */
#pragma once

#include "run/thread_time.h"

typedef struct {
    int64_t useful_ns, serial_ns; /* useful; and the part of that outside OpenMP */
    int64_t openmp_ns;            /* in its parallel regions, working or not */
    int64_t io_ns[IO_KIND_COUNT];
    int64_t untraced_ns;
} Activity;

static inline int64_t activity_io_ns(const Activity *activity)
{
    return activity->io_ns[IO_POSIX] + activity->io_ns[IO_MPI] + activity->io_ns[IO_FLUSH];
}

/* Whether most of the I/O is the tracer's. */
static inline bool activity_io_is_flush(const Activity *activity)
{
    return activity->io_ns[IO_FLUSH] > activity_io_ns(activity) / 2;
}

typedef struct {
    Activity total;
    int64_t running_ns;          /* in state 1, start-up and shutdown included */
    int64_t off_cpu_ns, idle_ns; /* as in ThreadTime */
    bool is_judged;              /* a CPU thread of the scope, whose useful time is known */
    bool uses_openmp;
} ThreadActivity;

typedef struct {
    const Run *run;
    RunRange range;
    uint32_t period_count; /* may be 0 */
    ThreadActivity *threads;
    Activity *periods; /* `period_count` for each thread */
} Activities;

/* Is called for each judged thread that this MPI rank owns, by several workers at once. */
typedef void (*ActivityVisitor)(uint32_t thread, const ThreadTime *time, void *data);

/* Needs thread_time_want. `visit` may be NULL. All MPI ranks must call it. */
Activities activities_measure(const Run *run, const Scope *scope, const RunRange *range,
                              uint32_t period_count, ActivityVisitor visit, void *data);
void activities_clear(Activities *activities);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Activities, activities_clear)
