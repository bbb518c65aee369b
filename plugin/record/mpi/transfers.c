#include "record/mpi/transfers.h"

#include "record/mpi/handlers.h"

#include <pthread.h>
#include <stdlib.h>

Transfer transfer_send(const MpiCall *call, int first, MPI_Comm handle)
{
    return (Transfer){
        *communicator_find(call, handle),
        .is_send = true,
        .bytes = count_bytes(ARGUMENT(int, first), ARGUMENT(MPI_Datatype, first + 1)),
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
    receive->turn = __atomic_add_fetch(&turns, 1, __ATOMIC_RELAXED);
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

enum {
    BUCKET_BITS = 12
};

typedef struct Entry {
    struct Entry *next;
    MPI_Request request;
    Transfer transfer;
} Entry;

static Entry *buckets[1 << BUCKET_BITS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The link to the request's entry, or the NULL that ends its bucket. */
static Entry **find_link(MPI_Request request)
{
    Entry **link =
        &buckets[(uint64_t)(uintptr_t)request * 0x9e3779b97f4a7c15U >> (64 - BUCKET_BITS)];
    while (*link && (*link)->request != request)
        link = &(*link)->next;
    return link;
}

void request_remember(MPI_Request request, const Transfer *transfer)
{
    pthread_mutex_lock(&lock);
    Entry **link = find_link(request);
    if (*link || (*link = calloc(1, sizeof **link))) {
        (*link)->request = request;
        (*link)->transfer = *transfer;
    }
    pthread_mutex_unlock(&lock);
}

bool request_end(MPI_Request request, bool is_freed, Transfer *transfer)
{
    pthread_mutex_lock(&lock);
    Entry **link = find_link(request), *entry = *link;
    bool is_known = entry;
    if (entry) {
        *transfer = entry->transfer;
        entry->transfer.is_active = false;
        if (is_freed || !transfer->is_persistent) {
            *link = entry->next;
            free(entry);
        }
    }
    pthread_mutex_unlock(&lock);
    return is_known;
}
