/* Two ranks that use each way of passing a message once. A message's tag says which it is. */
#include <mpi.h>

#include <stdio.h>

static int rank, data[100];

static void use_blocking_calls(void)
{
    if (rank == 0)
        MPI_Send(data, 1, MPI_INT, 1, 1, MPI_COMM_WORLD);
    else
        MPI_Recv(data, 100, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(data, 2, MPI_INT, 1 - rank, 2, data + 50, 2, MPI_INT, 1 - rank, 2, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Send(data, 1, MPI_INT, MPI_PROC_NULL, 99, MPI_COMM_WORLD);
    MPI_Message message;
    if (rank == 0) {
        MPI_Ssend(data, 3, MPI_INT, 1, 3, MPI_COMM_WORLD);
    } else {
        MPI_Mprobe(0, 3, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(data, 3, MPI_INT, &message, MPI_STATUS_IGNORE);
    }
}

static void use_requests(void)
{
    MPI_Request requests[2];
    int index, is_done = 0;
    if (rank == 0) {
        MPI_Isend(data, 4, MPI_INT, 1, 4, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(data, 5, MPI_INT, 1, 4, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Send_init(data, 6, MPI_INT, 1, 6, MPI_COMM_WORLD, requests);
    } else {
        /* The later one is completed first. */
        MPI_Irecv(data, 10, MPI_INT, 0, 4, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(data + 50, 10, MPI_INT, 0, 4, MPI_COMM_WORLD, &requests[1]);
        while (!is_done)
            MPI_Test(&requests[1], &is_done, MPI_STATUS_IGNORE);
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
        MPI_Irecv(data, 1, MPI_INT, 0, 99, MPI_COMM_WORLD, requests);
        MPI_Cancel(requests);
        MPI_Wait(requests, MPI_STATUS_IGNORE);
        MPI_Recv_init(data, 6, MPI_INT, 0, 6, MPI_COMM_WORLD, requests);
    }
    for (int i = 0; i < 2; i++) {
        MPI_Start(requests);
        MPI_Wait(requests, MPI_STATUS_IGNORE);
    }
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Request_free(requests);
}

static void use_communicators(void)
{
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    if (rank == 1)
        MPI_Send(data, 7, MPI_INT, 1, 7, reversed);
    else
        MPI_Recv(data, 7, MPI_INT, 0, 7, reversed, MPI_STATUS_IGNORE);
    MPI_Bcast(data, 10, MPI_INT, 0, reversed);
    MPI_Comm_free(&reversed);
    /* As Fortran's interface does. */
    PMPI_Gather(data, 3, MPI_INT, data + 50, rank ? -1 : 3, rank ? MPI_DATATYPE_NULL : MPI_INT, 0,
                MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    use_blocking_calls();
    use_requests();
    use_communicators();
    int sum = rank + 20;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d\n", sum);
    return MPI_Finalize();
}
