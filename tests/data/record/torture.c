/*
 * What programs do that a recorder must not disturb. The argument names a habit, and the program
 * prints what it observes, which must be the same with and without the recorder. Without an
 * argument it lists the habits.
 */
#define _GNU_SOURCE
#include <prvroof.h>

#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <link.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    TICKS_MS = 30 /* long enough for several samples */
};

static char *program;

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

#define FOR_CPU_MS(ms) for (double end_ms = cpu_ms() + (ms); cpu_ms() < end_ms;)

static void burn(double ms)
{
    FOR_CPU_MS(ms)
    for (volatile int i = 0; i < 20000; i++) {
    }
}

static void make_regions(void)
{
    for (int i = 0; i < 100; i++) {
        prvroof_begin("region");
        prvroof_end();
    }
}

static void *burn_in_thread(void *unused)
{
    burn(TICKS_MS);
    return unused;
}

static void run_thread(void *(*run)(void *), size_t stack_bytes)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_bytes)
        pthread_attr_setstacksize(&attributes, stack_bytes);
    if (pthread_create(&thread, &attributes, run, NULL) != 0 || pthread_join(thread, NULL) != 0)
        exit(1);
}

static char *map_with_guard(size_t bytes)
{
    size_t guard = 1 << 16;
    char *memory = mmap(NULL, guard + bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + guard, bytes, PROT_READ | PROT_WRITE);
    return memory + guard;
}

static void interrupt_often(int microseconds)
{
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void print_signals(const char *title, const sigset_t *signals)
{
    printf("%s:", title);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(signals, number) == 1)
            printf(" %d", number);
    putchar('\n');
}

static void *inspect(void *unused)
{
    burn(TICKS_MS);
    sigset_t signals;
    pthread_sigmask(SIG_BLOCK, NULL, &signals);
    print_signals("blocked", &signals);
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL)
            printf("signal %d is %s\n", number, action.sa_handler == SIG_IGN ? "ignored" : "taken");
    stack_t stack;
    sigaltstack(NULL, &stack);
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    printf("stack %d %zu, %d CPUs, descriptor %d of %ld, last signal %d\n", stack.ss_flags,
           stack.ss_size, CPU_COUNT(&cpus), dup(1), (long)files.rlim_cur, SIGRTMAX);
    return unused;
}

static void inspects_itself(void)
{
    printf("errno %d, %s\n", errno, dlerror() ? "a loader's error" : "no error");
    inspect(NULL);
    run_thread(inspect, 0);
}

static volatile sig_atomic_t received;

static void count_signal(int number)
{
    (void)number;
    received++;
}

static void resets_signals(void)
{
    for (int number = 1; number < NSIG; number++)
        sysv_signal(number, SIG_DFL);
    burn(TICKS_MS);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &(struct sigaction){.sa_handler = count_signal}, NULL);
    run_thread(burn_in_thread, 0);
    printf("%d signals\n", received);
}

static void reads_back_handlers(void)
{
    struct sigaction action = {.sa_handler = count_signal, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    sigaddset(&action.sa_mask, SIGHUP);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR1, NULL, &action);
    printf("%d %x\n", action.sa_handler == count_signal, action.sa_flags);
    print_signals("mask", &action.sa_mask);
    raise(SIGUSR1);
    printf("%d %d\n", received, signal(SIGUSR1, count_signal) == SIG_DFL);
    printf("%d\n", system("true")); /* NOLINT: it saves and restores handlers by itself */
    printf("%d\n", signal(SIGUSR1, SIG_IGN) == count_signal);
    printf("%d\n", signal(SIGKILL, count_signal) == SIG_ERR);
    printf("%d\n", sigaction(1000, &action, NULL));
}

static void waits_for_signals(void)
{
    sigset_t all, pending;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    burn(TICKS_MS);
    sigpending(&pending);
    print_signals("pending", &pending);
    struct signalfd_siginfo info;
    printf("%zd\n", read(signalfd(-1, &all, SFD_NONBLOCK), &info, sizeof info));
    interrupt_often(10000);
    printf("signal %d\n", sigwaitinfo(&all, NULL));
}

static void sleeps_between_work(void)
{
    int interruptions = 0;
    for (int i = 0; i < 100; i++) {
        burn(0.4);
        interruptions += usleep(100) != 0;
        interruptions += poll(NULL, 0, 0) != 0;
    }
    printf("%d interruptions\n", interruptions);
}

static sigjmp_buf landing;

static void jump_out(int number)
{
    siglongjmp(landing, number);
}

static void jumps_from_handlers(void)
{
    signal(SIGALRM, jump_out);
    if (!sigsetjmp(landing, 1))
        interrupt_often(200);
    if (received++ < 200)
        for (;;)
            make_regions();
    signal(SIGALRM, SIG_IGN);
    prvroof_begin("after the jumps");
    prvroof_end();
}

static thread_local int is_main;
static volatile sig_atomic_t strays;

static void count_strays(int number)
{
    (void)number;
    received++;
    strays += !is_main;
}

