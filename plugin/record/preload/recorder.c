#include "record/preload/recorder.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

THREAD_LOCAL RecordedThread this_thread;

static char *folder; /* NULL in a process that is not being recorded */
static RawHeader identity;
static pthread_key_t ending_key;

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
    moment_record_end(RAW_END, NULL, 0);
    this_thread.busy = true; /* for good */
    if (this_thread.stream.header)
        stream_close(&this_thread.stream);
}

static void restart_in_child(void)
{
    stream_abandon(&this_thread.stream);
    identify_process();
}

static void start_process(void)
{
    const char *path = getenv(RAW_ENV_FOLDER);
    if (!path || pthread_key_create(&ending_key, end_thread) != 0)
        return;
    folder = strdup(path);
    identify_process();
    pthread_atfork(NULL, NULL, restart_in_child);
}

/* Other libraries' constructors may run before ours, and make calls or threads. */
static bool is_recording(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_process);
    return folder && !streams_stopped;
}

static bool open_thread(void)
{
    RawHeader header = identity;
    header.tid = (int32_t)syscall(SYS_gettid);
    header.begin_ns = header.tid == header.pid ? header.process_begin_ns : clock_now_ns();
    if (!stream_open(&this_thread.stream, folder, &header))
        return false;
    this_thread.stream_number++;
    pthread_setspecific(ending_key, &this_thread);
    return true;
}

bool thread_start(void)
{
    int saved_errno = errno;
    this_thread.busy = true;
    bool started = is_recording() && open_thread();
    this_thread.busy = !started;
    errno = saved_errno;
    return started;
}

/* The shells and tools that a script runs get a file only if they have something to record. */
__attribute__((constructor)) static void start_recorder(void)
{
    const char *launcher = getenv(RAW_ENV_LAUNCHER);
    bool is_command = launcher && strtol(launcher, NULL, 10) == getppid();
    if (is_recording() && is_command && !this_thread.stream.header)
        thread_start();
}

/* The stream stays open, for calls from destructors that run after this one. */
__attribute__((destructor)) static void end_recorder(void)
{
    if (this_thread.stream.header)
        moment_record_end(RAW_END, NULL, 0);
}
