/* OpenMP on two threads, chosen by the first argument. Times are of the thread's own CPU. */
#include <prvroof.h>

#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static void burn(double ms)
{
    struct timespec begin, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &begin);
    do {
        for (volatile int i = 0; i < 10000; i++) {
        }
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while ((now.tv_sec - begin.tv_sec) * 1e3 + (now.tv_nsec - begin.tv_nsec) * 1e-6 < ms);
}

/* One thread works for 20 ms at a time, 100 ms in all, while the other waits in five ways. */
__attribute__((noinline)) static long waits(void)
{
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel /* the region's line */
    {
        int thread = omp_get_thread_num();
        if (thread == 0)
            omp_set_lock(&lock);
#pragma omp barrier
        if (thread == 0)
            burn(20);
        else if (!omp_test_lock(&lock))
            omp_set_lock(&lock);
        omp_unset_lock(&lock);
#pragma omp critical
        burn(thread == 0 ? 20 : 0);
#pragma omp for schedule(static, 1) ordered
        for (int i = 0; i < 2; i++)
#pragma omp ordered
            burn(i == 0 ? 20 : 0);
        burn(thread == 0 ? 20 : 0);
    }
    burn(20);
    return 0;
}

static long fibonacci(int n)
{
    long first, second;
    if (n < 2)
        return n;
#pragma omp task shared(first)
    first = fibonacci(n - 1);
#pragma omp task shared(second) untied
    second = fibonacci(n - 2);
#pragma omp taskwait
    return first + second;
}

static long constructs(void)
{
    long sum = 0, chain[100] = {1};
#pragma omp parallel for schedule(dynamic, 7) reduction(+ : sum)
    for (int i = 0; i < 1000; i++)
        sum += i;
#pragma omp parallel sections reduction(+ : sum)
    {
        sum += 1;
#pragma omp section
        sum += 2;
    }
#pragma omp parallel reduction(task, + : sum)
    {
        int own;
#pragma omp single copyprivate(own)
        own = 5;
#pragma omp task in_reduction(+ : sum)
        sum += own;
    }
#pragma omp parallel
    {
#pragma omp for schedule(guided) reduction(+ : sum)
        for (unsigned long long i = 0; i < (unsigned long long)chain[0] * 100; i++)
            sum += (long)i;
#pragma omp for ordered(1) schedule(static, 1)
        for (int i = 1; i < 100; i++) {
#pragma omp ordered depend(sink : i - 1)
            chain[i] = chain[i - 1] + 1;
#pragma omp ordered depend(source)
        }
#pragma omp single
        {
            sum += fibonacci(8);
#pragma omp taskloop reduction(+ : sum) num_tasks(4)
            for (int i = 0; i < 100; i++)
                sum += chain[i];
        }
#pragma omp parallel
#pragma omp critical(named)
        sum++;
    }
    return sum;
}

static long many_locks(void)
{
    long sum = 0;
    for (int i = 0; i < 1000000; i++)
#pragma omp critical
        sum++;
    return sum;
}

static long counts(void)
{
    prvroof_begin("around");
#pragma omp parallel
    {
        prvroof_begin("inside");
        burn(1 + 5 * omp_get_thread_num());
#pragma omp barrier
        prvroof_count(1000, 0, 8000);
        prvroof_end();
    }
    prvroof_count(777, 0, 8000);
    prvroof_end();
    return 0;
}

static long teams(void)
{
#pragma omp teams num_teams(2)
    burn(50);
    return 0;
}

int main(int argc, char **argv)
{
    const char *name = argv[argc - 1];
    omp_set_num_threads(2);
    printf("%ld\n", strcmp(name, "waits") == 0        ? waits()
                    : strcmp(name, "constructs") == 0 ? constructs()
                    : strcmp(name, "counts") == 0     ? counts()
                    : strcmp(name, "teams") == 0      ? teams()
                                                      : many_locks());
    return 0;
}
