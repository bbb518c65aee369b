/* Writes the tracks' records in the order of time. */
#include "base/print.h"
#include "record/merge/recording.h"
#include "record/types.h"

#include <string.h>

enum {
    FLUSH_BYTES = 256 << 10,
    PAIR_BYTES_MAX = 32,
    COUNT_PAIRS_MAX = 5,
    MESSAGE_PAIRS_MAX = 6, /* as much room as a message needs */
};

typedef struct {
    int64_t time_ns; /* of its next line */
    const Track *track;
    size_t entry, state, piece;
    int64_t reading_ns;
    uint32_t order;
} Cursor;

static char *start_line(GString *text, char kind, const Track *track, int64_t time_ns, size_t pairs)
{
    char *out =
        text_reserve(text, PRINT_BYTES_MAX + sizeof track->object + (pairs + 2) * PAIR_BYTES_MAX);
    *out++ = kind;
    *out++ = ':';
    memcpy(out, track->object, sizeof track->object);
    return print_i64(out + track->object_length, time_ns);
}

static char *print_pair(char *out, int64_t first, int64_t second)
{
    *out++ = ':';
    out = print_i64(out, first);
    *out++ = ':';
    return print_i64(out, second);
}

static void end_line(GString *text, char *out)
{
    *out++ = '\n';
    text_commit(text, out);
}

static void print_state(Cursor *cursor, GString *text)
{
    const Track *track = cursor->track;
    TrackState state = track->states.at[cursor->state++];
    int64_t end_ns = cursor->state < track->states.count ? track->states.at[cursor->state].begin_ns
                                                         : track->end_ns;
    if (end_ns > state.begin_ns)
        end_line(text,
                 print_pair(start_line(text, '1', track, state.begin_ns, 0), end_ns, state.state));
}

/*
 * A line is a reading of the software counts, and pieces begin and end at lines. A line that only
 * interrupts a piece is none, so that like work gives like bursts.
 */
static char *print_counts(Cursor *cursor, bool is_interruption, char *out)
{
    const typeof(cursor->track->pieces.counted) *pieces = &cursor->track->pieces.counted;
    int64_t from_ns = cursor->reading_ns, to_ns = cursor->time_ns;
    while (cursor->piece < pieces->count && pieces->at[cursor->piece].end_ns < to_ns)
        cursor->piece++;
    const Piece *piece = cursor->piece < pieces->count ? &pieces->at[cursor->piece] : NULL;
    bool is_counted = piece && piece->begin_ns < to_ns;
    if (is_counted && is_interruption && to_ns < piece->end_ns)
        return out;
    cursor->reading_ns = to_ns;
    if (!is_counted)
        return print_pair(out, RECORDED_UNCOUNTED, 1);
    for (int count = 0; count < WORK_COUNTS; count++)
        out = print_pair(out, RECORDED_FLOPS_DP + count, piece_share(piece, count, from_ns, to_ns));
    if (piece->work.threads > 1)
        out = print_pair(out, RECORDED_BURST_THREADS, piece->work.threads);
    return piece->work.is_derived ? print_pair(out, RECORDED_LEAST_BYTES, 1) : out;
}

static void print_events(Cursor *cursor, bool has_counts, GString *text)
{
    const Track *track = cursor->track;
    size_t first = ++cursor->entry;
    while (cursor->entry < track->entries.count &&
           track->entries.at[cursor->entry].type != ENTRY_TIME)
        cursor->entry++;
    char *out =
        start_line(text, '2', track, cursor->time_ns, cursor->entry - first + COUNT_PAIRS_MAX);
    for (size_t i = first; i < cursor->entry; i++)
        out = print_pair(out, track->entries.at[i].type, track->entries.at[i].value);
    uint32_t type = track->entries.at[first].type;
    bool is_interruption = type == EVENT_SAMPLED_FUNCTION || type == EVENT_OFF_CPU;
    end_line(text, has_counts ? print_counts(cursor, is_interruption, out) : out);
}

static void print_message(const MatchedMessage *message, GString *text)
{
    const Track *receiver = message->receiver;
    char *out = start_line(text, '3', message->sender, message->sent_ns, MESSAGE_PAIRS_MAX);
    *out++ = ':';
    out = print_i64(out, message->sent_ns);
    *out++ = ':';
    out = mempcpy(out, receiver->object, receiver->object_length - 1);
    out = print_pair(out, message->posted_ns, message->received_ns);
    end_line(text, print_pair(out, message->bytes, message->tag));
}

static int64_t next_state_ns(const Cursor *cursor)
{
    const Track *track = cursor->track;
    return cursor->state < track->states.count ? track->states.at[cursor->state].begin_ns
                                               : INT64_MAX;
}

static void find_next_line(Cursor *cursor)
{
    const Track *track = cursor->track;
    cursor->time_ns = next_state_ns(cursor);
    if (cursor->entry < track->entries.count)
        cursor->time_ns = MIN(cursor->time_ns, track->entries.at[cursor->entry].value);
}

static bool is_earlier(const Cursor *a, const Cursor *b)
{
    return a->time_ns < b->time_ns || (a->time_ns == b->time_ns && a->order < b->order);
}

static void sift_down(Cursor **heap, size_t count, size_t at)
{
    Cursor *moving = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_earlier(heap[child + 1], heap[child]);
        if (!is_earlier(heap[child], moving))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

static bool flush(const Recording *recording, Output *output, GString *text, int64_t time_ns,
                  GError **error)
{
    bool ok = output_write(output, text->str, text->len, error);
    g_string_truncate(text, 0);
    job_progress(recording->job, "merging", (double)time_ns / (double)(recording->end_ns + 1));
    return ok;
}

bool recording_write_records(const Recording *recording, Output *output, GError **error)
{
    g_autoptr(GPtrArray) tracks = recording_list_tracks(recording);
    g_autofree Cursor *cursors = g_new0(Cursor, tracks->len);
    g_autofree Cursor **heap = g_new(Cursor *, tracks->len);
    for (guint i = tracks->len; i-- > 0;) {
        cursors[i] = (Cursor){.track = tracks->pdata[i], .order = i};
        find_next_line(heap[i] = &cursors[i]);
        sift_down(heap, tracks->len, i);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    const MatchedMessages *messages = &recording->messages.matched;
    size_t message = 0;
    for (Cursor *cursor; (cursor = heap[0])->time_ns != INT64_MAX;) {
        if (text->len >= FLUSH_BYTES && !flush(recording, output, text, cursor->time_ns, error))
            return false;
        /* The call that sent a message ends after it, so none is left over. */
        while (message < messages->count && messages->at[message].sent_ns < cursor->time_ns)
            print_message(&messages->at[message++], text);
        if (next_state_ns(cursor) == cursor->time_ns)
            print_state(cursor, text);
        else
            print_events(cursor, recording->has_counts, text);
        find_next_line(cursor);
        sift_down(heap, tracks->len, 0);
    }
    return flush(recording, output, text, recording->end_ns + 1, error);
}
