/* The programs of record.sh, chosen by the first argument. Those that time themselves print ns. */
#include <cblas.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    ROUNDS = 11,
    CALLS = 50000,
    ORDER = 4000,
};

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* A round is long enough to hold several spills of the buffer, or several samples. */
static void print_least(void (*work)(void), double steps)
{
    double least_ns = 1e18;
    for (int round = 0; round < ROUNDS; round++) {
        double begin_ns = now_ns();
        work();
        double time_ns = now_ns() - begin_ns;
        least_ns = time_ns < least_ns ? time_ns : least_ns;
    }
    printf("%.1f\n", least_ns / steps);
}

static void make_tiny_calls(void)
{
    double a[4] = {0}, c[4];
    for (int i = 0; i < CALLS; i++)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
}

/* Each step waits for the last, so its time hardly depends on what else the machine does. */
static void compute(void)
{
    static volatile unsigned long seed = 3;
    unsigned long value = seed;
    for (int i = 0; i < 50000000; i++)
        value = value * value + 1;
    seed = value;
}

static double *make_vector(size_t count)
{
    double *vector = malloc(count * sizeof *vector);
    for (size_t i = 0; i < count; i++)
        vector[i] = (double)(i % 9);
    return vector;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "calls") == 0) {
        print_least(make_tiny_calls, CALLS);
    } else if (argc == 2 && strcmp(argv[1], "compute") == 0) {
        print_least(compute, 1);
    } else if (argc == 2 && strcmp(argv[1], "dgemm") == 0) {
        size_t cells = (size_t)ORDER * ORDER;
        double *a = make_vector(3 * cells);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, ORDER, ORDER, ORDER, 1, a, ORDER,
                    a + cells, ORDER, 1, a + 2 * cells, ORDER);
    } else if (argc == 3 && strcmp(argv[1], "daxpy") == 0) {
        size_t count = strtoul(argv[2], NULL, 10) / (2 * sizeof(double));
        double *x = make_vector(2 * count);
        for (int i = 0; i < 30; i++)
            cblas_daxpy((int)count, 0.5, x, 1, x + count, 1);
    } else {
        return 2;
    }
    return 0;
}
