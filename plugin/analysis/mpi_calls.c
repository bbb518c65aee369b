#include "analysis/mpi_calls.h"

#include "run/event_walk.h"
#include "run/extrae.h"

/* Extrae's numbers for MPI functions, which are the same in every release. */
enum {
    VALUE_SEND = 1,
    VALUE_RECV = 2,
    VALUE_WAIT = 5,
    VALUE_WAITALL = 6,
    VALUE_BARRIER = 8,
    VALUE_REDUCE = 9,
    VALUE_ALLREDUCE = 10,
    VALUE_ALLTOALL = 11,
    VALUE_ALLGATHER = 17,
    VALUE_SSEND = 34,
    VALUE_RSEND = 35,
    VALUE_TEST = 39,
    VALUE_SENDRECV = 41,
    VALUE_SENDRECV_REPLACE = 42,
    VALUE_WAITANY = 59,
    VALUE_WAITSOME = 60,
    VALUE_TESTALL = 125,
    VALUE_TESTANY = 126,
    VALUE_TESTSOME = 128,
    VALUE_IREDUCE = 154, /* the first non-blocking collective... */
    VALUE_ISCAN = 167,   /* ...and the last of an unbroken row of them */
};

typedef struct {
    const Trace *trace;
    RankCalls rank;
    SpanClock clock;
    MpiCall call;
    int64_t open_type; /* 0 between calls */
    bool is_root;
} CallReader;

const int64_t mpi_calls_types[] = {EVENT_MPI_POINT_TO_POINT,
                                   EVENT_MPI_COLLECTIVE,
                                   EVENT_MPI_OTHER,
                                   EVENT_MPI_ONE_SIDED,
                                   EVENT_MPI_IO,
                                   EVENT_MPI_ROOT,
                                   EVENT_MPI_COMMUNICATOR,
                                   0};

static CallKind collective_kind(const Pcf *pcf, int64_t value)
{
    const char *label =
        value > VALUE_ISCAN ? pcf_value_label(pcf, EVENT_MPI_COLLECTIVE, value) : NULL;
    bool starts_only =
        label ? g_str_has_prefix(label, "MPI_I") : value >= VALUE_IREDUCE && value <= VALUE_ISCAN;
    return starts_only ? CALL_NONBLOCKING_COLLECTIVE : CALL_COLLECTIVE;
}

static CallKind other_kind(int64_t value)
{
    switch (value) {
    case VALUE_SEND:
    case VALUE_SSEND:
    case VALUE_RSEND:
    case VALUE_SENDRECV:
    case VALUE_SENDRECV_REPLACE:
        return CALL_BLOCKING_SEND;
    case VALUE_WAIT:
    case VALUE_WAITANY:
    case VALUE_TEST:
    case VALUE_TESTANY:
        return CALL_WAIT_ONE;
    case VALUE_WAITALL:
    case VALUE_WAITSOME:
    case VALUE_TESTALL:
    case VALUE_TESTSOME:
        return CALL_WAIT_MANY;
    default:
        return CALL_LOCAL;
    }
}

static void open_call(CallReader *reader, int64_t type, int64_t value, int64_t time_ns)
{
    MpiCall *call = &reader->call;
    reader->open_type = type;
    call->enter_ns = time_ns;
    call->work_before_ns = span_clock_ns(&reader->clock, time_ns);
    call->kind = type == EVENT_MPI_COLLECTIVE ? collective_kind(reader->trace->pcf, value)
                                              : other_kind(value);
    /* Waits have that type too, but may be for collectives. */
    reader->rank.has_point_to_point |= type == EVENT_MPI_POINT_TO_POINT &&
                                       call->kind != CALL_WAIT_ONE && call->kind != CALL_WAIT_MANY;
    call->needs_message = type == EVENT_MPI_POINT_TO_POINT &&
                          (call->kind == CALL_BLOCKING_SEND || value == VALUE_RECV);
    call->waits_for_all = value != VALUE_REDUCE && value != VALUE_IREDUCE;
    call->is_barrier = value == VALUE_BARRIER || value == VALUE_ALLREDUCE ||
                       value == VALUE_ALLTOALL || value == VALUE_ALLGATHER;
}

static void close_call(CallReader *reader, int64_t time_ns)
{
    MpiCall *call = &reader->call;
    call->exit_ns = time_ns;
    call->work_after_ns = span_clock_ns(&reader->clock, time_ns);
    call->waits_for_all |= reader->is_root;
    column_push(reader->trace->job->pool, &reader->rank.calls, *call);
    pool_trim_at_step(reader->trace->job->pool, reader->rank.calls.count);
    *call = (MpiCall){0};
    reader->open_type = 0;
    reader->is_root = false;
}

static inline void take_event(CallReader *reader, int64_t type, int64_t value, int64_t time_ns)
{
    if (type == EVENT_MPI_COMMUNICATOR && value != 0) {
        reader->call.communicator = (uint32_t)value;
    } else if (type == EVENT_MPI_ROOT) {
        reader->is_root |= value != 0;
    } else if (event_is_mpi_call(type)) {
        if (reader->open_type && (value != 0 || type == reader->open_type))
            close_call(reader, time_ns);
        if (value != 0)
            open_call(reader, type, value, time_ns);
    }
}

RankCalls mpi_calls_read(const Trace *trace, uint32_t thread, const bool *slots, const Spans *work)
{
    const Thread *records = &trace->threads[thread];
    const int64_t *slot_types = (const int64_t *)trace->slot_types->data;
    CallReader reader = {trace, .clock = {work}};
    /* Room that is never written costs nothing, unlike moving the column as it grows. */
    column_resize(trace->job->pool, &reader.rank.calls, records->lines.count / 2);
    for (EventWalk at = {records, slots}; event_walk_next(&at);)
        take_event(&reader, slot_types[at.slot], at.value, at.time_ns);
    if (reader.open_type)
        close_call(&reader, trace->last_ns);
    reader.rank.work_ns = span_clock_ns(&reader.clock, INT64_MAX);
    return reader.rank;
}

int64_t mpi_calls_time_outside_ns(RankCalls *rank, const Spans *traced, bool is_work)
{
    SpanClock clock = {traced};
    int64_t inside_ns = 0;
    for (size_t i = 0; i < rank->calls.count; i++) {
        MpiCall *call = &rank->calls.at[i];
        int64_t outside_ns = span_clock_ns(&clock, call->enter_ns) - inside_ns;
        inside_ns = span_clock_ns(&clock, call->exit_ns) - outside_ns;
        if (is_work)
            call->work_before_ns = call->work_after_ns = outside_ns;
    }
    int64_t outside_ns = span_clock_ns(&clock, INT64_MAX) - inside_ns;
    rank->work_ns = is_work ? outside_ns : rank->work_ns;
    return outside_ns;
}
