/* Prints the nanoseconds of one empty OpenMP region, or with -DWITH_MPI of one MPI call. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#ifdef WITH_MPI
/* Each rank sends to itself, so that no rank's cost hides in a wait for another. */
static void run(long calls)
{
    int rank, out = 0, in;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (long i = 0; i < calls; i += 4) {
        MPI_Request request;
        MPI_Irecv(&in, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &request);
        MPI_Send(&out, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
}
#else
static void run(long regions)
{
    for (long i = 0; i < regions; i++) {
#pragma omp parallel
        __asm__ volatile("");
    }
}
#endif

int main(int argc, char **argv)
{
    long count = strtol(argv[argc - 1], NULL, 10);
#ifdef WITH_MPI
    MPI_Init(&argc, &argv);
#endif
    run(1000);
    double begin_ns = now_ns();
    run(count);
    printf("%.0f ns each\n", (now_ns() - begin_ns) / (double)count);
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return 0;
}
