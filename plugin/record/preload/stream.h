/*
 * One thread's file. Its buffer is a shared mapping of the file itself, so whatever ends the
 * process, every committed record is there. No descriptor stays open for the program to close.
 * All is safe in a signal handler, and all but stream_open leaves errno alone.
 */
#pragma once

#include "record/raw.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    STREAM_PATH_BYTES = 1024
};

typedef struct {
    RawHeader *header; /* NULL unless open */
    uint8_t *at, *end;
    int64_t now_ns;     /* the time that records get; it never goes back */
    int64_t written_ns; /* the time of the last record */
    char path[STREAM_PATH_BYTES];
} Stream;

/* Makes the file that `identity` names in `folder`. */
bool stream_open(Stream *stream, const char *folder, const RawHeader *identity);
/* Leaves the file alone, so the child of a fork may call it. Takes a closed stream too. */
void stream_close(Stream *stream);

/* Makes room in the buffer. On failure the process stops recording, and says so once. */
void stream_spill(Stream *stream);
void stream_add_text(Stream *stream, RawKind kind, const int64_t *values, int count,
                     const char *text);

extern bool streams_stopped;

/* Writes "prvroof: " and the parts, up to a NULL, as a line of standard error. */
void say(const char *first, ...) __attribute__((sentinel));

/* Returns where the record starts. */
static inline uint8_t *stream_add(Stream *stream, RawKind kind, const int64_t *values, int count)
{
    if (__builtin_expect(stream->end - stream->at < RAW_RECORD_BYTES_MAX, 0))
        stream_spill(stream);
    uint8_t *record = stream->at, *at = record;
    *at++ = (uint8_t)kind;
    *at++ = (uint8_t)count;
    at = raw_put_number(at, stream->now_ns - stream->written_ns);
    for (int i = 0; i < count; i++)
        at = raw_put_number(at, values[i]);
    stream->at = at;
    stream->written_ns = stream->now_ns;
    return record;
}

static inline void stream_commit(Stream *stream)
{
    RawHeader *header = stream->header;
    if (!header->stop_errno)
        __atomic_store_n(&header->written_bytes,
                         header->spilled_bytes + (size_t)(stream->at - (uint8_t *)(header + 1)),
                         __ATOMIC_RELEASE);
}

/* Spills ahead of need. Called once a call has ended, it keeps the wait out of calls' times. */
static inline void stream_make_room(Stream *stream)
{
    if (__builtin_expect(stream->end - stream->at < 3 * RAW_RECORD_BYTES_MAX, 0))
        stream_spill(stream);
}
