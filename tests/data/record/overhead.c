/* Prints the nanoseconds that a tiny BLAS call takes, to compare with and without the recorder. */
#include <cblas.h>

#include <stdio.h>
#include <time.h>

enum {
    CALLS = 1000000
};

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void)
{
    double a[4] = {0}, c[4] = {0}, begin_ns = now_ns();
    for (int i = 0; i < CALLS; i++)
        cblas_daxpy(4, 2, a, 1, c, 1);
    double middle_ns = now_ns();
    for (int i = 0; i < CALLS; i++)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, a, 2, 0, c, 2);
    printf("daxpy %.1f dgemm %.1f\n", (middle_ns - begin_ns) / CALLS,
           (now_ns() - middle_ns) / CALLS);
    return 0;
}
