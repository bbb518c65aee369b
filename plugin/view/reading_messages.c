/* The thread functions of messages. */
#include "view/reading.h"

#include <math.h>

static const Message *message_of(const Reading *reading, const Mark *mark)
{
    return &reading->trace->messages.at[mark->index];
}

static const Filter *filter_of(const Reading *reading)
{
    return &reading->op->window->filter;
}

static int64_t arrival_ns(const Message *message)
{
    return MAX(message->logical_receive_ns, message->physical_receive_ns);
}

/* Whether the mark is the later of its message's two receives; the physical one if they tie. */
static bool is_arrival(const Reading *reading, const Mark *mark)
{
    const Message *message = message_of(reading, mark);
    return (mark->kind & MARK_RECEIVE) &&
           (bool)(mark->kind & MARK_PHYSICAL) ==
               (message->physical_receive_ns >= message->logical_receive_ns);
}

READ(size, (double)message_of(reading, mark)->size)
READ(tag, (double)message_of(reading, mark)->tag)
READ(receiver, message_of(reading, mark)->receiver + 1.0)
READ(send_duration, reading_time(reading, arrival_ns(message_of(reading, mark)) - mark->time_ns))

/* As in Paraver, the two functions that look ahead ignore the filter. */
static double next_sender(Reading *reading, const Mark *mark)
{
    for (const Mark *next = reading->messages + mark->place + 1; next->kind != MARK_EDGE; next++) {
        const Message *message = message_of(reading, next);
        if (mark_is_in(next, message->physical_receive_ns > message->logical_receive_ns
                                 ? MARKS_PHYSICAL_RECEIVES
                                 : MARKS_LOGICAL_RECEIVES))
            return message->sender + 1.0;
    }
    return 0;
}

/* Despite its name, Paraver's function measures up to the next message's send. */
static double next_receive_duration(Reading *reading, const Mark *mark)
{
    for (const Mark *next = reading->messages + mark->place + 1; next->kind != MARK_EDGE; next++)
        if (mark_is_in(next, MARKS_RECEIVES))
            return reading_time(reading,
                                message_of(reading, next)->logical_send_ns - mark->time_ns);
    return 0;
}

/* Whether the message is received no later than it is sent. */
static bool is_backward(const Reading *reading, const Mark *mark)
{
    const Message *message = message_of(reading, mark);
    return filter_of(reading)->logical ? arrival_ns(message) <= message->logical_send_ns
                                       : message->physical_receive_ns <= message->physical_send_ns;
}

/* 1 where a message leaves, -1 where it arrives, and 0 at its other marks. */
static int passage(const Reading *reading, const Mark *mark)
{
    bool logical = filter_of(reading)->logical;
    if (mark->kind & MARK_RECEIVE)
        return logical ? -is_arrival(reading, mark) : -1;
    return !logical || !(mark->kind & MARK_PHYSICAL);
}

static int transit_change(const Reading *reading, const Mark *mark)
{
    return is_backward(reading, mark) ? 0 : passage(reading, mark);
}

static int backward_change(const Reading *reading, const Mark *mark)
{
    return is_backward(reading, mark) ? -passage(reading, mark) : 0;
}

static bool is_counted(const Reading *reading, const Mark *mark)
{
    return !(mark->kind & MARK_RECEIVE) || is_arrival(reading, mark) ||
           (filter_of(reading)->physical && (mark->kind & MARK_PHYSICAL));
}

READ(count_in_transit, reading->previous + transit_change(reading, mark))
READ(bytes_in_transit, reading->previous + transit_change(reading, mark) * size(reading, mark))
READ(count_backward, reading->previous + backward_change(reading, mark))
READ(bytes_backward, reading->previous + backward_change(reading, mark) * size(reading, mark))
READ(count_so_far, reading->previous + is_counted(reading, mark))
READ(bytes_so_far, reading->previous + is_counted(reading, mark) * size(reading, mark))

/* Paraver sums in whole 1e-12ths, so that the sum returns to exactly 0. */
static double bandwidth(Reading *reading, const Mark *mark)
{
    int64_t transit_ns = filter_transit_ns(filter_of(reading), message_of(reading, mark));
    if (transit_ns != 0) {
        double share = size(reading, mark) / numbers_first(&reading->parameters[0]) /
                       reading_time(reading, ABS(transit_ns)) * 1e12;
        int64_t whole = fabs(share) < 0x1p63 ? (int64_t)share : INT64_MIN;
        reading->total += (uint64_t)transit_change(reading, mark) * (uint64_t)whole;
    }
    return (double)(int64_t)reading->total * 1e-12;
}

