/*
 * As a library, with INTEGER defined, this is a BLAS of one routine or a module that calls it. As a
 * program it loads such modules apart from each other, as Python does.
 */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#ifdef INTEGER
double dasum_(const INTEGER *n, const double *x, const INTEGER *incx);
#endif

#if defined(INTEGER) && defined(IS_BLAS)
double dasum_(const INTEGER *n, const double *x, const INTEGER *incx)
{
    return (double)*n * x[0] * (double)*incx;
}
#elif defined(INTEGER)
void run(void);
void run(void)
{
    printf("%.0f\n", dasum_(&(INTEGER){LENGTH}, &(double){1}, &(INTEGER){1}));
}
#else
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        ((void (*)(void))dlsym(dlopen(argv[i], RTLD_NOW | RTLD_LOCAL), "run"))();
    return 0;
}
#endif
