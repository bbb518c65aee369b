#include "record/preload/stacks.h"

#include "record/preload/objects.h"
#include "record/preload/recorder.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <unistd.h>

enum {
    KNOWN_OBJECTS = 16,
    OWN_FRAMES_MAX = 16,
    LAST_DESCRIPTORS = 16,
    GATE_WAIT_S = 2,
};

bool stacks_wanted;
static int (*unwind)(void **frames, int count);
static char program_path[RAW_TEXT_MAX];
static LoadedObject recorder;

static THREAD_LOCAL struct {
    unsigned stream_number, count;
    LoadedObject objects[KNOWN_OBJECTS];
} known;

#ifdef PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP
#define OPEN_GATE PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP
#else
#define OPEN_GATE PTHREAD_RWLOCK_INITIALIZER
#endif

/*
 * Threads share this while they unwind, and a fork takes it alone: the child would keep for ever
 * the locks that another thread held in libunwind and in the loader.
 */
static pthread_rwlock_t gate = OPEN_GATE;
static THREAD_LOCAL bool has_shut_gate;

/* No wait is endless, since the thread that waits may hold a lock that the other side needs. */
static struct timespec gate_deadline(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += GATE_WAIT_S;
    return time;
}

static void before_fork(void)
{
    struct timespec deadline = gate_deadline();
    has_shut_gate = pthread_rwlock_timedwrlock(&gate, &deadline) == 0;
}

static void after_fork_in_parent(void)
{
    if (__atomic_exchange_n(&has_shut_gate, false, __ATOMIC_RELAXED))
        pthread_rwlock_unlock(&gate);
}

static void after_fork_in_child(void)
{
    has_shut_gate = false;
    gate = (pthread_rwlock_t)OPEN_GATE;
}

static bool pass_gate(bool may_wait)
{
    if (pthread_rwlock_tryrdlock(&gate) == 0)
        return true;
    struct timespec deadline = gate_deadline();
    return may_wait && pthread_rwlock_timedrdlock(&gate, &deadline) == 0;
}

/* Gives the number of frames. A signal handler may not wait: it may have interrupted malloc. */
static int take_frames(void **frames, int most, bool may_wait)
{
    if (has_shut_gate)
        return unwind(frames, most);
    if (!unwind || !pass_gate(may_wait))
        return 0;
    int count = unwind(frames, most);
    pthread_rwlock_unlock(&gate);
    return count;
}

void stacks_start(void)
{
    if (readlink("/proc/self/exe", program_path, sizeof program_path - 1) < 0)
        program_path[0] = '\0';
    if (!getenv(RAW_ENV_BACKTRACE))
        return;
    object_find((uintptr_t)stacks_start, &recorder);
    /* Not linked in: among the program's libraries it would take over C++ exceptions. */
    void *library = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    unwind = library ? (int (*)(void **, int))dlsym(library, "unw_backtrace") : NULL;
    stacks_wanted = unwind;
    if (unwind)
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    else
        say("no call stacks: ", dlerror(), NULL);
}

/* A thread's first use of libunwind allocates, which would hang in a handler that interrupts
 * malloc. */
void stacks_start_thread(void)
{
    void *frames[OWN_FRAMES_MAX];
    take_frames(frames, OWN_FRAMES_MAX, true);
}

EXPORTED typeof(pipe2) make_pipe __asm__("pipe2");

/*
 * libunwind keeps a pipe. Once a program has closed all its descriptors, libunwind would read,
 * write and close the files that get those numbers next. So its pipe is given numbers that come
 * last.
 */
int make_pipe(int ends[2], int flags)
{
    int result = NEXT_DEFINITION(pipe2)(ends, flags);
    struct rlimit limit;
    if (result != 0 || !this_thread.busy || getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return result;
    int first = (int)MIN(limit.rlim_cur, FD_SETSIZE) - LAST_DESCRIPTORS;
    for (int i = 0; i < 2; i++) {
        int moved = fcntl(ends[i], flags & O_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD, first);
        if (moved >= 0) {
            close(ends[i]);
            ends[i] = moved;
        }
    }
    return 0;
}

static void describe_object(Stream *stream, uintptr_t address)
{
    if (known.stream_number != this_thread.stream_number)
        known.count = 0;
    known.stream_number = this_thread.stream_number;
    for (unsigned i = 0; i < known.count && i < KNOWN_OBJECTS; i++)
        if (object_holds(&known.objects[i], address))
            return;
    LoadedObject object;
    if (!object_find(address, &object))
        return;
    known.objects[known.count++ % KNOWN_OBJECTS] = object;
    const int64_t values[] = {(int64_t)object.begin, (int64_t)object.end, (int64_t)object.bias};
    stream_add_text(stream, RAW_OBJECT, values, 3, *object.path ? object.path : program_path);
}

void stack_add(Stream *stream, RawKind kind, uintptr_t first)
{
    void *frames[OWN_FRAMES_MAX + RAW_FRAMES_MAX];
    int64_t addresses[RAW_FRAMES_MAX] = {(int64_t)first};
    int frame_count = take_frames(frames, OWN_FRAMES_MAX + RAW_FRAMES_MAX, kind != RAW_SAMPLE);
    int frame = 0, count = 1;
    while (frame < frame_count && (uintptr_t)frames[frame] != first)
        frame++;
    while (++frame < frame_count && count < RAW_FRAMES_MAX)
        if (!object_holds(&recorder, (uintptr_t)frames[frame]))
            addresses[count++] = (int64_t)(uintptr_t)frames[frame];
    for (int i = 0; i < count; i++)
        describe_object(stream, (uintptr_t)addresses[i]);
    stream_add(stream, kind, addresses, count);
}
