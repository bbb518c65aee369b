/* Two ranks at the edges of MPI's standard, chosen by the first argument. */
#include <mpi.h>

#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

static int rank, data[100];

/* A message that is too long is received all the same. */
static void truncate_messages(void)
{
    MPI_Request requests[2];
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (rank == 0) {
        for (int count = 2; count <= 6; count++)
            MPI_Send(data, count, MPI_INT, 1, 1, MPI_COMM_WORLD);
        return;
    }
    MPI_Recv(data, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(data, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Irecv(data, 10, MPI_INT, 0, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(data + 50, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Recv(data, 10, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* The longer message is sent last and received first. */
static void cross(MPI_Comm first, MPI_Comm second, int peer, int tag)
{
    MPI_Request requests[2];
    if (rank == 0) {
        MPI_Isend(data, 1, MPI_INT, peer, tag, first, &requests[0]);
        MPI_Isend(data, 2, MPI_INT, peer, tag, second, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    } else {
        MPI_Recv(data, 2, MPI_INT, 0, tag, second, MPI_STATUS_IGNORE);
        MPI_Recv(data, 1, MPI_INT, 0, tag, first, MPI_STATUS_IGNORE);
    }
}

static void use_twins(void)
{
    MPI_Comm alone, twins[2], copy;
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++)
        MPI_Comm_idup(MPI_COMM_WORLD, &twins[i], &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    cross(twins[0], twins[1], 1, 1);

    MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &alone);
    for (int i = 0; i < 2; i++)
        MPI_Intercomm_create(alone, 0, MPI_COMM_WORLD, 1 - rank, 0, &twins[i]);
    cross(twins[0], twins[1], 0, 2);
    MPI_Comm_dup(twins[0], &copy);
    cross(twins[0], copy, 0, 3);
    MPI_Bcast(data, 5, MPI_INT, rank ? 0 : MPI_ROOT, copy);
}

static void gather_in_place(void)
{
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data, 3, MPI_INT, MPI_COMM_WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data, (int[]){1, 4}, (int[]){0, 1}, MPI_INT,
                   MPI_COMM_WORLD);
}

/* Each thread is given the handles that another has just freed. */
static void *exchange_with_self(void *tag)
{
    for (int i = 0, in; i < 20000; i++) {
        MPI_Request requests[2];
        MPI_Irecv(&in, 1, MPI_INT, rank, (int)(intptr_t)tag, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(&i, 1, MPI_INT, rank, (int)(intptr_t)tag, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    return NULL;
}

static void use_threads(void)
{
    pthread_t threads[4];
    for (intptr_t i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, exchange_with_self, (void *)i);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void compute_and_poll(void)
{
    MPI_Request request;
    MPI_Isend(data, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request);
    for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) {
    }
    MPI_Test(&request, data, MPI_STATUS_IGNORE);
}

static void compute(double seconds)
{
    for (double end = MPI_Wtime() + seconds; MPI_Wtime() < end;) {
    }
}

/* The second rank polls twice for 0.3 s: with nothing else to do, and then between pieces of work.
 */
static void spin_and_overlap(void)
{
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Request request;
        if (rank == 0) {
            compute(0.3);
            MPI_Isend(data, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        } else {
            MPI_Irecv(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        }
        for (int done = 0; !done; MPI_Test(&request, &done, MPI_STATUS_IGNORE))
            if (overlaps)
                compute(1e-4);
    }
}

/* Short spins, each followed by 0.2 ms of work: 0.2 s of it in all. */
static void spin_in_vain(void)
{
    for (int i = 0; i < 1000; i++) {
        for (int j = 0; j < 50; j++)
            MPI_Iprobe(0, 0, MPI_COMM_WORLD, data, MPI_STATUS_IGNORE);
        compute(2e-4);
    }
}

/* Nothing receives the first, so that it needs no memory. */
static void use_large_counts(void)
{
#if MPI_VERSION >= 4
    MPI_Bcast_c(data, (MPI_Count)5 << 30, MPI_CHAR, 0, MPI_COMM_SELF);
    if (rank == 0)
        MPI_Send_c(data, 3, MPI_INT, 1, 1, MPI_COMM_WORLD);
    else
        MPI_Recv(data, 3, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Gatherv_c(data, 1 + rank, MPI_INT, data + 50, (MPI_Count[]){1, 2}, (MPI_Aint[]){0, 1},
                  MPI_INT, 0, MPI_COMM_WORLD);
#endif
}

int main(int argc, char **argv)
{
    int threading, has_threads = strcmp(argv[1], "threads") == 0;
    MPI_Init_thread(&argc, &argv, has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "truncate") == 0)
        truncate_messages();
    if (strcmp(argv[1], "twins") == 0)
        use_twins();
    if (strcmp(argv[1], "in-place") == 0)
        gather_in_place();
    if (has_threads)
        use_threads();
    if (strcmp(argv[1], "poll") == 0)
        compute_and_poll();
    if (strcmp(argv[1], "spin") == 0)
        spin_and_overlap();
    if (strcmp(argv[1], "vain") == 0)
        spin_in_vain();
    if (strcmp(argv[1], "large") == 0)
        use_large_counts();
    return MPI_Finalize();
}
