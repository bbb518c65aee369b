/* Threads that count, chosen by the first argument. */
#include <prvroof.h>

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void *count(void *unused)
{
    prvroof_count(1000, 0, 8000);
    return unused;
}

static void run_thread(void *(*run)(void *), size_t stack_bytes)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_bytes)
        pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, run, NULL) != 0 || pthread_join(thread, NULL) != 0)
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

int main(int argc, char **argv)
{
    const char *habit = argv[argc - 1];
    if (strcmp(habit, "count") == 0)
        run_thread(count, 0);
    if (strcmp(habit, "small-stack") == 0)
        run_thread(count, PTHREAD_STACK_MIN);
    if (strcmp(habit, "crowd") == 0)
        crowd();
    return 0;
}
