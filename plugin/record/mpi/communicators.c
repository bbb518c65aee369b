#include "record/mpi/communicators.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* An intercommunicator's are those of both sides, in an order on which they agree. */
typedef struct Members {
    struct Members *next;
    uint64_t hash;
    uint64_t made; /* how many communicators have had these members */
    int count;
    int ranks[];
} Members;

/* What MPI keeps for us with a communicator. */
typedef struct {
    Communicator communicator;
    const Members *members;
    bool is_counted; /* all its ranks described it as it was made */
    bool is_recorded;
    uint64_t duplicates;
} Description;

static const Communicator invalid;
static int attribute = MPI_KEYVAL_INVALID;
static Members *known_members;
static unsigned freed; /* after which a handle may mean another communicator */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static bool list_world_ranks(MPI_Comm handle, int (*get_group)(MPI_Comm, MPI_Group *), int count,
                             int *world_ranks)
{
    int *ranks = malloc((size_t)count * sizeof *ranks);
    if (!ranks)
        return false;
    for (int i = 0; i < count; i++)
        ranks[i] = i;
    MPI_Group group, world;
    get_group(handle, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(group, count, ranks, world, world_ranks);
    PMPI_Group_free(&world);
    PMPI_Group_free(&group);
    free(ranks);
    return true;
}

/* Takes `members`, and gives the one list of those ranks that is kept. */
static Members *keep_members(Members *members)
{
    for (int i = 0; i < members->count; i++)
        members->hash = mix(members->hash, (uint64_t)members->ranks[i]);
    for (Members *known = known_members; known; known = known->next)
        if (known->hash == members->hash) {
            free(members);
            return known;
        }
    members->next = known_members;
    return known_members = members;
}

/* Also sets the communicator's peers. */
static Members *find_members(MPI_Comm handle, Communicator *communicator)
{
    int size = communicator->size, remote = communicator->is_inter ? communicator->peer_count : 0;
    /* With room to move the remote side behind our own. */
    Members *members = calloc(1, sizeof *members + (size_t)(size + 2 * remote) * sizeof(int));
    int *ranks = members ? members->ranks : NULL;
    if (!members || !list_world_ranks(handle, PMPI_Comm_group, size, ranks + remote) ||
        (remote && !list_world_ranks(handle, PMPI_Comm_remote_group, remote, ranks))) {
        free(members);
        return NULL;
    }
    bool is_first = remote && ranks[remote] < ranks[0];
    if (is_first) {
        memcpy(ranks + remote + size, ranks, (size_t)remote * sizeof *ranks);
        memmove(ranks, ranks + remote, (size_t)(size + remote) * sizeof *ranks);
    }
    members->count = size + remote;
    members = keep_members(members);
    communicator->peers = members->ranks + (is_first ? size : 0);
    return members;
}

static void record_members(const MpiRecorder *recorder, int64_t identity, const Members *members)
{
    if (!recorder->open(1, 0))
        return;
    for (int first = 0, count; first < members->count; first += count) {
        int64_t values[RAW_VALUES_MAX] = {identity, members->count, first};
        for (count = 0; count < RAW_VALUES_MAX - RAW_GROUP_FIELDS && first + count < members->count;
             count++)
            values[RAW_GROUP_FIELDS + count] = members->ranks[first + count];
        recorder->add(RAW_MPI_GROUP, values, RAW_GROUP_FIELDS + count);
    }
    recorder->close();
}

/* Ranks may first use a communicator in any order: only one that is new can be counted. */
static Description *describe(MPI_Comm handle, bool is_new)
{
    int is_inter = 0;
    PMPI_Comm_test_inter(handle, &is_inter);
    Communicator communicator = {.is_inter = is_inter};
    PMPI_Comm_rank(handle, &communicator.rank);
    PMPI_Comm_size(handle, &communicator.size);
    (is_inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(handle, &communicator.peer_count);
    Members *members = find_members(handle, &communicator);
    Description *description = members ? malloc(sizeof *description) : NULL;
    if (!description)
        return NULL;
    communicator.identity = (int64_t)(mix(members->hash, is_new ? ++members->made : 0) | 1);
    *description = (Description){communicator, members, is_new};
    PMPI_Comm_set_attr(handle, attribute, description);
    return description;
}

/* MPI calls this as a duplicate is asked for, which all ranks do in one order, blocking or not. */
static int duplicate(MPI_Comm handle, int key, void *unused, void *value, void *copy_out,
                     int *is_copied)
{
    (void)handle, (void)key, (void)unused;
    Description *original = value, *copy = original->is_counted ? malloc(sizeof *copy) : NULL;
    *is_copied = copy != NULL;
    if (!copy)
        return MPI_SUCCESS;
    *copy = (Description){original->communicator, original->members, true};
    uint64_t lineage = mix(0, (uint64_t)original->communicator.identity);
    copy->communicator.identity = (int64_t)(mix(lineage, ++original->duplicates) | 1);
    *(Description **)copy_out = copy;
    return MPI_SUCCESS;
}

static int forget(MPI_Comm handle, int key, void *description, void *unused)
{
    (void)handle, (void)key, (void)unused;
    __atomic_fetch_add(&freed, 1, __ATOMIC_RELAXED);
    free(description);
    return MPI_SUCCESS;
}

/* False if the communicator is not valid. The description is NULL if it has none yet. */
static bool look_up(MPI_Comm handle, Description **description)
{
    int is_known = 0;
    bool is_valid =
        handle != MPI_COMM_NULL && attribute != MPI_KEYVAL_INVALID &&
        PMPI_Comm_get_attr(handle, attribute, (void *)description, &is_known) == MPI_SUCCESS;
    if (!is_known)
        *description = NULL;
    return is_valid;
}

static const Communicator *find(const MpiCall *call, MPI_Comm handle, bool is_new)
{
    Description *description;
    if (look_up(handle, &description) && !description) {
        pthread_mutex_lock(&lock);
        if (look_up(handle, &description) && !description)
            description = describe(handle, is_new);
        pthread_mutex_unlock(&lock);
    }
    if (!description)
        return &invalid;
    /* Twice does no harm. */
    if (!__atomic_load_n(&description->is_recorded, __ATOMIC_RELAXED)) {
        __atomic_store_n(&description->is_recorded, true, __ATOMIC_RELAXED);
        record_members(call->recorder, description->communicator.identity, description->members);
    }
    return &description->communicator;
}

const Communicator *communicators_start(const MpiCall *call)
{
    PMPI_Comm_create_keyval(duplicate, forget, &attribute, NULL);
    return find(call, MPI_COMM_WORLD, true);
}

void communicator_add(const MpiCall *call, MPI_Comm handle)
{
    find(call, handle, true);
}

const Communicator *communicator_find(const MpiCall *call, MPI_Comm handle)
{
    MpiThread *last = call->thread;
    unsigned freed_now = __atomic_load_n(&freed, __ATOMIC_RELAXED);
    if (!last->communicator || last->communicator == &invalid || last->handle != (intptr_t)handle ||
        last->communicators_freed != freed_now) {
        last->communicator = find(call, handle, false);
        last->handle = (intptr_t)handle;
        last->communicators_freed = freed_now;
    }
    return last->communicator;
}
