#include "record/mpi/transfers.h"

#include "record/mpi/handlers.h"

Transfer transfer_send(const MpiCall *call, int first, MPI_Comm handle)
{
    return (Transfer){
        *communicator_find(call, handle),
        .is_send = true,
        .bytes = count_bytes(call_count(call, first), ARGUMENT(MPI_Datatype, first + 1)),
        .peer = ARGUMENT(int, first + 2),
        .tag = ARGUMENT(int, first + 3),
    };
}

Transfer transfer_receive(const MpiCall *call, MPI_Comm handle)
{
    return (Transfer){*communicator_find(call, handle)};
}

void transfer_post(Transfer *receive, int64_t time_ns)
{
    static int64_t turns;
    receive->is_active = true;
    receive->posted_ns = time_ns;
    receive->turn = calls_may_overlap ? __atomic_add_fetch(&turns, 1, __ATOMIC_RELAXED) : ++turns;
}

void transfer_record_send(const MpiCall *call, const Transfer *send)
{
    int peer = communicator_world_rank(&send->communicator, send->peer);
    const int64_t values[] = {send->communicator.identity, peer, send->tag, send->bytes};
    if (peer >= 0)
        call->recorder->add(RAW_MPI_SEND, values, 4);
}

void transfer_record_receive(const MpiCall *call, const Transfer *receive, const MPI_Status *status)
{
    int peer = communicator_world_rank(&receive->communicator, status->MPI_SOURCE);
    const int64_t values[] = {receive->communicator.identity, peer, status->MPI_TAG,
                              receive->posted_ns, receive->turn};
    if (peer >= 0)
        call->recorder->add(RAW_MPI_RECEIVE, values, 5);
}

MPI_Status *call_keep_status(const MpiCall *call, int index, MPI_Status *spare)
{
    if (ARGUMENT(MPI_Status *, index) == MPI_STATUS_IGNORE)
        call->words[index] = (intptr_t)spare;
    return ARGUMENT(MPI_Status *, index);
}

bool error_is_of_class(int code, int wanted)
{
    int class = code;
    if (code != MPI_SUCCESS)
        PMPI_Error_class(code, &class);
    return class == wanted;
}