static void *rest(void *unused)
{
    for (;;)
        pause();
    return unused;
}

/* The kernel prefers the main thread. Each signal is asked for once the last has been handled. */
static void gets_signals_in_the_main_thread(void)
{
    pthread_t thread;
    is_main = 1;
    pthread_create(&thread, NULL, rest, NULL);
    signal(SIGALRM, count_strays);
    FOR_CPU_MS(4 * TICKS_MS)
    {
        int before = received;
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 10}}, NULL);
        while (received == before) {
        }
    }
    printf("%s\n", strays > 2 ? "strays" : "in the main thread");
}

static void gets_one_shot_signals(void)
{
    for (int i = 0; i < 200; i++) {
        sysv_signal(SIGALRM, count_signal);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 100}}, NULL);
        while (received == i)
            make_regions();
    }
    printf("%d signals\n", received);
    inspect(NULL);
}

static void fork_in_handler(int number)
{
    if (received >= 20)
        return;
    pid_t child = fork();
    if (child == 0)
        received = 1000;
    else
        received += waitpid(child, &number, 0) == child && number == 0 ? 1 : 100;
}

static void forks_in_handlers(void)
{
    signal(SIGALRM, fork_in_handler);
    interrupt_often(5000);
    while (received < 20)
        make_regions();
    if (received >= 1000)
        _exit(0);
    printf("%d children\n", received);
}

static stack_t signal_stack;

static void burn_on_signal_stack(int number)
{
    burn(TICKS_MS);
    received = (size_t)((char *)&number - (char *)signal_stack.ss_sp) < signal_stack.ss_size;
}

static void has_a_signal_stack(void)
{
    burn(0.1); /* the loader binds its calls now, on the large stack */
    signal_stack = (stack_t){.ss_sp = map_with_guard(8192), .ss_size = 8192};
    sigaltstack(&signal_stack, NULL);
    burn(TICKS_MS);
    sigaction(SIGUSR1,
              &(struct sigaction){.sa_handler = burn_on_signal_stack, .sa_flags = SA_ONSTACK},
              NULL);
    raise(SIGUSR1);
    printf("on it: %d\n", received);
    signal_stack.ss_size = 2048; /* allowed on x86-64, though no signal may fit */
    printf("%d\n", sigaltstack(&signal_stack, NULL));
    inspect(NULL);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(signal_stack.ss_sp, 8192);
    inspect(NULL);
}

static int descend(int depth)
{
    volatile char frame[200] = {(char)depth};
    return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

static void *overflow(void *unused)
{
    sigaltstack(&(stack_t){.ss_sp = map_with_guard(1 << 16), .ss_size = 1 << 16}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = jump_out, .sa_flags = SA_ONSTACK}, NULL);
    FOR_CPU_MS(TICKS_MS)
    if (!sigsetjmp(landing, 1))
        descend(0);
    return unused;
}

static void overflows_its_stack(void)
{
    run_thread(overflow, 1 << 18);
}

static void burn_a_while(void)
{
    burn(TICKS_MS);
}

/* Too small for even the kernel's part of a signal. */
static void runs_on_a_tiny_stack(void)
{
    ucontext_t outer, inner;
    burn(0.1);
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = map_with_guard(1024), .ss_size = 1024};
    inner.uc_link = &outer;
    makecontext(&inner, burn_a_while, 0);
    swapcontext(&outer, &inner);
    run_thread(burn_in_thread, PTHREAD_STACK_MIN);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void *work_under_mutex(void *unused)
{
    for (;;) {
        pthread_mutex_lock(&mutex);
        FOR_CPU_MS(8) make_regions();
        pthread_mutex_unlock(&mutex);
        pthread_testcancel();
    }
    return unused;
}

static void *spin_until_cancelled(void *unused)
{
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); /* NOLINT */
    while (!received) {
    }
    return unused;
}

static void cancels_threads(void)
{
    for (int i = 0; i < 10; i++) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, NULL, i % 2 ? spin_until_cancelled : work_under_mutex, NULL);
        usleep(i * 1000);
        pthread_cancel(thread);
        pthread_join(thread, &result);
        printf("%d %d\n", result == PTHREAD_CANCELED, pthread_mutex_trylock(&mutex));
        pthread_mutex_unlock(&mutex);
    }
}

/* setuid reaches the other threads by the signal that the samples use. */
static void sets_its_user(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, burn_in_thread, NULL);
    int failures = 0;
    while (pthread_tryjoin_np(thread, NULL) != 0)
        failures += setuid(getuid()) != 0;
    printf("%d failures\n", failures);
}

static int pass_over(struct dl_phdr_info *object, size_t size, void *unused)
{
    return (void)object, (void)size, (void)unused, 0;
}

static void *take_locks(void *unused)
{
    FOR_CPU_MS(2 * TICKS_MS)
    {
        for (size_t bytes = 5000; bytes < 5200; bytes++) {
            void *volatile block = malloc(bytes);
            free(block);
            dl_iterate_phdr(pass_over, NULL);
        }
        void *library = dlopen("libresolv.so.2", RTLD_NOW);
        if (library)
            dlclose(library);
    }
    return unused;
}

