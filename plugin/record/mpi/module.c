#include "record/mpi/communicators.h"
#include "record/mpi/handlers.h"

enum {
    MPI_INIT_VALUE = 31
};

static const struct {
    int64_t stored;
    int (*handle)(const MpiCall *call);
} calls[] = {
#define MPI_CALL(name, stored, value, type, state, handler) {stored, handler},
#include "record/mpi_calls.def"
#undef MPI_CALL
};

bool calls_may_overlap = true;

bool call_begin(const MpiCall *call, int64_t past_ns)
{
    if (!call->recorder->open(past_ns, call->caller))
        return false;
    if (call->thread->misses)
        call->recorder->add(RAW_MPI_MISSES, &call->thread->misses, 1);
    call->thread->misses = 0;
    /* Extrae has one value and one name for both, and tools find the start of a run by it. */
    int64_t stored =
        calls[call->number].handle == handle_init ? MPI_INIT_VALUE : calls[call->number].stored;
    call->recorder->add(RAW_MPI_CALL, &stored, 1);
    return true;
}

bool call_return(const MpiCall *call)
{
    if (!call->recorder->open(0, 0))
        return false;
    call->recorder->add(RAW_MPI_RETURN, NULL, 0);
    return true;
}

int64_t call_mark_begin(const MpiCall *call, int64_t past_ns)
{
    return call_begin(call, past_ns) ? call->recorder->close() : 0;
}

void call_mark_return(const MpiCall *call)
{
    if (call_return(call))
        call->recorder->close();
}

int call_finish(const MpiCall *call)
{
    int result = mpi_call_library(call);
    call_mark_return(call);
    return result;
}

int64_t count_bytes(int64_t count, MPI_Datatype type)
{
    MPI_Count bytes = 0;
    if (count > 0 && type != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(type, &bytes);
    return count * bytes;
}

int handle_plain(const MpiCall *call)
{
    call_mark_begin(call, 0);
    return call_finish(call);
}

int handle_init(const MpiCall *call)
{
    call_mark_begin(call, 0);
    int result = mpi_call_library(call);
    const Communicator *world = result == MPI_SUCCESS ? communicators_start(call) : NULL;
    int level;
    if (world && PMPI_Query_thread(&level) == MPI_SUCCESS)
        calls_may_overlap = level == MPI_THREAD_MULTIPLE;
    if (call_return(call)) {
        if (world)
            call->recorder->add(RAW_MPI_RANK, (const int64_t[]){world->rank, world->size}, 2);
        call->recorder->close();
    }
    return result;
}

static int handle_new_communicator(const MpiCall *call, int index)
{
    call_mark_begin(call, 0);
    int result = mpi_call_library(call);
    if (result == MPI_SUCCESS)
        communicator_add(call, *ARGUMENT(MPI_Comm *, index));
    call_mark_return(call);
    return result;
}

#define NEW_COMMUNICATOR_IN(index)                                                                 \
    int handle_new_communicator_in_##index(const MpiCall *call)                                    \
    {                                                                                              \
        return handle_new_communicator(call, index);                                               \
    }
NEW_COMMUNICATOR_IN(1)
NEW_COMMUNICATOR_IN(2)
NEW_COMMUNICATOR_IN(3)
NEW_COMMUNICATOR_IN(4)
NEW_COMMUNICATOR_IN(5)
NEW_COMMUNICATOR_IN(8)
NEW_COMMUNICATOR_IN(9)

static int handle(const MpiCall *call)
{
    return calls[call->number].handle(call);
}

__attribute__((visibility("default"))) const MpiModule prvroof_mpi_module = {handle};
