#include "record/merge/messages.h"

#include "base/sort.h"
#include "record/merge/recording.h"
#include "record/types.h"

#include <string.h>

const MpiCallKind *mpi_call_kind(int64_t stored)
{
    static const MpiCallKind kinds[MPI_CALL_VALUES] = {
#define MPI_CALL(name, stored, value, type, state, handler)                                        \
    [stored] = {"MPI_" #name, value, EVENT_MPI_##type, RECORDED_##state},
#include "record/mpi_calls.def"
#undef MPI_CALL
    };
    return stored > 0 && stored < MPI_CALL_VALUES && kinds[stored].name ? &kinds[stored] : NULL;
}

uint32_t messages_number_communicator(Messages *messages, int64_t identity)
{
    uint32_t number = intmap_get(&messages->numbers, identity);
    if (number != INTMAP_ABSENT)
        return number;
    if (!messages->communicators)
        messages->communicators = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(messages->communicators, g_array_new(FALSE, TRUE, sizeof(uint32_t)));
    intmap_set(&messages->numbers, identity, messages->communicators->len);
    return messages->communicators->len;
}

void messages_clear(Messages *messages)
{
    g_clear_pointer(&messages->communicators, g_ptr_array_unref);
    intmap_clear(&messages->numbers);
    column_clear(&messages->sends);
    column_clear(&messages->receives);
    column_clear(&messages->matched);
    column_clear(&messages->meetings);
}

/* Messages that agree in all of these arrive in the order in which they were sent. */
typedef struct {
    uint32_t application, communicator;
    int32_t sender, receiver, tag;
} Channel;

typedef struct {
    Channel channel;
    size_t first; /* its earliest receive that is not matched yet */
} Queue;

typedef struct {
    Pool *pool;
    IntMap by_hash;
    COLUMN(Queue) all;
} Queues;

static const size_t NO_RECEIVE = SIZE_MAX;

static Queue *find_queue(Queues *queues, const MessageEnd *end, bool is_send)
{
    const RecordedProcess *process = end->track->process;
    Channel channel = {process->application, end->communicator, is_send ? process->rank : end->peer,
                       is_send ? end->peer : process->rank, end->tag};
    uint64_t hash =
        (uint64_t)channel.sender << 44 ^ (uint64_t)channel.receiver << 24 ^
        (channel.communicator + ((uint64_t)channel.application << 32)) * 0x9e3779b97f4a7c15U ^
        (uint64_t)channel.tag * 0xc2b2ae3d27d4eb4fU;
    for (uint32_t index; (index = intmap_get(&queues->by_hash, (int64_t)hash)) != INTMAP_ABSENT;
         hash++)
        if (memcmp(&queues->all.at[index].channel, &channel, sizeof channel) == 0)
            return &queues->all.at[index];
    intmap_set(&queues->by_hash, (int64_t)hash, (uint32_t)queues->all.count);
    column_push(queues->pool, &queues->all, (Queue){channel, NO_RECEIVE});
    return &queues->all.at[queues->all.count - 1];
}

void messages_match(Messages *messages, const Job *job, Pool *pool)
{
    MessageEnd *sends = messages->sends.at, *receives = messages->receives.at;
    if (!sends && !receives)
        return;
    sort_by_time(pool, sends, messages->sends.count, sizeof *sends);
    sort_by_time(pool, receives, messages->receives.count, sizeof *receives);
    Queues queues = {pool};
    pool_auto size_t *next = pool_array(pool, size_t, messages->receives.count + 1);
    for (size_t i = messages->receives.count; i-- > 0;) {
        Queue *queue = find_queue(&queues, &receives[i], false);
        next[i] = queue->first;
        queue->first = i;
    }
    for (size_t i = 0; i < messages->sends.count; i++) {
        Queue *queue = find_queue(&queues, &sends[i], true);
        if (queue->first == NO_RECEIVE)
            continue;
        const MessageEnd *send = &sends[i], *receive = &receives[queue->first];
        queue->first = next[queue->first];
        column_push(pool, &messages->matched,
                    (MatchedMessage){send->order, receive->posted_ns, receive->received_ns,
                                     send->bytes, send->tag, send->track, receive->track});
    }
    size_t lone_sends = messages->sends.count - messages->matched.count;
    size_t lone_receives = messages->receives.count - messages->matched.count;
    if (lone_sends || lone_receives)
        job_note(job, "%zu sends and %zu receives have no recorded partner, and so no message line",
                 lone_sends, lone_receives);
    intmap_clear(&queues.by_hash);
    column_clear(&queues.all);
    column_clear(&messages->sends);
    column_clear(&messages->receives);
}
