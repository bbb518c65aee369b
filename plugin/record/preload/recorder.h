/*
 * The recorder's processes and threads. All that a thread records at one time is a moment:
 *
 *     Stream *stream = moment_open();
 *     if (stream) {
 *         stream_add(stream, ...);
 *         moment_close();
 *     }
 */
#pragma once

#include "record/preload/clock.h"
#include "record/preload/counting.h"

#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))
/* A preloaded library can have the fastest kind, which is also safe in a signal handler. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* The function that one of the recorder's stands in front of. */
#define NEXT_DEFINITION(name)                                                                      \
    ({                                                                                             \
        static void *found;                                                                        \
        void *next = __atomic_load_n(&found, __ATOMIC_RELAXED);                                    \
        if (!next)                                                                                 \
            __atomic_store_n(&found, next = dlsym(RTLD_NEXT, #name), __ATOMIC_RELAXED);            \
        (typeof(name) *)next;                                                                      \
    })

typedef struct {
    Stream stream;
    Clock clock;
    PapiSet *counters;
    volatile bool busy;     /* in the recorder, so that a signal or a callback must keep out */
    unsigned stream_number; /* changes when a fork gives the thread a new stream */
} RecordedThread;

extern THREAD_LOCAL RecordedThread this_thread;

/* Whether the process is being recorded, or was until its disk filled. */
bool recorder_is_on(void);
/* dlopen, for a module that is installed beside the recorder. */
void *recorder_load(const char *file);

/* Opens the thread's stream. False if the process or the thread is not being recorded. */
bool thread_start(void);

/* Takes the thread's stream without moving its time on; NULL if nothing can be recorded now. */
static inline Stream *moment_resume(void)
{
    if (UNLIKELY(this_thread.busy || streams_stopped) ||
        (UNLIKELY(!this_thread.stream.header) && !thread_start()))
        return NULL;
    this_thread.busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return &this_thread.stream;
}

/* No two moments of a thread share a time, or Paraver would take them for one. */
static inline void moment_set_time(Stream *stream, int64_t time_ns)
{
    stream->now_ns = time_ns > stream->now_ns ? time_ns : stream->now_ns + 1;
}

static inline void moment_read_counters(Stream *stream)
{
    if (this_thread.counters)
        counting_add_reading(stream, this_thread.counters);
}

/* Moves the time on to the present, and reads the counters. */
static inline void moment_begin(Stream *stream)
{
    moment_set_time(stream, clock_now_ns(&this_thread.clock));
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
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    this_thread.busy = false;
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
