/* Each rank has two threads, which share a loop between its MPI calls. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int level;
    long sum = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    for (int step = 0; step < 3; step++) {
#pragma omp parallel for num_threads(2) reduction(+ : sum)
        for (int i = 0; i < 100; i++)
            sum += i;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return sum != 4950 * (2 + 4 + 8);
}
