#include "record/preload/tick.h"

#include "record/preload/machine.h"
#include "record/preload/recorder.h"

#include <errno.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef AT_MINSIGSTKSZ
#define AT_MINSIGSTKSZ 51
#endif

enum {
    /* Also for the program's handlers that ask for a signal stack, on a thread that set none. */
    STACK_BYTES = 256 << 10,
    GUARD_BYTES = 64 << 10,
    KERNEL_FRAME_BYTES = 3584, /* with AVX-512, for a kernel that does not tell */
    SWITCH_BYTES = 512,        /* used before the switch to the tick stack */
};

static TickHandler tick_handler;
static SignalHandler glibc_handler;

static THREAD_LOCAL struct {
    char *stack;
    stack_t program_stack; /* what the program has set, while the kernel has ours */
    bool has_timer, is_running;
    int timer;
} ticking;

void *tick_stack_new(void)
{
    char *memory = recorder_map(GUARD_BYTES + STACK_BYTES);
    if (!memory)
        return NULL;
    mprotect(memory, GUARD_BYTES, PROT_NONE);
    return memory + GUARD_BYTES;
}

void tick_stack_free(void *stack)
{
    if (stack)
        munmap((char *)stack - GUARD_BYTES, GUARD_BYTES + STACK_BYTES);
}

#define ASSEMBLY(name, code)                                                                       \
    __asm__(".pushsection .text; .balign 16; .globl " #name "; .hidden " #name "; .type " #name    \
            ", %function; " #name ": " code "; .size " #name ", . - " #name "; .popsection")

void call_on_stack(ucontext_t *context, TickHandler handler, char *top);

#if defined(__x86_64__)
ASSEMBLY(call_on_stack, ".cfi_startproc; push %rbp; .cfi_def_cfa_offset 16; .cfi_offset 6, -16;"
                        "mov %rsp, %rbp; .cfi_def_cfa_register 6; mov %rdx, %rsp; call *%rsi;"
                        "leave; .cfi_def_cfa 7, 8; ret; .cfi_endproc");
/* The kernel needs this from whoever sets a handler. Unwinders know it by its bytes. */
void return_from_signal(void);
__asm__(
    ".pushsection tick_edges, \"ax\"; nop; .globl return_from_signal; .hidden return_from_signal;"
    "return_from_signal: movq $15, %rax; syscall; .popsection");
/* The kernel gives a process's signal to another thread, if the main one has blocked it. */
#define BLOCKED_IN_TICK signal_bit(CANCEL_SIGNAL)
#define RESTORER_FLAG 0x04000000
#define RESTORER return_from_signal
#else
#define BLOCKED_IN_TICK UINT64_MAX /* the return from a signal is not in our section */
#define RESTORER_FLAG 0
#define RESTORER NULL
#if defined(__aarch64__)
ASSEMBLY(call_on_stack, "stp x29, x30, [sp, -16]!; mov x29, sp; mov sp, x2; blr x1; mov sp, x29;"
                        "ldp x29, x30, [sp], 16; ret");
#else
void call_on_stack(ucontext_t *context, TickHandler handler, char *top)
{
    (void)top;
    handler(context);
}
#endif
#endif

static void dispatch(int number, siginfo_t *info, void *context)
{
    if (info->si_code == SI_TIMER && (uintptr_t)info - (uintptr_t)ticking.stack < STACK_BYTES) {
        tick_handler(context);
        return;
    }
    /* The kernel would put another signal on top of this one, once we have left its stack. */
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &(uint64_t){UINT64_MAX}, NULL, sizeof(uint64_t));
    if (info->si_code != SI_TIMER && glibc_handler)
        glibc_handler(number, info, context);
    if (info->si_code == SI_TIMER && ticking.stack)
        call_on_stack(context, tick_handler, ticking.stack + STACK_BYTES);
}

__attribute__((section("tick_edges"))) static void receive(int number, siginfo_t *info,
                                                           void *context)
{
    ticking.is_running = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    dispatch(number, info, context);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    ticking.is_running = false;
}

