/* One call that is too small for threads, and one each that OpenBLAS and FFTW share out. */
#include <cblas.h>
#include <fftw3.h>

enum {
    ORDER = 512
};

static double a[ORDER * ORDER], c[ORDER * ORDER];

static void multiply(int n)
{
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, a, n, 0, c, n);
}

int main(void)
{
    multiply(ORDER);
    multiply(8);
    fftw_init_threads();
    fftw_plan_with_nthreads(2);
    fftw_execute(fftw_plan_r2r_2d(ORDER, ORDER, a, c, FFTW_DHT, FFTW_DHT, FFTW_ESTIMATE));
    return 0;
}
