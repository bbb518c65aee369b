/* Leaves library calls by jumping out of a signal handler, and then makes 1000 more. */
#include <cblas.h>

#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

static sigjmp_buf landing;
static volatile int jumps;
static double x[100], y[100];

static void jump_out(int number)
{
    siglongjmp(landing, number);
}

int main(void)
{
    signal(SIGALRM, jump_out);
    cblas_ddot(100, x, 1, y, 1);
    if (!sigsetjmp(landing, 1))
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    if (++jumps < 100)
        for (;;)
            cblas_ddot(100, x, 1, y, 1);
    signal(SIGALRM, SIG_IGN);
    for (int i = 0; i < 1000; i++)
        cblas_daxpy(100, 2, x, 1, y, 1);
    return 0;
}