bool tick_is_interrupted(const ucontext_t *context)
{
    extern const char __start_tick_edges[] __attribute__((visibility("hidden")));
    extern const char __stop_tick_edges[] __attribute__((visibility("hidden")));
    uintptr_t pc = context_registers(context).pc;
    return ticking.is_running ||
           (pc >= (uintptr_t)__start_tick_edges && pc < (uintptr_t)__stop_tick_edges);
}

void tick_reclaim_signal(void)
{
    KernelAction old, action = {receive, SA_SIGINFO | SA_RESTART | SA_ONSTACK | RESTORER_FLAG,
                                .mask = BLOCKED_IN_TICK};
#ifndef __riscv
    action.restorer = RESTORER;
#endif
    if (!tick_handler || syscall(SYS_rt_sigaction, TICK_SIGNAL, NULL, &old, sizeof old.mask) != 0 ||
        old.handler == receive)
        return;
    if (old.flags & SA_SIGINFO && (uintptr_t)old.handler > (uintptr_t)SIG_IGN)
        glibc_handler = old.handler;
    syscall(SYS_rt_sigaction, TICK_SIGNAL, &action, NULL, sizeof action.mask);
}

/* The kernel gets the tick stack, unless the program has a signal stack with room for a tick. */
static void choose_signal_stack(void)
{
    stack_t current;
    if (syscall(SYS_sigaltstack, NULL, &current) != 0 || current.ss_sp == ticking.stack)
        return;
    size_t frame_bytes = getauxval(AT_MINSIGSTKSZ);
    /* With AMX it tells of 11 KB, which only a program that uses AMX needs, and must then have. */
    frame_bytes = frame_bytes ? MIN(frame_bytes, 2 * KERNEL_FRAME_BYTES) : KERNEL_FRAME_BYTES;
    if (current.ss_size >= frame_bytes + SWITCH_BYTES)
        return;
    ticking.program_stack = current;
    syscall(SYS_sigaltstack, &(stack_t){.ss_sp = ticking.stack, .ss_size = STACK_BYTES}, NULL);
}

EXPORTED typeof(sigaltstack) set_signal_stack __asm__("sigaltstack");

int set_signal_stack(const stack_t *stack, stack_t *old)
{
    if (!ticking.stack)
        return (int)syscall(SYS_sigaltstack, stack, old);
    uint64_t mask, tick = signal_bit(TICK_SIGNAL);
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &tick, &mask, sizeof mask);
    int result = (int)syscall(SYS_sigaltstack, stack, old), saved_errno = errno;
    if (result == 0 && old && old->ss_sp == ticking.stack)
        *old = ticking.program_stack;
    choose_signal_stack();
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
    errno = saved_errno;
    return result;
}

/* The system calls are direct because older C libraries keep timers in a library of their own. */
bool tick_start_thread(void *stack, int64_t interval_ns, TickHandler handler)
{
    if (!(ticking.stack = stack))
        return false;
    tick_handler = handler;
    tick_reclaim_signal();
    choose_signal_stack();
    /* It is blocked in a program that a signal handler executed. */
    syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &(uint64_t){signal_bit(TICK_SIGNAL)}, NULL,
            sizeof(uint64_t));
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK_SIGNAL};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    struct timespec interval = {interval_ns / 1000000000, interval_ns % 1000000000};
    ticking.has_timer =
        syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &ticking.timer) == 0;
    return ticking.has_timer && syscall(SYS_timer_settime, ticking.timer, 0,
                                        &(struct itimerspec){interval, interval}, NULL) == 0;
}

void tick_stop_timer(void)
{
    if (ticking.has_timer)
        syscall(SYS_timer_delete, ticking.timer);
    ticking.has_timer = false;
}

void tick_end_thread(void)
{
    tick_stop_timer();
    stack_t current;
    if (!ticking.stack || syscall(SYS_sigaltstack, NULL, &current) != 0 ||
        (current.ss_sp == ticking.stack &&
         syscall(SYS_sigaltstack, &ticking.program_stack, NULL) != 0))
        return;
    tick_stack_free(__atomic_exchange_n(&ticking.stack, NULL, __ATOMIC_RELAXED));
}

void *tick_restart_in_child(void)
{
    ticking.has_timer = false;
    return ticking.stack;
}
