/* The bytes of a file or pipe, inflated if they are gzip. Faults are static strings. */
#pragma once

#include "base/gzip.h"

typedef struct Stream Stream;

MUST_CHECK Stream *stream_open(const char *path, GError **error);
void stream_free(Stream *stream);

/* Gives fewer bytes than asked only at the end, with a fault, or before a GzipMember. */
MUST_CHECK size_t stream_read(Stream *stream, char *out, size_t bytes, const char **fault);
bool stream_has_ended(const Stream *stream);
/* How much of the file stream_read has used, from 0 to 1; 0 for a pipe. */
double stream_fraction(const Stream *stream);
/* The size on disk; 0 for a pipe. */
size_t stream_file_bytes(const Stream *stream);

/* Whether two streams were opened on one file, which did not change in between. */
bool stream_is_same(const Stream *stream, const Stream *other);

bool stream_is_seekable(const Stream *stream);
/* For seekable streams; thread-safe. Returns the fault, or NULL once all bytes are read. */
MUST_CHECK const char *stream_read_at(const Stream *stream, char *out, size_t bytes, size_t offset);

/* A part of a compressed file that holds whole lines and can be inflated by itself. */
typedef struct {
    size_t offset, bytes, text_bytes;
} GzipMember;

/* If such a member comes next, passes over it. */
bool stream_skip_member(Stream *stream, GzipMember *member);
/* Thread-safe. `out` has room for one byte more than the text. Gives the bytes that it wrote. */
MUST_CHECK size_t stream_inflate_member(const Stream *stream, const GzipMember *member, char *out,
                                        const char **fault);
