#include "record/preload/signals.h"

#include "record/preload/machine.h"
#include "record/preload/recorder.h"
#include "record/preload/tick.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct {
    SignalHandler handler;
    int flags;
} program_actions[NSIG];

/* The child of a vfork shares these actions' memory, but has handlers of its own. */
static pid_t owner;

void signals_start(void)
{
    owner = getpid();
}

static typeof(sigaction) *next_sigaction(void)
{
    return NEXT_DEFINITION(sigaction);
}

/* glibc's own functions refuse the tick's signal. */
static void set_in_mask(sigset_t *mask, int number, bool is_set)
{
    uint64_t bits;
    memcpy(&bits, mask, sizeof bits);
    bits = is_set ? bits | signal_bit(number) : bits & ~signal_bit(number);
    memcpy(mask, &bits, sizeof bits);
}

static void deliver(int number, siginfo_t *info, void *context);

/* Sends the signal again, and leaves it blocked and in `held`. False if the queue is full. */
static bool hold_back(int number, siginfo_t *info, ucontext_t *context, volatile uint64_t *held)
{
    int saved_errno = errno;
    uint64_t bit = signal_bit(number);
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &bit, NULL, sizeof bit);
    bool is_sent = syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, info) == 0;
    struct sigaction action;
    if (is_sent && program_actions[number].flags & SA_RESETHAND &&
        next_sigaction()(number, NULL, &action) == 0) {
        action.sa_sigaction = deliver;
        next_sigaction()(number, &action, NULL);
    }
    if (is_sent) {
        set_in_mask(&context->uc_sigmask, number, true);
        __atomic_fetch_or(held, bit, __ATOMIC_RELAXED);
    }
    errno = saved_errno;
    return is_sent;
}

void signals_release(void)
{
    uint64_t held = __atomic_exchange_n(&this_thread.held_signals, 0, __ATOMIC_RELAXED);
    syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &held, NULL, sizeof held);
}

/* The code that caused it cannot go on before the handler has run. */
static bool is_fault(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
           number == SIGTRAP || number == SIGSYS || number == SIGABRT;
}

static void deliver(int number, siginfo_t *info, void *context)
{
    if (!is_fault(number) && tick_is_interrupted(context) &&
        hold_back(number, info, context, &(uint64_t){0}))
        return;
    ThreadPlace place = this_thread.place;
    bool is_inside =
        place == THREAD_IN_RECORDER || (place == THREAD_IN_PROGRAM && this_thread.held_signals);
    if (is_inside && !is_fault(number) &&
        hold_back(number, info, context, &this_thread.held_signals))
        return;
    CountPlace interrupted;
    uintptr_t address = context_registers(context).pc;
    uint64_t *held_by_copier = copying_leave(context, &interrupted);
    if (held_by_copier && !is_fault(number) && hold_back(number, info, context, held_by_copier))
        return;
    /* If the handler does not return, what was half written stays so. */
    if (is_inside)
        this_thread.place = THREAD_UNRECORDED;
    if (is_fault(number) && info->si_code > 0 && (uintptr_t)info->si_addr == address)
        info->si_addr = (void *)context_registers(context).pc;
    __atomic_load_n(&program_actions[number].handler, __ATOMIC_ACQUIRE)(number, info, context);
    copying_resume(context, &interrupted);
    if (is_inside)
        this_thread.place = place;
}

void signals_wrap_cancelling(void)
{
    KernelAction action;
    if (syscall(SYS_rt_sigaction, CANCEL_SIGNAL, NULL, &action, sizeof action.mask) != 0 ||
        !(action.flags & SA_SIGINFO))
        return;
    program_actions[CANCEL_SIGNAL].handler = action.handler;
    action.handler = deliver;
    syscall(SYS_rt_sigaction, CANCEL_SIGNAL, &action, NULL, sizeof action.mask);
}

static bool is_to_be_wrapped(int number, const struct sigaction *action)
{
    return number > 0 && number < NSIG && action->sa_handler != SIG_DFL &&
           action->sa_handler != SIG_IGN && action->sa_sigaction != deliver &&
           (!owner || owner == getpid());
}

EXPORTED typeof(sigaction) set_action __asm__("sigaction");

int set_action(int number, const struct sigaction *action, struct sigaction *old)
{
    typeof(*program_actions) before = program_actions[number > 0 && number < NSIG ? number : 0];
    struct sigaction wrapped;
    if (action && is_to_be_wrapped(number, action)) {
        wrapped = *action;
        wrapped.sa_sigaction = deliver;
        wrapped.sa_flags |= SA_SIGINFO;
        /* The program has sized its signal stack for one signal. */
        set_in_mask(&wrapped.sa_mask, TICK_SIGNAL, action->sa_flags & SA_ONSTACK);
        program_actions[number].flags = action->sa_flags;
        __atomic_store_n(&program_actions[number].handler, action->sa_sigaction, __ATOMIC_RELEASE);
        action = &wrapped;
    }
    int result = next_sigaction()(number, action, old);
    if (result == 0 && old && old->sa_sigaction == deliver) {
        old->sa_sigaction = before.handler;
        old->sa_flags = (old->sa_flags & ~SA_SIGINFO) | (before.flags & SA_SIGINFO);
        set_in_mask(&old->sa_mask, TICK_SIGNAL, false);
    }
    return result;
}

typedef sighandler_t (*Setter)(int number, sighandler_t handler);

/* The older functions differ in the flags that they choose, so each is left to choose them. */
static sighandler_t set_handler(Setter set, int number, sighandler_t handler)
{
    struct sigaction before, after;
    if (set_action(number, NULL, &before) != 0)
        return SIG_ERR;
    sighandler_t old = set(number, handler);
    if (next_sigaction()(number, NULL, &after) == 0 && is_to_be_wrapped(number, &after))
        set_action(number, &after, NULL);
    return (uintptr_t)old == (uintptr_t)deliver ? before.sa_handler : old;
}

/* The constructor is there because a first call may come from a handler, where dlsym is unsafe. */
#define WRAP_SETTER(name)                                                                          \
    static Setter next_##name(void)                                                                \
    {                                                                                              \
        return NEXT_SYMBOL(#name);                                                                 \
    }                                                                                              \
    __attribute__((constructor)) static void find_##name(void)                                     \
    {                                                                                              \
        next_sigaction();                                                                          \
        next_##name();                                                                             \
    }                                                                                              \
    EXPORTED sighandler_t wrap_##name(int number, sighandler_t handler) __asm__(#name);            \
    sighandler_t wrap_##name(int number, sighandler_t handler)                                     \
    {                                                                                              \
        return set_handler(next_##name(), number, handler);                                        \
    }

WRAP_SETTER(signal)
WRAP_SETTER(bsd_signal)
WRAP_SETTER(ssignal)
WRAP_SETTER(sysv_signal)
WRAP_SETTER(__sysv_signal)
WRAP_SETTER(sigset)
