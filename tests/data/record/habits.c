/* What programs do that a recorder must not disturb, chosen by the first argument. */
#include <prvroof.h>

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int allocation_ms = 15;

/* For so much CPU time, most of it under the allocator's lock. */
static void *allocate(void *unused)
{
    void *volatile kept = malloc(1);
    for (clock_t end = clock() + allocation_ms * (CLOCKS_PER_SEC / 1000); clock() < end;)
        for (size_t bytes = 5000; bytes < 7000; bytes++) {
            void *volatile block = malloc(bytes);
            free(block);
        }
    free(kept);
    return unused;
}

static void *count(void *unused)
{
    prvroof_count(1000, 0, 8000);
    return unused;
}

static void run_threads(void *(*run)(void *), int times, size_t stack_bytes)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_bytes)
        pthread_attr_setstacksize(&attributes, stack_bytes);
    for (pthread_t thread; times-- > 0; pthread_join(thread, NULL))
        if (pthread_create(&thread, &attributes, run, NULL) != 0)
            exit(1);
}

static void *meet(void *barrier)
{
    pthread_barrier_wait(barrier);
    return NULL;
}

static void crowd(void)
{
    pthread_t threads[100];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 100);
    for (int i = 0; i < 100; i++)
        pthread_create(&threads[i], NULL, meet, &barrier);
    for (int i = 0; i < 100; i++)
        pthread_join(threads[i], NULL);
}

static void reset_signals(void)
{
    /* On a busy machine, the kernel's ticks can miss a short thread altogether. */
    allocation_ms = 300;
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    run_threads(allocate, 1, 0);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    run_threads(allocate, 1, 0);
}

static void reuse_descriptors(void)
{
    run_threads(allocate, 3, 0);
    for (long file = STDERR_FILENO + 1; file < sysconf(_SC_OPEN_MAX) && file < 4096; file++)
        close((int)file);
    int files[8];
    for (int i = 0; i < 8; i++)
        files[i] = open("written", O_RDWR | O_CREAT | O_APPEND, 0666);
    run_threads(allocate, 5, 1 << 20);
    for (int i = 0; i < 8; i++)
        dprintf(files[i], "%d", i);
}

int main(int argc, char **argv)
{
    const char *habit = argv[argc - 1];
    if (strcmp(habit, "allocate") == 0)
        run_threads(allocate, 20, 0);
    if (strcmp(habit, "count") == 0)
        run_threads(count, 1, 0);
    if (strcmp(habit, "small-stack") == 0)
        run_threads(allocate, 1, PTHREAD_STACK_MIN);
    if (strcmp(habit, "crowd") == 0)
        crowd();
    if (strcmp(habit, "signals") == 0)
        reset_signals();
    if (strcmp(habit, "descriptors") == 0)
        reuse_descriptors();
    return 0;
}
