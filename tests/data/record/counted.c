/* Kernels of known work, and habits that a copy of the machine code must not change. */
#define _GNU_SOURCE
#include <prvroof.h>

#include <execinfo.h>
#include <fenv.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define KERNEL __attribute__((noinline)) static

enum {
    SHORT = 500,
    REPEATS = 200000,
};

KERNEL void triad(long n, double *restrict x, const double *y, const double *z)
{
    for (long i = 0; i < n; i++) /* the triad */
        x[i] = y[i] + 3 * z[i];
}

KERNEL void *short_triads(void *unused)
{
    double x[SHORT], y[SHORT] = {1}, z[SHORT] = {2};
    for (int i = 0; i < REPEATS; i++) {
        triad(SHORT, x, y, z);
        __asm__ volatile("" : : "r"(x) : "memory");
    }
    return unused;
}

/* On two threads, and in a child that ends without running destructors. */
static void spread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, short_triads, NULL);
    short_triads(NULL);
    pthread_join(thread, NULL);
    if (fork() == 0)
        _exit(short_triads(NULL) != NULL);
    wait(NULL);
}

static void *brief_triads(void *unused)
{
    double x[SHORT], y[SHORT] = {1}, z[SHORT] = {2};
    for (int i = 0; i < REPEATS / 40; i++) {
        triad(SHORT, x, y, z);
        __asm__ volatile("" : : "r"(x) : "memory");
    }
    return unused;
}

/* Most of these threads end before their first sample. */
static void brief(void)
{
    short_triads(NULL);
    for (int i = 0; i < 200; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, brief_triads, NULL);
        pthread_join(thread, NULL);
    }
}

static void annotate(void)
{
    prvroof_begin("triads");
    for (int i = 0; i < 5; i++)
        short_triads(NULL);
    prvroof_count(7, 0, 8);
    prvroof_end();
}

/* 12 MB are more than any L2. */
static void stream(void)
{
    long n = 500000;
    double *x = calloc(3 * n, sizeof *x);
    memset(x, 1, 3 * n * sizeof *x);
    for (int i = 0; i < 600; i++)
        triad(n, x, x + n, x + 2 * n);
}

/* A triad over BYTES, in a program that has four times as much memory. */
static void sweep(void)
{
    long n = strtol(getenv("BYTES"), NULL, 10) / 24;
    double *x = malloc(12 * n * sizeof *x);
    memset(x, 1, 12 * n * sizeof *x);
    for (long done = 0; done < 1000000000; done += n)
        triad(n, x, x + n, x + 2 * n);
}

typedef float Floats __attribute__((vector_size(16)));

KERNEL void chain(void)
{
    Floats x = {1, 2, 3, 4};
    for (long i = 0; i < 30000000; i++) {
        x = x * 0.5F + 1;
        __asm__ volatile("" : "+x"(x));
    }
}

static void generate(void)
{
    /* mov $50000, %ecx; 1: dec %ecx; jnz 1b; ret */
    static const char code[] = "\xb9\x50\xc3\x00\x00\xff\xc9\x75\xfc\xc3";
    int all = PROT_READ | PROT_WRITE | PROT_EXEC;
    void (*spin)(void) = mmap(NULL, sizeof code, all, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(spin, code, sizeof code);
    short_triads(NULL);
    for (clock_t end = 2 * clock(); clock() < end;)
        for (int i = 0; i < 1000; i++)
            spin();
}

extern const char faulting[], after_fault[];

static void skip_fault(int number, siginfo_t *info, void *context)
{
    greg_t *address = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    void *frames[16];
    int count = backtrace(frames, 16), first = 0;
    while (first < count && frames[first] != faulting)
        first++;
    printf("%d %d %d, %d frames\n", number, *address == (greg_t)faulting, info->si_addr == faulting,
           count - first);
    *address = (greg_t)after_fault;
}

KERNEL void fault(void)
{
    sigaction(SIGFPE, &(struct sigaction){.sa_sigaction = skip_fault, .sa_flags = SA_SIGINFO},
              NULL);
    __asm__ volatile("xor %%ecx, %%ecx; faulting: div %%ecx; after_fault:"
                     :
                     :
                     : "rax", "rcx", "rdx");
}

static void say_cleaned(const int *unused)
{
    puts(unused ? "cleaned up" : "");
}

static void *block(void *ready)
{
    __attribute__((cleanup(say_cleaned))) int guard = 0;
    pthread_barrier_wait(ready);
    pause();
    return NULL;
}

static void cancel(void)
{
    pthread_t thread;
    pthread_barrier_t ready;
    pthread_barrier_init(&ready, NULL, 2);
    pthread_create(&thread, NULL, block, &ready);
    pthread_barrier_wait(&ready);
    usleep(50000);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
}

KERNEL int constant(void)
{
    int value;
    __asm__ volatile("mov $0x11111111, %0" : "=a"(value));
    return value;
}

static void patch(void)
{
    char *page = (char *)((uintptr_t)constant & -4096);
    printf("%x\n", constant());
    mprotect(page, 8192, PROT_READ | PROT_WRITE | PROT_EXEC);
    memset(memmem(constant, 64, "\x11\x11\x11\x11", 4), 0x22, 4);
    mprotect(page, 8192, PROT_READ | PROT_EXEC);
    printf("%x\n", constant());
}

/* The kernel's arithmetic is exact, so only the recorder's could raise this exception. */
static void trap(void)
{
    feenableexcept(FE_ALL_EXCEPT);
    short_triads(NULL);
    printf("%d\n", fetestexcept(FE_ALL_EXCEPT));
}

static int naps_cut_short;

static void nap(void)
{
    naps_cut_short += poll(NULL, 0, 3) != 0;
}

static void nap_on_signal(int number)
{
    (void)number;
    nap();
}

/* Works for some ticks, and then waits: at once, in a handler, or in code that runs natively. */
static void *work_and_nap(void *way)
{
    short_triads(NULL);
    if (*(int *)way == 1)
        __asm__ volatile("int3");
    if (*(int *)way == 2)
        __asm__ volatile("sub $128, %%rsp; pushf; popf; add $128, %%rsp" ::: "cc");
    if (*(int *)way == 3) {
        uint8_t *code =
            mmap(NULL, 1, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        *code = 0xc3;
        ((void (*)(void))code)();
    }
    if (*(int *)way == 4) {
        struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGTRAP};
        event._sigev_un._tid = gettid();
        timer_t timer;
        timer_create(CLOCK_MONOTONIC, &event, &timer);
        timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 5000000}}, NULL);
        short_triads(NULL);
        timer_delete(timer);
    }
    nap();
    return NULL;
}

static void naps(void)
{
    signal(SIGTRAP, nap_on_signal);
    for (int i = 0; i < 20; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work_and_nap, &(int){i % 5});
        pthread_join(thread, NULL);
    }
    printf("%d naps were cut short\n", naps_cut_short);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {{"spread", spread}, {"annotate", annotate}, {"stream", stream},
                 {"sweep", sweep},   {"naps", naps},         {"brief", brief},
                 {"chain", chain},   {"generate", generate}, {"fault", fault},
                 {"cancel", cancel}, {"patch", patch},       {"trap", trap}};
    for (int i = 1; i < argc; i++)
        for (size_t mode = 0; mode < sizeof modes / sizeof *modes; mode++)
            if (strcmp(argv[i], modes[mode].name) == 0)
                modes[mode].run();
    return 0;
}
