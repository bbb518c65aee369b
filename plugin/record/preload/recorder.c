#include "record/preload/recorder.h"

#include "record/preload/stacks.h"
#include "record/preload/tick.h"
#include "record/preload/unwind.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

THREAD_LOCAL RecordedThread this_thread;

static char folder[STREAM_PATH_BYTES]; /* empty in a process that is not being recorded */
static char cpu_name[RAW_TEXT_MAX];
static RawHeader identity;
static pthread_key_t ending_key;
/* With either, a thread is followed from its start, and not only from its first call. */
static bool has_counters, has_samples;

static void identify_process(void)
{
    identity.process_begin_ns = clock_read_ns(CLOCK_MONOTONIC);
    identity.wall_offset_ns = clock_read_ns(CLOCK_REALTIME) - identity.process_begin_ns;
    identity.pid = getpid();
    identity.parent_pid = getppid();
    gethostname(identity.host, sizeof identity.host - 1);
    strncpy(identity.program, program_invocation_short_name, sizeof identity.program - 1);
    signals_start();
}

void *recorder_load(const char *file)
{
    LoadedObject recorder;
    const char *slash =
        object_find((uintptr_t)recorder_load, &recorder) ? strrchr(recorder.path, '/') : NULL;
    char path[STREAM_PATH_BYTES];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - recorder.path) : 0,
             slash ? recorder.path : "", file);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

