/*
 * Linked into prvroof-serial, around OpenMP's regions and the locks (see tests/bench/serial). The
 * program is run with many workers but one real thread, so nothing waits. At the end it prints its
 * CPU seconds: in all; outside parallel regions; in locks and turns inside them; and what would be
 * left if each region's other time were divided among the workers that it asked for.
 */
#include "base/turn.h"

#include <omp.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The linker's --wrap=NAME sends calls of NAME to __wrap_NAME, and of __real_NAME to NAME. */
#define WRAP(Result, name, ...)                                                                    \
    Result real_##name(__VA_ARGS__) __asm__("__real_" #name);                                      \
    Result wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                      \
    Result wrap_##name(__VA_ARGS__)

/* Of the main thread; the spill's watcher has its own. */
static _Thread_local struct {
    int regions, locks;
    double locked_since_s, locked_s, parallel_s, divided_s;
} seen;

static double clock_s(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double cpu_s(void)
{
    return clock_s(CLOCK_THREAD_CPUTIME_ID);
}

/* Reading the CPU clock is a system call, and takes longer than most locks are held. */
static void enter_lock(void)
{
    if (seen.regions > 0 && seen.locks++ == 0)
        seen.locked_since_s = clock_s(CLOCK_MONOTONIC);
}

static void leave_lock(void)
{
    if (seen.regions > 0 && --seen.locks == 0)
        seen.locked_s += clock_s(CLOCK_MONOTONIC) - seen.locked_since_s;
}

WRAP(void, GOMP_parallel, void (*body)(void *), void *data, unsigned workers, unsigned flags)
{
    if (workers == 1 || seen.regions > 0) {
        real_GOMP_parallel(body, data, workers, flags);
        return;
    }
    double begin_s = cpu_s(), locked_before_s = seen.locked_s;
    seen.regions++;
    real_GOMP_parallel(body, data, workers, flags);
    seen.regions--;
    double spent_s = cpu_s() - begin_s;
    seen.parallel_s += spent_s;
    seen.divided_s += (spent_s - (seen.locked_s - locked_before_s)) /
                      (workers ? workers : (unsigned)omp_get_max_threads());
}

WRAP(void, GOMP_critical_name_start, void **name)
{
    real_GOMP_critical_name_start(name);
    enter_lock();
}

WRAP(void, GOMP_critical_name_end, void **name)
{
    leave_lock();
    real_GOMP_critical_name_end(name);
}

WRAP(int, pthread_mutex_lock, pthread_mutex_t *lock)
{
    enter_lock();
    return real_pthread_mutex_lock(lock);
}

WRAP(int, pthread_mutex_unlock, pthread_mutex_t *lock)
{
    leave_lock();
    return real_pthread_mutex_unlock(lock);
}

WRAP(void, turn_wait, Turn *turn, size_t number)
{
    real_turn_wait(turn, number);
    enter_lock();
}

WRAP(void, turn_pass, Turn *turn)
{
    real_turn_pass(turn);
    leave_lock();
}

/* A process's CPU time begins at its fork, and a shell's fork and its undoing are not ours. */
__attribute__((constructor)) static void run_as_new_process(int count, char **words)
{
    (void)count;
    pid_t child;
    int status;
    if (getenv("SERIAL_TIME_IS_CHILD"))
        return;
    setenv("SERIAL_TIME_IS_CHILD", "1", 1);
    bool ran = posix_spawn(&child, "/proc/self/exe", NULL, NULL, words, environ) == 0 &&
               waitpid(child, &status, 0) == child && WIFEXITED(status);
    _exit(ran ? WEXITSTATUS(status) : 1);
}

__attribute__((destructor)) static void print_times(void)
{
    double all_s = cpu_s(), outside_s = all_s - seen.parallel_s;
    fprintf(stderr, "serial-time %f %f %f %f\n", all_s, outside_s, seen.locked_s,
            outside_s + seen.locked_s + seen.divided_s);
}
