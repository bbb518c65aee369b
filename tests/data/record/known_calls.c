/* BLAS, LAPACK and FFTW calls whose number and arguments the tests know. Prints their results. */
#include <cblas.h>
#include <complex.h>
#include <fftw3.h>
#include <lapack.h>

#include <stdio.h>

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *, size_t, size_t);
float sdot_(const int *, const float *, const int *, const float *, const int *);
double complex zdotc_(const int *, const double complex *, const int *, const double complex *,
                      const int *);
float complex cdotu_(const int *, const float complex *, const int *, const float complex *,
                     const int *);
void dfftw_execute_(const fftw_plan *plan);

enum {
    ORDER = 40
};

static double a[ORDER * ORDER], b[ORDER * ORDER], c[ORDER * ORDER];

static void call_blas(void)
{
    const int m = 10, n = 20, k = 30, order = ORDER, three = 3, one = 1;
    const double alpha = 2, beta = 0.5;
    for (int i = 0; i < 7; i++)
        dgemm_("n", "T", &m, &n, &k, &alpha, a, &order, b, &order, &beta, c, &order, 1, 1);
    for (int i = 0; i < 3; i++)
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, 4, 5, 6, -1.5, a, ORDER, b, ORDER, 3,
                    c, ORDER);
    cblas_daxpy(1000, 0.25, a, 1, c, 1);
    cblas_daxpy(1000, 0, a, 1, c, 1);
    float x[] = {1, 2, 3}, y[] = {4, 5, 6};
    cblas_saxpy(3, 2, x, 1, y, 1);
    double complex u[] = {1 + 2 * I, 3, I}, dot = zdotc_(&three, u, &one, u + 1, &(int){0});
    float complex v[] = {1 + 2 * I, 3, I}, small = cdotu_(&three, v, &one, v, &one);
    printf("%.17g %g %g%+gi %g%+gi %d\n", c[ORDER + 1], sdot_(&three, x, &one, y, &one), creal(dot),
           cimag(dot), crealf(small), cimagf(small), (int)cblas_idamax(ORDER, a + 1, 1));
}

static void call_lapack(void)
{
    const int order = ORDER, thirty = 30, query = -1, room = ORDER * ORDER;
    int pivots[ORDER], info;
    double tau[ORDER];
    LAPACK_dgetrf(&thirty, &thirty, a, &order, pivots, &info);
    LAPACK_dgeqrf(&order, &thirty, b, &order, tau, c, &query, &info);
    LAPACK_dgeqrf(&order, &thirty, b, &order, tau, c, &room, &info);
    printf("%.17g %.17g %.17g\n", a[ORDER + 1], tau[3],
           LAPACK_dlange("F", &order, &order, a, &order, c));
}

static void call_fftw(void)
{
    static fftw_complex data[1024];
    data[1] = 1;
    fftw_plan line = fftw_plan_dft_1d(1024, data, data, FFTW_FORWARD, FFTW_ESTIMATE);
    for (int i = 0; i < 4; i++)
        fftw_execute(line);
    dfftw_execute_(&line);
    fftw_destroy_plan(line);
    /* This one may well get the address of the last. */
    fftw_plan planes = fftw_plan_many_dft_r2c(2, (int[]){4, 8}, 3, a, NULL, 1, 32, data, NULL, 1,
                                              20, FFTW_ESTIMATE);
    fftw_execute_dft_r2c(planes, a, data);
    fftw_destroy_plan(planes);
    printf("%.17g %.17g\n", creal(data[1]), creal(data[1000]));
}

int main(void)
{
    for (int i = 0; i < ORDER * ORDER; i++) {
        a[i] = i * 7 % 11 + (i % (ORDER + 1) == 0) * 100;
        b[i] = i * i % 13;
    }
    call_blas();
    call_lapack();
    call_fftw();
    return 3;
}
