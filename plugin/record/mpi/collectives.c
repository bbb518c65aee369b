/*
 * The collective calls, with the bytes that this rank gives and gets. An argument that MPI says is
 * not significant here may be anything, so it is never read.
 */
#include "record/mpi/communicators.h"
#include "record/mpi/handlers.h"

typedef struct {
    const MpiCall *call;
    const Communicator *communicator;
    bool is_root;
    bool is_member; /* it has a block of its own, which the root's group does not if it is apart */
} Collective;

static Collective unrooted(const MpiCall *call, int communicator_index)
{
    return (Collective){call, communicator_find(call, ARGUMENT(MPI_Comm, communicator_index)),
                        .is_member = true};
}

/* The communicator follows the root. */
static Collective rooted(const MpiCall *call, int root_index)
{
    Collective collective = unrooted(call, root_index + 1);
    int root = ARGUMENT(int, root_index);
    collective.is_root =
        root == (collective.communicator->is_inter ? MPI_ROOT : collective.communicator->rank);
    collective.is_member = root >= 0;
    return collective;
}

static int run(Collective collective, int64_t sent_bytes, int64_t received_bytes)
{
    const MpiCall *call = collective.call;
    const int64_t values[] = {
        collective.communicator->identity, sent_bytes, received_bytes, collective.is_root,
        collective.communicator->size > 0 && !collective.communicator->is_inter};
    if (call_begin(call, 0)) {
        call->recorder->add(RAW_MPI_COLLECTIVE, values, 5);
        call->recorder->close();
    }
    return call_finish(call);
}

/* The bytes of a count and of the type that follows it. */
static int64_t block(const MpiCall *call, int count_index)
{
    return count_bytes(call_count(call, count_index), ARGUMENT(MPI_Datatype, count_index + 1));
}

/* The same for the buffer before them, or 0 if that is MPI_IN_PLACE. */
static int64_t own_block(Collective collective, int count_index)
{
    const MpiCall *call = collective.call;
    return collective.is_member && ARGUMENT(void *, count_index - 1) != MPI_IN_PLACE
               ? block(call, count_index)
               : 0;
}

static int64_t all_blocks(Collective collective, int count_index)
{
    return collective.communicator->peer_count * block(collective.call, count_index);
}

/* One of an array of counts. */
static int64_t count_at(const MpiCall *call, int counts_index, int rank)
{
    if (!call->words[counts_index])
        return 0;
    return call->has_large_counts ? ARGUMENT(MPI_Count *, counts_index)[rank]
                                  : ARGUMENT(int *, counts_index)[rank];
}

static int64_t sum_counts(const MpiCall *call, int counts_index, int length)
{
    int64_t sum = 0;
    for (int i = 0; i < length; i++)
        sum += count_at(call, counts_index, i);
    return sum;
}

/* counts, displacements, type */
static int64_t varied_blocks(Collective collective, int counts_index)
{
    const MpiCall *call = collective.call;
    return count_bytes(sum_counts(call, counts_index, collective.communicator->peer_count),
                       ARGUMENT(MPI_Datatype, counts_index + 2));
}

/* counts, displacements, types */
static int64_t typed_blocks(Collective collective, int counts_index)
{
    const MpiCall *call = collective.call;
    const MPI_Datatype *types = ARGUMENT(MPI_Datatype *, counts_index + 2);
    int64_t bytes = 0;
    for (int i = 0; types && i < collective.communicator->peer_count; i++)
        bytes += count_bytes(count_at(call, counts_index, i), types[i]);
    return bytes;
}

int handle_barrier(const MpiCall *call)
{
    return run(unrooted(call, 0), 0, 0);
}

/* buffer, count, type, root, communicator */
int handle_bcast(const MpiCall *call)
{
    Collective collective = rooted(call, 3);
    int64_t bytes = collective.is_root || collective.is_member ? block(call, 1) : 0;
    return run(collective, collective.is_root ? bytes : 0, collective.is_root ? 0 : bytes);
}

