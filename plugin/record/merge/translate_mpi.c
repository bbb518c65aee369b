/* MPI calls, as Extrae's states and events. */
#include "record/merge/translator.h"
#include "record/types.h"
#include "trace/header.h"

/* Extrae's values. */
enum {
    MPI_BARRIER = 8,
    MPI_ALLREDUCE = 10,
    MPI_ALLTOALL = 11,
    MPI_ALLGATHER = 17,
};

void translator_end_mpi_call(Translator *translator)
{
    if (!translator->mpi_type)
        return;
    translator_add_event(translator, translator->mpi_type, 0);
    translator_set_state(translator, STATE_RUNNING);
    translator_close_scope(translator, &translator->mpi_scope);
    translator->mpi_type = translator->meeting_communicator = 0;
}

static bool begin_call(Translator *translator, int64_t stored)
{
    Recording *recording = translator->recording;
    const MpiCallKind *kind = mpi_call_kind(stored);
    if (!kind)
        return false;
    translator_end_mpi_call(translator);
    recording->messages.has_call[stored] = translator->track->process->has_calls = true;
    translator->mpi_type = kind->type;
    translator->mpi_value = kind->value;
    translator->mpi_scope = translator_open_scope(translator);
    translator_add_event(translator, kind->type, kind->value);
    translator_set_state(translator, kind->state);
    translator_add_callers(translator, EVENT_MPI_CALLER, EVENT_MPI_CALLER_LINE,
                           &recording->mpi_caller_depth);
    return true;
}

static bool is_rank(int64_t rank, int64_t size)
{
    return rank >= 0 && rank < size && size <= HEADER_THREADS_MAX;
}

static bool set_rank(const Translator *translator, const int64_t *values)
{
    RecordedProcess *process = translator->track->process;
    process->init_begin_ns = translator->mpi_scope.begin_ns;
    process->init_end_ns = translator->now_ns;
    if (!is_rank(values[0], values[1]))
        return false;
    process->rank = (int32_t)values[0];
    process->rank_count = (int32_t)values[1];
    return true;
}

static bool add_members(Translator *translator, const RawRecord *record)
{
    Messages *messages = &translator->recording->messages;
    int64_t size = record->values[1], first = record->values[2],
            count = record->count - RAW_GROUP_FIELDS;
    if (count < 1 || !is_rank(first, size) || !is_rank(first + count - 1, size))
        return false;
    uint32_t number = messages_number_communicator(messages, record->values[0]);
    GArray *ranks = g_array_set_size(messages->communicators->pdata[number - 1], (guint)size);
    for (int64_t i = 0; i < count; i++)
        g_array_index(ranks, uint32_t, first + i) = (uint32_t)record->values[RAW_GROUP_FIELDS + i];
    intmap_set(&translator->track->process->communicators, number, 1);
    return true;
}

static bool add_message_end(Translator *translator, const RawRecord *record)
{
    Recording *recording = translator->recording;
    Track *track = translator->track;
    const int64_t *values = record->values;
    MessageEnd end = {translator->now_ns, track,
                      messages_number_communicator(&recording->messages, values[0]),
                      (int32_t)values[1], (int32_t)values[2]};
    if (record->kind == RAW_MPI_SEND) {
        end.bytes = MAX(values[3], 0);
        column_push(recording->pool, &recording->messages.sends, end);
        return translator->mpi_type;
    }
    end.posted_ns = MAX(CLAMP(values[3], 0, record->time_ns) + track->process->offset_ns, 0);
    end.received_ns = translator->now_ns;
    end.order = values[4];
    column_push(recording->pool, &recording->messages.receives, end);
    return true;
}

/* A call without data may return at once. */
static bool is_meeting(const Translator *translator, const int64_t *values)
{
    uint32_t call = translator->mpi_value;
    bool needs_all = call == MPI_ALLREDUCE || call == MPI_ALLTOALL || call == MPI_ALLGATHER;
    return values[4] && (call == MPI_BARRIER || (needs_all && values[2] > 0));
}

static void end_meeting(Translator *translator)
{
    Recording *recording = translator->recording;
    if (translator->meeting_communicator && value_names_count(&recording->nodes) > 1)
        column_push(recording->pool, &recording->messages.meetings,
                    (Meeting){translator->mpi_scope.begin_ns, translator->now_ns, translator->track,
                              translator->meeting_communicator});
}

static void add_collective(Translator *translator, const int64_t *values)
{
    uint32_t communicator =
        messages_number_communicator(&translator->recording->messages, values[0]);
    translator->meeting_communicator = is_meeting(translator, values) ? communicator : 0;
    translator_add_event(translator, EVENT_MPI_SEND_BYTES, values[1]);
    translator_add_event(translator, EVENT_MPI_RECEIVE_BYTES, values[2]);
    translator_add_event(translator, EVENT_MPI_COMMUNICATOR, communicator);
    if (values[3])
        translator_add_event(translator, EVENT_MPI_ROOT, 1);
}

bool translate_mpi_record(Translator *translator, const RawRecord *record)
{
    switch (record->kind) {
    case RAW_MPI_CALL:
        return begin_call(translator, record->values[0]);
    case RAW_MPI_RETURN:
        end_meeting(translator);
        translator_end_mpi_call(translator);
        return true;
    case RAW_MPI_RANK:
        return set_rank(translator, record->values);
    case RAW_MPI_GROUP:
        return add_members(translator, record);
    case RAW_MPI_COLLECTIVE:
        add_collective(translator, record->values);
        return true;
    case RAW_MPI_MISSES:
        translator_add_event(translator, RECORDED_MPI_MISSES, record->values[0]);
        return true;
    default:
        return add_message_end(translator, record);
    }
}
