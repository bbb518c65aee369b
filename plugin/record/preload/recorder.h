/*
 * The recorder's processes and threads. All that a thread records at one time is a moment:
 *
 *     Stream *stream = moment_open();
 *     if (stream) {
 *         stream_add(stream, ...);
 *         moment_close();
 *     }
 *
 * Nothing interrupts a moment: a tick is dropped, the program's signals wait until it is closed,
 * and it has no cancellation point.
 */
#pragma once

#include "record/preload/clock.h"
#include "record/preload/copying.h"
#include "record/preload/counting.h"
#include "record/preload/sampler.h"
#include "record/preload/signals.h"

#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))
/* A preloaded library can have the fastest kind, which is also safe in a signal handler. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* The C library's function that one of the recorder's stands in front of. */
#define NEXT_SYMBOL(symbol)                                                                        \
    ({                                                                                             \
        static void *found;                                                                        \
        void *next = __atomic_load_n(&found, __ATOMIC_RELAXED);                                    \
        if (!next)                                                                                 \
            __atomic_store_n(&found, next = dlsym(RTLD_NEXT, symbol), __ATOMIC_RELAXED);           \
        next;                                                                                      \
    })
#define NEXT_DEFINITION(name) ((typeof(name) *)NEXT_SYMBOL(#name))

typedef enum {
    THREAD_IN_PROGRAM,
    THREAD_IN_RECORDER,
    THREAD_UNRECORDED, /* it has ended, or has nowhere to record */
} ThreadPlace;

typedef struct {
    volatile ThreadPlace place;
    volatile uint64_t held_signals; /* blocked until it leaves the recorder */
    Stream stream;
    Clock clock;
    PapiSet *counters;
    int64_t begin_ns;       /* 0 until it has started */
    int64_t checked_ns;     /* when the sampler last looked for time off the CPU */
    int64_t spin_end_ns;    /* when the open MPI call ended, if that is not yet recorded; or 0 */
    unsigned stream_number; /* changes when a fork gives the thread a new stream */
    bool is_copied;         /* counted in software */
    bool is_in_mpi;         /* in an MPI call, or made by one */
} RecordedThread;

extern THREAD_LOCAL RecordedThread this_thread;

/* Whether the process is being recorded, or was until its disk filled. */
bool recorder_is_on(void);
/* dlopen, for a module that is installed beside the recorder. */
void *recorder_load(const char *file);
/* Zeroed memory that is not the program's allocator's, for munmap to free; or NULL. */
void *recorder_map(size_t bytes);

/* False if the thread is not in the program's code, and so may record nothing. */
static inline bool recorder_enter(void)
{
    if (UNLIKELY(this_thread.place != THREAD_IN_PROGRAM))
        return false;
    this_thread.place = THREAD_IN_RECORDER;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return true;
}

static inline void recorder_leave_to(ThreadPlace place)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    this_thread.place = place;
    if (UNLIKELY(this_thread.held_signals))
        signals_release();
}

static inline void recorder_leave(void)
{
    recorder_leave_to(THREAD_IN_PROGRAM);
}

/* Inside the recorder, for a thread's first record. If it fails, it has left the recorder. */
bool thread_open_stream(void);

/* Inside the recorder: records the end of the MPI call that has `spin_end_ns`. */
void thread_end_spin(void);

/* Takes the thread's stream without moving its time on; NULL if nothing can be recorded now. */
static inline Stream *moment_resume(void)
{
    if (UNLIKELY(streams_stopped) || !recorder_enter() ||
        (UNLIKELY(!this_thread.stream.header) && !thread_open_stream()))
        return NULL;
    if (UNLIKELY(this_thread.spin_end_ns))
        thread_end_spin();
    return &this_thread.stream;
}

/* No two moments of a thread share a time, or Paraver would take them for one. */
static inline void moment_set_time(Stream *stream, int64_t time_ns)
{
    stream->now_ns = time_ns > stream->now_ns ? time_ns : stream->now_ns + 1;
}

/* Moves the time on to the present, or to `past_ns` unless that is 0. */
static inline void moment_advance(Stream *stream, int64_t past_ns)
{
    int64_t time_ns = past_ns ? past_ns : clock_now_ns(&this_thread.clock);
    if (UNLIKELY(time_ns - this_thread.checked_ns > SAMPLER_CHECK_NS))
        sampler_note_gap(stream, time_ns);
    moment_set_time(stream, time_ns);
}

/* The one place where counters are read: at calls, the edges of regions, and samples. */
static inline void moment_read_counters(Stream *stream)
{
    if (this_thread.counters)
        counting_add_reading(stream);
    if (this_thread.is_copied)
        copying_add_reading(stream);
}

static inline void moment_begin(Stream *stream)
{
    moment_advance(stream, 0);
    moment_read_counters(stream);
}

static inline Stream *moment_open(void)
{
    Stream *stream = moment_resume();
    if (stream)
        moment_begin(stream);
    return stream;
}

static inline void moment_close(void)
{
    stream_commit(&this_thread.stream);
    if (this_thread.is_copied)
        copying_enter();
    recorder_leave();
}

/* A moment that ends something, and has one record. */
static inline void moment_record_end(RawKind kind, const int64_t *values, int count)
{
    Stream *stream = moment_open();
    if (!stream)
        return;
    stream_add(stream, kind, values, count);
    stream_make_room(stream);
    moment_close();
}
