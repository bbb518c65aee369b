/* Merges a track's slices, readings and messages into the one order of time that OTF2 needs. */
#include "base/sort.h"
#include "export/otf2_parts.h"

#include <math.h>

typedef struct {
    const Otf2 *otf2;
    OTF2_EvtWriter *writer;
    const Thread *records;
    const EventLine *line, *lines_end;
    const MessageEnd *end, *ends_end;
} EventWriter;

static void write_readings(const EventWriter *cursor, const EventLine *line)
{
    const Catalogue *catalogue = cursor->otf2->export->catalogue;
    for (size_t i = line->first_event; i < line[1].first_event; i++) {
        Event event = cursor->records->events.at[i];
        const TypeExport *plan = &catalogue->slots[event.slot];
        if (plan->use != USE_COUNT && plan->use != USE_LEVEL)
            continue;
        int precision = g_array_index(catalogue->counters, CounterName, plan->counter).precision;
        OTF2_Type type = precision ? OTF2_TYPE_DOUBLE : OTF2_TYPE_INT64;
        OTF2_MetricValue value = {.signed_int = event_value(cursor->records, event)};
        if (precision)
            value.floating_point = (double)value.signed_int / pow(10, precision);
        OTF2_EvtWriter_Metric(cursor->writer, NULL, line->time_ns, plan->counter, 1, &type, &value);
    }
}

static void write_message_end(const EventWriter *cursor, const MessageEnd *end)
{
    const Trace *trace = cursor->otf2->export->trace;
    const Message *message = &trace->messages.at[end->message];
    uint32_t partner = end->is_receive ? message->sender : message->receiver;
    uint32_t rank = cursor->otf2->task_ranks[trace->header->thread_tasks[partner]];
    (end->is_receive ? OTF2_EvtWriter_MpiRecv : OTF2_EvtWriter_MpiSend)(
        cursor->writer, NULL, end->time_ns, rank, OTF2_ALL_TASKS, (uint32_t)message->tag,
        (uint64_t)message->size);
}

/* Writes the readings and messages up to and with `time_ns`. */
static inline void write_until(EventWriter *cursor, int64_t time_ns)
{
    for (;;) {
        bool has_line = cursor->line != cursor->lines_end && cursor->line->time_ns <= time_ns;
        bool has_end = cursor->end != cursor->ends_end && cursor->end->time_ns <= time_ns;
        if (has_end && (!has_line || cursor->end->time_ns < cursor->line->time_ns))
            write_message_end(cursor, cursor->end++);
        else if (has_line)
            write_readings(cursor, cursor->line++);
        else
            return;
    }
}

/* What happens at the edge of a slice goes inside it, as a send belongs inside MPI_Send. */
static void write_track(EventWriter *cursor, const Slices *track)
{
    uint32_t open = NO_SLICE;
    for (uint32_t i = 0; i <= track->count && otf2_has_no_error(cursor->otf2); i++) {
        uint32_t outer = i < track->count ? track->at[i].outer : NO_SLICE;
        for (; open != outer; open = track->at[open].outer) {
            const Slice *ended = &track->at[open];
            write_until(cursor, ended->end_ns);
            OTF2_EvtWriter_Leave(cursor->writer, NULL, ended->end_ns, ended->region);
        }
        if (i == track->count)
            break;
        write_until(cursor, track->at[i].begin_ns - 1);
        OTF2_EvtWriter_Enter(cursor->writer, NULL, track->at[i].begin_ns, track->at[i].region);
        open = i;
    }
    write_until(cursor, INT64_MAX);
}

static EventWriter start_calls(const Otf2 *otf2, uint32_t index)
{
    const ExportThread *thread = &otf2->export->threads[index];
    EventWriter cursor = {otf2, .records = &otf2->export->trace->threads[index]};
    if (thread->first_line < thread->end_line) {
        cursor.line = cursor.records->lines.at + thread->first_line;
        cursor.lines_end = cursor.records->lines.at + thread->end_line;
    }
    size_t count = otf2->message_ends[index].count;
    if (count > 0) {
        MessageEnd *ends = otf2->message_ends[index].at;
        sort_by_time(otf2->export->trace->job->pool, ends, count, sizeof *ends);
        cursor.end = ends;
        cursor.ends_end = ends + count;
    }
    return cursor;
}

void otf2_write_thread(const Otf2 *otf2, OTF2_Archive *archive, uint32_t thread)
{
    for (TrackKind track = 0; track < TRACK_COUNT; track++) {
        if (!export_has_track(otf2->export, thread, track))
            continue;
        OTF2_LocationRef location = otf2_location(otf2->export, thread, track);
        EventWriter cursor = track == TRACK_CALLS ? start_calls(otf2, thread) : (EventWriter){otf2};
        cursor.writer = OTF2_Archive_GetEvtWriter(archive, location);
        if (!cursor.writer)
            return;
        write_track(&cursor, &otf2->export->threads[thread].tracks[track]);
        OTF2_EvtWriter_GetNumberOfEvents(cursor.writer, &otf2->event_counts[location]);
        if (!otf2_has_no_error(otf2))
            return;
        OTF2_Archive_CloseEvtWriter(archive, cursor.writer);
        /* Readers expect a location's own definitions, even if there are none. */
        OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, location));
    }
}