void *recorder_map(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* Safe in a signal handler. */
static bool open_stream(void)
{
    RawHeader header = identity;
    header.tid = (int32_t)syscall(SYS_gettid);
    header.begin_ns = header.tid == header.pid ? header.process_begin_ns : this_thread.begin_ns;
    if (streams_stopped || !stream_open(&this_thread.stream, folder, &header))
        return false;
    this_thread.stream_number++;
    this_thread.spin_end_ns = 0;
    sampler_describe(&this_thread.stream);
    copying_describe(&this_thread.stream);
    if (*cpu_name && header.tid == header.pid)
        stream_add_text(&this_thread.stream, RAW_CPU, NULL, 0, cpu_name);
    return true;
}

/*
 * Inside the recorder; `tick_stack` may be NULL. A thread gets a file only with its first record,
 * so most of the shells and tools that a script runs leave none.
 */
static void start_thread(void *tick_stack, int64_t begin_ns)
{
    this_thread.begin_ns = begin_ns;
    pthread_setspecific(ending_key, &this_thread);
    sampler_start_thread(tick_stack);
    if (!this_thread.is_in_mpi)
        copying_start_thread();
    if (!has_counters || !open_stream())
        return;
    counting_start_thread(&this_thread.stream);
    if (this_thread.counters)
        moment_begin(&this_thread.stream);
    stream_commit(&this_thread.stream);
}

bool thread_open_stream(void)
{
    int saved_errno = errno;
    if (!this_thread.begin_ns && recorder_is_on())
        start_thread(NULL, clock_read_ns(CLOCK_MONOTONIC));
    bool is_open = *folder && (this_thread.stream.header || open_stream());
    errno = saved_errno;
    if (!is_open)
        recorder_leave_to(THREAD_UNRECORDED);
    return is_open;
}

static void record_end(bool ends_process)
{
    tick_stop_timer();
    bool has_records = this_thread.stream.header || (!ends_process && copying_has_work());
    Stream *stream = has_records ? moment_open() : NULL;
    if (!stream)
        return;
    copying_add_blocks(stream, ends_process);
    stream_add(stream, RAW_END, NULL, 0);
    stream_make_room(stream);
    moment_close();
}

static void end_thread(void *unused)
{
    (void)unused;
    record_end(false);
    recorder_leave_to(THREAD_UNRECORDED);
    copying_end_thread();
    counting_end_thread();
    tick_end_thread();
    unwind_end_thread();
    stream_close(&this_thread.stream);
}

static void restart_in_child(void)
{
    int saved_errno = errno;
    void *tick_stack = tick_restart_in_child();
    bool is_recorded = recorder_enter();
    stream_close(&this_thread.stream);
    this_thread.counters = NULL; /* stopping them would stop the parent's */
    identify_process();
    if (is_recorded) {
        counting_restart_in_child();
        start_thread(tick_stack, identity.process_begin_ns);
        recorder_leave();
        copying_enter();
    }
    errno = saved_errno;
}

static void start_process(void)
{
    const char *path = getenv(RAW_ENV_FOLDER);
    if (!path || pthread_key_create(&ending_key, end_thread) != 0)
        return;
    int saved_errno = errno;
    strncpy(folder, path, sizeof folder - 1);
    strncpy(cpu_name, getenv(RAW_ENV_CPU) ?: "", sizeof cpu_name - 1);
    identify_process();
    clock_start();
    stacks_start();
    has_counters = counting_start();
    has_samples = sampler_start();
    copying_start();
    pthread_atfork(NULL, NULL, restart_in_child);
    errno = saved_errno;
}

/* Other libraries' constructors may run before ours, and make calls or threads. */
bool recorder_is_on(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    bool has_entered = recorder_enter();
    pthread_once(&once, start_process);
    if (has_entered)
        recorder_leave();
    return *folder;
}

static void follow_thread(void *tick_stack, int64_t begin_ns)
{
    if (!recorder_enter())
        return;
    int saved_errno = errno;
    start_thread(tick_stack, begin_ns);
    errno = saved_errno;
    recorder_leave();
}

/* Gives the calling thread its file, though it has nothing to record yet. */
static void keep_thread(void)
{
    if (moment_resume())
        moment_close();
}

/* It travels in the new thread's tick stack, so that the thread need not call the allocator. */
typedef struct {
    void *(*run)(void *);
    void *argument;
    int64_t made_ns;
} ThreadTask;

static void *run_recorded(void *tick_stack)
{
    ThreadTask task = *(ThreadTask *)tick_stack;
    /* So threads are numbered in the order of their making, as OpenMP numbers them. */
    follow_thread(tick_stack, task.made_ns);
    copying_enter();
    return task.run(task.argument);
}

/* MPI's own threads are not the program's, and would count as idle ones. */
static void *run_for_mpi(void *tick_stack)
{
    ThreadTask task = *(ThreadTask *)tick_stack;
    tick_stack_free(tick_stack);
    this_thread.is_in_mpi = true;
    return task.run(task.argument);
}

/* What to run in place of `task`. */
static ThreadTask prepare_thread(ThreadTask task)
{
    bool is_followed =
        this_thread.place == THREAD_IN_PROGRAM && recorder_is_on() && (has_counters || has_samples);
    ThreadTask *copy = is_followed ? tick_stack_new() : NULL;
    if (!copy)
        return task;
    *copy = (ThreadTask){task.run, task.argument, clock_read_ns(CLOCK_MONOTONIC)};
    if (this_thread.is_in_mpi)
        return (ThreadTask){run_for_mpi, copy};
    keep_thread();
    return (ThreadTask){run_recorded, copy};
}

/* Returns `status`, which is 0 if the thread was made. */
static int finish_creation(ThreadTask task, int status)
{
    tick_reclaim_signal();
    if (status != 0 && (task.run == run_recorded || task.run == run_for_mpi))
        tick_stack_free(task.argument);
    copying_enter();
    return status;
}

EXPORTED typeof(pthread_create) create_thread __asm__("pthread_create");

int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                  void *argument)
{
    ThreadTask task = prepare_thread((ThreadTask){run, argument});
    return finish_creation(
        task, NEXT_DEFINITION(pthread_create)(thread, attributes, task.run, task.argument));
}

/* A C11 thread's function returns an int, which comes back in the same register as a pointer. */
EXPORTED int create_c11_thread(void *thread, void *(*run)(void *),
                               void *argument) __asm__("thrd_create");

int create_c11_thread(void *thread, void *(*run)(void *), void *argument)
{
    typeof(create_c11_thread) *create = NEXT_SYMBOL("thrd_create");
    ThreadTask task = prepare_thread((ThreadTask){run, argument});
    return finish_creation(task, create(thread, task.run, task.argument));
}

__attribute__((constructor)) static void start_recorder(void)
{
    if (!recorder_is_on())
        return;
    if (!this_thread.begin_ns)
        follow_thread(NULL, identity.process_begin_ns);
    const char *launcher = getenv(RAW_ENV_LAUNCHER);
    if (launcher && strtol(launcher, NULL, 10) == getppid())
        keep_thread();
}

/* The stream stays open, for calls from destructors that run after this one. */
__attribute__((destructor)) static void end_recorder(void)
{
    record_end(true);
}

/* The child of a vfork has its parent's memory, and nothing of its own to end. */
EXPORTED typeof(_exit) exit_at_once __asm__("_exit");

void exit_at_once(int status)
{
    if (identity.pid == getpid())
        record_end(true);
    for (;;)
        syscall(SYS_exit_group, status);
}