static void holds_locks(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, take_locks, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

static void makes_processes(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, burn_in_thread, NULL);
    signal(SIGUSR1, count_signal);
    for (int i = 0; i < 6; i++) {
        pid_t child = 0;
        int status;
        if (i % 3 == 0 && (child = fork()) == 0) {
            burn(10);
            _exit(i);
        }
        if (i % 3 == 1 && (child = vfork()) == 0) { /* NOLINT */
            signal(SIGUSR1, jump_out);
            _exit(i);
        }
        if (i % 3 == 2)
            posix_spawnp(&child, "false", NULL, NULL, (char *[]){"false", NULL}, environ);
        waitpid(child, &status, 0);
        raise(SIGUSR1);
        printf("%x %d\n", status, received);
    }
    pthread_join(thread, NULL);
}

/* A tick that is due during exec must not reach the new program before it has a handler. */
static void executes_itself(void)
{
    const char *text = getenv("GENERATION");
    char next[] = {text ? (char)(*text + 1) : 'A', '\0'};
    setenv("GENERATION", next, 1);
    burn(1.5);
    if (*next < 'Z')
        execl(program, program, "executes_itself", NULL);
    puts(next);
}

static void closes_descriptors(void)
{
    burn(TICKS_MS);
    for (int file = STDERR_FILENO + 1; file < 8192; file++)
        close(file);
    int ends[8][2];
    for (int i = 0; i < 8; i++)
        if (pipe2(ends[i], O_NONBLOCK) != 0 || write(ends[i][1], "unread", 6) != 6)
            exit(1);
    FOR_CPU_MS(TICKS_MS) make_regions();
    char text[64];
    for (int i = 0; i < 8; i++)
        printf("%d %zd\n", ends[i][0], read(ends[i][0], text, sizeof text));
}

static void has_no_descriptor_left(void)
{
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3});
    run_thread(burn_in_thread, 0);
}

static void keeps_errno_and_rounding(void)
{
    fesetround(FE_UPWARD);
    errno = EDOM;
    burn(TICKS_MS);
    FOR_CPU_MS(TICKS_MS) make_regions();
    printf("%d %d\n", errno, fegetround() == FE_UPWARD);
}

static void profiles_itself(void)
{
    signal(SIGPROF, count_signal);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    while (received < 10)
        make_regions();
}

static int run_c11_thread(void *unused)
{
    return burn_in_thread(unused), -7;
}

static void *outlive_main(void *unused)
{
    burn(TICKS_MS);
    puts("the last thread");
    return unused;
}

static void ends_threads_oddly(void)
{
    thrd_t thread;
    int result;
    thrd_create(&thread, run_c11_thread, NULL);
    thrd_join(thread, &result);
    printf("%d\n", result);
    pthread_create(&thread, NULL, outlive_main, NULL);
    pthread_exit(NULL);
}

static void *record_for_ever(void *unused)
{
    for (;;)
        make_regions();
    return unused;
}

static void exits_while_threads_run(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, record_for_ever, NULL);
    atexit(burn_a_while);
    exit(3);
}

static void crashes(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    burn(TICKS_MS);
    *(volatile char *)(map_with_guard(0) - 1) = 1;
}

extern double ddot_(const int *, const double *, const int *, const double *, const int *)
    __attribute__((weak));
extern void GOMP_barrier(void) __attribute__((weak));

static void asks_for_libraries(void)
{
    printf("BLAS %d, OpenMP %d\n", ddot_ != NULL, GOMP_barrier != NULL);
}

#define HABIT(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }

static const struct {
    const char *name;
    void (*run)(void);
} habits[] = {
    HABIT(inspects_itself),
    HABIT(resets_signals),
    HABIT(gets_signals_in_the_main_thread),
    HABIT(reads_back_handlers),
    HABIT(waits_for_signals),
    HABIT(sleeps_between_work),
    HABIT(jumps_from_handlers),
    HABIT(gets_one_shot_signals),
    HABIT(forks_in_handlers),
    HABIT(has_a_signal_stack),
    HABIT(overflows_its_stack),
    HABIT(runs_on_a_tiny_stack),
    HABIT(cancels_threads),
    HABIT(sets_its_user),
    HABIT(holds_locks),
    HABIT(makes_processes),
    HABIT(executes_itself),
    HABIT(closes_descriptors),
    HABIT(has_no_descriptor_left),
    HABIT(keeps_errno_and_rounding),
    HABIT(profiles_itself),
    HABIT(ends_threads_oddly),
    HABIT(exits_while_threads_run),
    HABIT(crashes),
    HABIT(asks_for_libraries),
};

int main(int argc, char **argv)
{
    program = argv[0];
    for (size_t i = 0; i < sizeof habits / sizeof *habits; i++)
        if (argc == 1)
            puts(habits[i].name);
        else if (strcmp(argv[1], habits[i].name) == 0)
            habits[i].run();
    return 0;
}
