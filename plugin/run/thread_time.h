/* When a CPU thread does useful work, is inside OpenMP, or does I/O. */
#pragma once

#include "run/range.h"

typedef enum {
    IO_POSIX,
    IO_MPI,
    IO_FLUSH, /* the tracer writes its buffers */
    IO_KIND_COUNT,
} IoKind;

/* Within the thread's part of the judged range. A zeroed one is empty, and it may be used again. */
typedef struct {
    Spans untraced; /* its rank has tracing off; Extrae may go on recording all but its first thread
                     */
    Spans useful, openmp, io[IO_KIND_COUNT]; /* none of them in untraced time */
    int64_t running_ns;                      /* in state 1, over the whole range */
    /* Of the useful time, as far as a recording says: off the CPU; and of that, not Running. */
    int64_t off_cpu_ns, idle_ns;
    bool is_known;    /* false if the trace does not tell its useful time */
    bool uses_openmp; /* at any time */
} ThreadTime;

void thread_time_clear(ThreadTime *time);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThreadTime, thread_time_clear)

typedef struct ThreadTimeReader ThreadTimeReader;

/* Before the load. A trace of nsys2prv is read only after devices_want too. */
void thread_time_want(Trace *trace);
/* All MPI ranks must call it. */
ThreadTimeReader *thread_time_reader_new(const Run *run, const RunRange *range);
void thread_time_reader_free(ThreadTimeReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThreadTimeReader, thread_time_reader_free)

/* Workers may call it at once. */
void thread_time_read(ThreadTime *time, const ThreadTimeReader *reader, uint32_t thread);

/* Whether the run is in burst mode, and does not say how much of the short bursts was useful. */
bool thread_time_is_lower_bound(const Run *run);
