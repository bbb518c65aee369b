/* prvroof-mpi: the commands that can share their work among MPI ranks. */
#include "cli/program.h"

#include <mpi.h>
#include <omp.h>
#include <stdio.h>

/* MPI counts in ints. Its default error handler ends the job if a call fails. */
enum {
    MESSAGE_BYTES_MAX = 1 << 30
};

static void swap(int to, const void *out, size_t out_bytes, int from, void *in, size_t in_bytes)
{
    for (size_t done = 0; done < MAX(out_bytes, in_bytes); done += MESSAGE_BYTES_MAX) {
        size_t sent = MIN(done, out_bytes), received = MIN(done, in_bytes);
        MPI_Sendrecv((const char *)out + sent, (int)MIN(out_bytes - sent, MESSAGE_BYTES_MAX),
                     MPI_BYTE, sent < out_bytes ? to : MPI_PROC_NULL, 0, (char *)in + received,
                     (int)MIN(in_bytes - received, MESSAGE_BYTES_MAX), MPI_BYTE,
                     received < in_bytes ? from : MPI_PROC_NULL, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
}

static int least(int value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return value;
}

int main(int argc, char **argv)
{
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    if (threading < MPI_THREAD_FUNNELED)
        omp_set_max_active_levels(0);
    Ranks ranks = {.swap = swap, .least = least};
    MPI_Comm node;
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &ranks.count_on_node);
    MPI_Comm_free(&node);
    ranks.failed_rank = ranks.count;
    /* mpirun makes the output look like a terminal, wherever it goes. */
    g_setenv("NO_COLOR", "1", FALSE);
    if (ranks.rank > 0 && !freopen("/dev/null", "w", stdout))
        MPI_Abort(MPI_COMM_WORLD, 1);

    int status = program_run(argc, argv, ranks.count > 1 ? &ranks : NULL);
    MPI_Finalize();
    return status;
}
