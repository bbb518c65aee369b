#include "record/mpi/communicators.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct Members {
    struct Members *next;
    uint64_t hash;
    uint64_t made; /* how many communicators have had these members */
    int count;
    int ranks[];
} Members;

static const Communicator invalid;
static int attribute = MPI_KEYVAL_INVALID;
static Members *known_members;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static Members *list_members(MPI_Group group)
{
    int count = 0;
    PMPI_Group_size(group, &count);
    Members *members = calloc(1, sizeof *members + 2 * sizeof(int) * (size_t)count);
    if (!members)
        return NULL;
    int *own_ranks = members->ranks + count;
    for (int i = 0; i < count; i++)
        own_ranks[i] = i;
    MPI_Group world;
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(group, count, own_ranks, world, members->ranks);
    PMPI_Group_free(&world);
    members->count = count;
    for (int i = 0; i < count; i++)
        members->hash = mix(members->hash, (uint64_t)members->ranks[i]);
    return members;
}

static Members *find_members(MPI_Comm handle, int (*get_group)(MPI_Comm, MPI_Group *))
{
    MPI_Group group;
    get_group(handle, &group);
    Members *members = list_members(group);
    PMPI_Group_free(&group);
    for (Members *known = known_members; members && known; known = known->next)
        if (known->hash == members->hash) {
            free(members);
            return known;
        }
    if (members) {
        members->next = known_members;
        known_members = members;
    }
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
static const Communicator *describe(const MpiCall *call, MPI_Comm handle, bool is_new)
{
    int is_inter = 0;
    PMPI_Comm_test_inter(handle, &is_inter);
    pthread_mutex_lock(&lock);
    Members *own = find_members(handle, PMPI_Comm_group);
    Members *peers = is_inter ? find_members(handle, PMPI_Comm_remote_group) : own;
    uint64_t turn = own && is_new && !is_inter ? ++own->made : 0;
    pthread_mutex_unlock(&lock);
    Communicator *communicator = own && peers ? malloc(sizeof *communicator) : NULL;
    if (!communicator)
        return &invalid;
    /* The sum is the same from both sides of an intercommunicator. */
    int64_t identity = (int64_t)(mix(own->hash + peers->hash, turn) | 1);
    *communicator = (Communicator){identity, 0, own->count, is_inter, peers->count, peers->ranks};
    PMPI_Comm_rank(handle, &communicator->rank);
    PMPI_Comm_set_attr(handle, attribute, communicator);
    record_members(call->recorder, identity, own);
    return communicator;
}

static int forget(MPI_Comm handle, int key, void *communicator, void *unused)
{
    (void)handle, (void)key, (void)unused;
    free(communicator);
    return MPI_SUCCESS;
}

const Communicator *communicators_start(const MpiCall *call)
{
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &attribute, NULL);
    return describe(call, MPI_COMM_WORLD, true);
}

void communicator_add(const MpiCall *call, MPI_Comm handle)
{
    if (handle != MPI_COMM_NULL && attribute != MPI_KEYVAL_INVALID)
        describe(call, handle, true);
}

const Communicator *communicator_find(const MpiCall *call, MPI_Comm handle)
{
    Communicator *communicator = NULL;
    int is_known = 0;
    if (handle == MPI_COMM_NULL || attribute == MPI_KEYVAL_INVALID ||
        PMPI_Comm_get_attr(handle, attribute, (void *)&communicator, &is_known) != MPI_SUCCESS)
        return &invalid;
    return is_known ? communicator : describe(call, handle, false);
}
