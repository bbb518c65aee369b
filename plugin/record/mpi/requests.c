#include "record/mpi/requests.h"

#include "record/mpi/handlers.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    BUCKET_BITS = 12
};

typedef struct Entry {
    Transfer transfer; /* first, so that it leads back to its entry */
    struct Entry *next;
    MPI_Request handle;
} Entry;

static Entry *buckets[1 << BUCKET_BITS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_table(void)
{
    if (calls_may_overlap)
        pthread_mutex_lock(&lock);
}

static void unlock_table(void)
{
    if (calls_may_overlap)
        pthread_mutex_unlock(&lock);
}

/* The link to the request's entry, or the NULL that ends its bucket. */
static Entry **find_link(MPI_Request handle)
{
    Entry **link =
        &buckets[(uint64_t)(uintptr_t)handle * 0x9e3779b97f4a7c15U >> (64 - BUCKET_BITS)];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static void add_entry(MPI_Request handle, Entry *entry)
{
    Entry **link = find_link(handle), *stale = *link;
    entry->handle = handle;
    entry->next = stale ? stale->next : NULL;
    *link = entry;
    free(stale);
}

void request_remember(MPI_Request handle, const Transfer *transfer)
{
    Entry *entry = malloc(sizeof *entry);
    if (!entry)
        return;
    entry->transfer = *transfer;
    lock_table();
    add_entry(handle, entry);
    unlock_table();
}

void requests_take(TakenRequests *taken, const MPI_Request *handles, int count)
{
    taken->handles = handles;
    taken->transfers =
        count > FEW_REQUESTS ? (Transfer **)malloc((size_t)count * sizeof(Transfer *)) : taken->few;
    taken->count = count > 0 && handles && taken->transfers ? count : 0;
    lock_table();
    for (int i = 0; i < taken->count; i++) {
        Entry **link = find_link(handles[i]);
        taken->transfers[i] = (Transfer *)*link;
        if (*link)
            *link = (*link)->next;
    }
    unlock_table();
}

void requests_put_back(TakenRequests *taken)
{
    lock_table();
    for (int i = 0; i < taken->count; i++) {
        if (taken->transfers[i] && taken->handles[i] != MPI_REQUEST_NULL)
            add_entry(taken->handles[i], (Entry *)taken->transfers[i]);
        else
            free(taken->transfers[i]);
    }
    unlock_table();
    if (taken->transfers != taken->few)
        free((void *)taken->transfers);
}
