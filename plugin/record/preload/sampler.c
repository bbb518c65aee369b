/*
 * A timer runs on the thread's own CPU time. One on the wall clock would interrupt the program's
 * sleeps and waits, and so change what it does.
 */
#include "record/preload/sampler.h"

#include "record/preload/recorder.h"
#include "record/preload/stacks.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* Each standard signal has its users: mpirun forwards SIGPROF and SIGURG to its ranks. */
#define SAMPLE_SIGNAL (SIGRTMAX - 5)

static int64_t interval_ns;

static THREAD_LOCAL struct {
    bool has_timer;
    int timer;
    int64_t cpu_ns; /* at the last sample */
} sampling;

static uintptr_t interrupted_address(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return context->uc_mcontext.pc;
#elif defined(__powerpc64__)
    return context->uc_mcontext.regs->nip;
#elif defined(__riscv)
    return context->uc_mcontext.__gregs[REG_PC];
#else
    return (void)context, 0;
#endif
}

/* A sample names the time before it, which must not include a sleep. */
static void note_idleness(Stream *stream)
{
    int64_t cpu_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    int64_t awake_since_ns = clock_read_ns(CLOCK_MONOTONIC) - (cpu_ns - sampling.cpu_ns);
    sampling.cpu_ns = cpu_ns;
    if (awake_since_ns - stream->now_ns < interval_ns)
        return;
    moment_set_time(stream, awake_since_ns);
    stream_add(stream, RAW_IDLE, NULL, 0);
}

static void take_sample(int number, siginfo_t *info, void *context)
{
    (void)number;
    Stream *stream =
        info->si_code == SI_TIMER && this_thread.stream.header ? moment_resume() : NULL;
    if (!stream)
        return;
    int saved_errno = errno;
    note_idleness(stream);
    moment_begin(stream);
    stack_add(stream, RAW_SAMPLE, interrupted_address(context));
    moment_close();
    errno = saved_errno;
}

static typeof(sigaction) *next_sigaction(void)
{
    return NEXT_DEFINITION(sigaction);
}

static typeof(signal) *next_signal(void)
{
    return NEXT_DEFINITION(signal);
}

/* Their first call may come from a signal handler, where dlsym is not safe. */
__attribute__((constructor)) static void find_next_definitions(void)
{
    next_sigaction();
    next_signal();
}

/* A program may reset every signal, and this one would then end it. */
static bool would_be_fatal(int number, sighandler_t handler)
{
    return interval_ns > 0 && number == SAMPLE_SIGNAL && handler == SIG_DFL;
}

EXPORTED typeof(sigaction) set_action __asm__("sigaction");
EXPORTED typeof(signal) set_handler __asm__("signal");

int set_action(int number, const struct sigaction *action, struct sigaction *old)
{
    bool is_refused = action && would_be_fatal(number, action->sa_handler);
    return next_sigaction()(number, is_refused ? NULL : action, old);
}

sighandler_t set_handler(int number, sighandler_t handler)
{
    return would_be_fatal(number, handler) ? SIG_DFL : next_signal()(number, handler);
}

bool sampler_start(void)
{
    const char *interval = getenv(RAW_ENV_SAMPLE_NS);
    interval_ns = interval ? strtoll(interval, NULL, 10) : 0;
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    return interval_ns > 0 && sigaction(SAMPLE_SIGNAL, &action, NULL) == 0;
}

/* The system calls are direct because older C libraries keep timers in a library of their own. */
void sampler_start_thread(void)
{
    if (interval_ns <= 0)
        return;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL};
    event._sigev_un._tid = this_thread.stream.header->tid;
    struct timespec interval = {interval_ns / 1000000000, interval_ns % 1000000000};
    sampling.cpu_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    sampling.has_timer =
        syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &sampling.timer) == 0;
    if (!sampling.has_timer || syscall(SYS_timer_settime, sampling.timer, 0,
                                       &(struct itimerspec){interval, interval}, NULL) != 0)
        say("a thread is not sampled: ", strerror(errno), NULL);
    else
        stream_add(&this_thread.stream, RAW_SAMPLING, &interval_ns, 1);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SAMPLE_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

void sampler_end_thread(void)
{
    if (!sampling.has_timer)
        return;
    syscall(SYS_timer_delete, sampling.timer);
    sampling.has_timer = false;
    Stream *stream = moment_resume();
    if (stream) {
        note_idleness(stream);
        moment_close();
    }
}