/* Whether a mark from the moment of one event to that of the next counts for the first. */
typedef bool (*Counts)(const Reading *reading, const Mark *message, int64_t end_ns);

static double bytes_until_next_event(Reading *reading, const Mark *event, Counts counts)
{
    if (event[1].kind == MARK_EDGE)
        return 0;
    const Mark *mark = reading->messages + MAX(reading->cursor, 1);
    while (mark->kind != MARK_EDGE && mark->time_ns < event->time_ns)
        mark++;
    reading->cursor = (size_t)(mark - reading->messages);
    double bytes = 0;
    for (; mark->kind != MARK_EDGE && mark->time_ns <= event[1].time_ns; mark++)
        if (mark->passes && (mark->time_ns == event->time_ns
                                 ? mark_is_in(mark, MARKS_SENDS) && passage(reading, mark)
                                 : counts(reading, mark, event[1].time_ns)))
            bytes += size(reading, mark);
    return bytes;
}

static bool counts_as_sent(G_GNUC_UNUSED const Reading *reading, const Mark *mark, int64_t end_ns)
{
    return mark_is_in(mark, MARKS_SENDS) && mark->time_ns < end_ns;
}

static bool counts_as_moved(const Reading *reading, const Mark *mark, int64_t end_ns)
{
    if (mark_is_in(mark, MARKS_SENDS))
        return mark->time_ns < end_ns && passage(reading, mark);
    if (!mark_is_in(mark, MARKS_RECEIVES))
        return false;
    bool counts_once = filter_of(reading)->physical && !(mark->kind & MARK_PHYSICAL);
    return passage(reading, mark) || (mark->time_ns < end_ns && !counts_once);
}

READ(event_bytes, bytes_until_next_event(reading, mark, counts_as_moved))
READ(event_sent_bytes, bytes_until_next_event(reading, mark, counts_as_sent))

#define SUMS(kinds) .flags = FUNCTION_FROM_START, .steps_at = (kinds)
#define OUTGOING SUMS(MARKS_SENDS | MARKS_REMOTE_RECEIVES)
#define INCOMING SUMS(MARKS_RECEIVES | MARKS_REMOTE_SENDS)

const Function message_functions[] = {
    {"Event Bytes", {event_bytes}, MEANS_BYTES, .steps_at = MARKS_EVENTS, MARKS_OWN_MESSAGES},
    {"Event Sent Bytes", {event_sent_bytes}, MEANS_BYTES, .steps_at = MARKS_EVENTS, MARKS_SENDS},

    {"Last Tag", {tag}, .steps_at = MARKS_PHYSICAL_RECEIVES},
    {"Comm Size", {size}, MEANS_BYTES, .steps_at = MARKS_OWN_MESSAGES},
    {"Comm Recv. Partner", {next_sender}, MEANS_OBJECT, .steps_at = MARKS_RECEIVES},
    {"Comm Partner", {receiver}, MEANS_OBJECT, .steps_at = MARKS_SENDS},
    {"Last Send Dur.", {send_duration}, MEANS_TIME, .steps_at = MARKS_LOGICAL_SENDS},
    {"Next Recv Dur.",
     {next_receive_duration},
     MEANS_TIME,
     .steps_at = MARKS_LOGICAL_RECEIVES,
     MARKS_RECEIVES},
    {"Last Send Size", {size}, MEANS_BYTES, .steps_at = MARKS_LOGICAL_SENDS},

    {"Send Bytes in Transit", {bytes_in_transit}, MEANS_BYTES, OUTGOING},
    {"Send Messages in Transit", {count_in_transit}, OUTGOING},
    {"Send BandWidth", {bandwidth}, MEANS_BANDWIDTH, 1, {1}, OUTGOING},
    {"Recv Bytes in Transit", {bytes_in_transit}, MEANS_BYTES, INCOMING},
    {"Recv Messages in Transit", {count_in_transit}, INCOMING},
    {"Recv BandWidth", {bandwidth}, MEANS_BANDWIDTH, 1, {1}, INCOMING},
    {"Recv Negative Messages", {count_backward}, INCOMING},
    {"Recv Negative Bytes", {bytes_backward}, MEANS_BYTES, INCOMING},

    {"Number Of Sends", {count_so_far}, SUMS(MARKS_SENDS)},
    {"Number Of Send Bytes", {bytes_so_far}, MEANS_BYTES, SUMS(MARKS_SENDS)},
    {"Number Of Receives", {count_so_far}, SUMS(MARKS_RECEIVES)},
    {"Number Of Receive Bytes", {bytes_so_far}, MEANS_BYTES, SUMS(MARKS_RECEIVES)},
    {0},
};