/* buffer, buffer, count, type, operation, root, communicator */
int handle_reduce(const MpiCall *call)
{
    Collective collective = rooted(call, 5);
    return run(collective, collective.is_member ? block(call, 2) : 0,
               collective.is_root ? block(call, 2) : 0);
}

/* buffer, buffer, count, type, operation, communicator */
int handle_allreduce(const MpiCall *call)
{
    int64_t bytes = block(call, 2);
    return run(unrooted(call, 5), bytes, bytes);
}

int handle_reduce_scatter_block(const MpiCall *call)
{
    Collective collective = unrooted(call, 5);
    int64_t bytes = block(call, 2);
    return run(collective, collective.communicator->size * bytes, bytes);
}

/* buffer, buffer, counts, type, operation, communicator */
int handle_reduce_scatter(const MpiCall *call)
{
    Collective collective = unrooted(call, 5);
    const Communicator *communicator = collective.communicator;
    int64_t bytes = count_bytes(1, ARGUMENT(MPI_Datatype, 3));
    return run(collective, sum_counts(call, 2, communicator->size) * bytes,
               communicator->size ? count_at(call, 2, communicator->rank) * bytes : 0);
}

/* buffer, count, type, buffer, count, type, root, communicator */
int handle_gather(const MpiCall *call)
{
    Collective collective = rooted(call, 6);
    return run(collective, own_block(collective, 1),
               collective.is_root ? all_blocks(collective, 4) : 0);
}

int handle_scatter(const MpiCall *call)
{
    Collective collective = rooted(call, 6);
    return run(collective, collective.is_root ? all_blocks(collective, 1) : 0,
               own_block(collective, 4));
}

/* buffer, count, type, buffer, counts, displacements, type, root, communicator */
int handle_gatherv(const MpiCall *call)
{
    Collective collective = rooted(call, 7);
    return run(collective, own_block(collective, 1),
               collective.is_root ? varied_blocks(collective, 4) : 0);
}

/* buffer, counts, displacements, type, buffer, count, type, root, communicator */
int handle_scatterv(const MpiCall *call)
{
    Collective collective = rooted(call, 7);
    return run(collective, collective.is_root ? varied_blocks(collective, 1) : 0,
               own_block(collective, 5));
}

/* As the gathers, without a root. In place, the others still get a rank's block. */
int handle_allgather(const MpiCall *call)
{
    Collective collective = unrooted(call, 6);
    return run(collective, block(call, ARGUMENT(void *, 0) == MPI_IN_PLACE ? 4 : 1),
               all_blocks(collective, 4));
}

int handle_allgatherv(const MpiCall *call)
{
    Collective collective = unrooted(call, 7);
    int64_t sent_bytes = ARGUMENT(void *, 0) == MPI_IN_PLACE
                             ? count_bytes(count_at(call, 4, collective.communicator->rank),
                                           ARGUMENT(MPI_Datatype, 6))
                             : block(call, 1);
    return run(collective, sent_bytes, varied_blocks(collective, 4));
}

/* A buffer and its blocks to send, the same to receive, and the communicator. */
static int exchange_all(const MpiCall *call, int words_a_side, int64_t (*blocks)(Collective, int))
{
    Collective collective = unrooted(call, 2 * words_a_side);
    int64_t received_bytes = blocks(collective, words_a_side + 1);
    return run(collective,
               ARGUMENT(void *, 0) == MPI_IN_PLACE ? received_bytes : blocks(collective, 1),
               received_bytes);
}

int handle_alltoall(const MpiCall *call)
{
    return exchange_all(call, 3, all_blocks);
}

int handle_alltoallv(const MpiCall *call)
{
    return exchange_all(call, 4, varied_blocks);
}

int handle_alltoallw(const MpiCall *call)
{
    return exchange_all(call, 4, typed_blocks);
}
