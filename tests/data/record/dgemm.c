#include <cblas.h>

enum {
    ORDER = 480
};

int main(void)
{
    static double a[ORDER * ORDER], b[ORDER * ORDER], c[ORDER * ORDER];
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, ORDER, ORDER, ORDER, 1, a, ORDER, b,
                ORDER, 0, c, ORDER);
    return 0;
}
