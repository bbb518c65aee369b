#include "record/preload/recorder.h"

#include "record/preload/objects.h"
#include "record/preload/sampler.h"
#include "record/preload/stacks.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

THREAD_LOCAL RecordedThread this_thread;

static char *folder; /* NULL in a process that is not being recorded */
static RawHeader identity;
static pthread_key_t ending_key;
/* With counters or samples, a thread has something to record from its start. */
static bool records_all_threads;

static void identify_process(void)
{
    identity.process_begin_ns = clock_read_ns(CLOCK_MONOTONIC);
    identity.wall_offset_ns = clock_read_ns(CLOCK_REALTIME) - identity.process_begin_ns;
    identity.pid = getpid();
    identity.parent_pid = getppid();
    gethostname(identity.host, sizeof identity.host - 1);
    strncpy(identity.program, program_invocation_short_name, sizeof identity.program - 1);
}

static void end_thread(void *unused)
{
    (void)unused;
    sampler_end_thread();
    moment_record_end(RAW_END, NULL, 0);
    this_thread.busy = true; /* for good */
    counting_end_thread(this_thread.counters);
    stream_close(&this_thread.stream);
}

static void restart_in_child(void)
{
    stream_close(&this_thread.stream);
    this_thread.counters = NULL; /* stopping them would stop the parent's */
    identify_process();
    if (records_all_threads && !this_thread.busy) {
        counting_restart_in_child();
        thread_start();
    }
}

static void start_process(void)
{
    const char *path = getenv(RAW_ENV_FOLDER);
    if (!path || pthread_key_create(&ending_key, end_thread) != 0)
        return;
    folder = strdup(path);
    identify_process();
    clock_start();
    stacks_start();
    records_all_threads = counting_start();
    records_all_threads |= sampler_start();
    pthread_atfork(NULL, NULL, restart_in_child);
}

/* Other libraries' constructors may run before ours, and make calls or threads. */
bool recorder_is_on(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    bool was_busy = this_thread.busy;
    this_thread.busy = true;
    pthread_once(&once, start_process);
    this_thread.busy = was_busy;
    return folder;
}

void *recorder_load(const char *file)
{
    LoadedObject recorder;
    const char *slash =
        object_find((uintptr_t)recorder_load, &recorder) ? strrchr(recorder.path, '/') : NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - recorder.path) : 0,
             slash ? recorder.path : "", file);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static bool open_thread(void)
{
    RawHeader header = identity;
    header.tid = (int32_t)syscall(SYS_gettid);
    header.begin_ns =
        header.tid == header.pid ? header.process_begin_ns : clock_read_ns(CLOCK_MONOTONIC);
    if (!stream_open(&this_thread.stream, folder, &header))
        return false;
    this_thread.stream_number++;
    pthread_setspecific(ending_key, &this_thread);
    stacks_start_thread();
    this_thread.counters = counting_start_thread(&this_thread.stream);
    if (this_thread.counters)
        moment_begin(&this_thread.stream);
    sampler_start_thread();
    stream_commit(&this_thread.stream);
    return true;
}

bool thread_start(void)
{
    int saved_errno = errno;
    this_thread.busy = true;
    bool started = recorder_is_on() && !streams_stopped && open_thread();
    this_thread.busy = !started;
    errno = saved_errno;
    return started;
}

typedef struct {
    void *(*run)(void *);
    void *argument;
} ThreadTask;

static void *run_recorded(void *data)
{
    ThreadTask task = *(ThreadTask *)data;
    free(data);
    thread_start();
    return task.run(task.argument);
}

EXPORTED typeof(pthread_create) create_thread __asm__("pthread_create");

int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                  void *argument)
{
    typeof(pthread_create) *create = NEXT_DEFINITION(pthread_create);
    bool is_recorded = !this_thread.busy && recorder_is_on() && records_all_threads;
    ThreadTask *task = is_recorded ? malloc(sizeof *task) : NULL;
    if (!task)
        return create(thread, attributes, run, argument);
    *task = (ThreadTask){run, argument};
    int cause = create(thread, attributes, run_recorded, task);
    if (cause)
        free(task);
    return cause;
}

/* The shells and tools that a script runs get a file only if they have something to record. */
__attribute__((constructor)) static void start_recorder(void)
{
    const char *launcher = getenv(RAW_ENV_LAUNCHER);
    bool is_command = launcher && strtol(launcher, NULL, 10) == getppid();
    if (recorder_is_on() && (is_command || records_all_threads) && !this_thread.stream.header)
        thread_start();
}

/* The stream stays open, for calls from destructors that run after this one. */
__attribute__((destructor)) static void end_recorder(void)
{
    if (!this_thread.stream.header)
        return;
    sampler_end_thread();
    moment_record_end(RAW_END, NULL, 0);
}
