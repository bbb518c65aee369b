#include "trace/stream.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    INPUT_BYTES = 32 << 10
};

struct Stream {
    int file;
    struct stat status;
    size_t file_bytes, read_bytes;
    Inflater *inflater;
    InflaterBuffers buffers; /* `in` is the unused part of `input` */
    const char *fault;
    bool ended;
    char input[INPUT_BYTES];
};

/* Fills `input` as far as the file goes. */
static void refill(Stream *stream)
{
    ssize_t got = file_read_fully(stream->file, stream->input, INPUT_BYTES);
    if (got < 0)
        stream->fault = g_strerror(errno);
    size_t have = (size_t)MAX(got, 0);
    stream->buffers.in = stream->input;
    stream->buffers.in_bytes = have;
    stream->read_bytes += have;
}

Stream *stream_open(const char *path, GError **error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        fail_errno(error, path, "read");
        return NULL;
    }
    Stream *stream = g_new0(Stream, 1);
    stream->file = file;
    if (fstat(file, &stream->status) == 0 && S_ISREG(stream->status.st_mode))
        stream->file_bytes = (size_t)stream->status.st_size;
    refill(stream);
    if (memcmp(stream->input, "\x1f\x8b", 2) == 0)
        stream->inflater = inflater_new();
    return stream;
}

void stream_free(Stream *stream)
{
    g_clear_pointer(&stream->inflater, inflater_free);
    close(stream->file);
    g_free(stream);
}

/* Moves some input to the output; false if nothing more will come. */
static bool stream_step(Stream *stream)
{
    InflaterBuffers *buffers = &stream->buffers;
    if (buffers->in_bytes == 0)
        refill(stream);
    bool input_ended = buffers->in_bytes == 0;
    if (!stream->inflater) {
        size_t bytes = MIN(buffers->in_bytes, buffers->out_bytes);
        buffers->out = mempcpy(buffers->out, buffers->in, bytes);
        buffers->out_bytes -= bytes;
        buffers->in += bytes;
        buffers->in_bytes -= bytes;
        return !input_ended;
    }
    size_t room = buffers->out_bytes;
    if (!stream->fault)
        stream->fault = inflater_step(stream->inflater, buffers);
    if (!input_ended || buffers->out_bytes < room)
        return true;
    if (!stream->fault && !inflater_is_between_members(stream->inflater))
        stream->fault = "the gzip data is truncated; copy the file again";
    return false;
}

static size_t used_bytes(const Stream *stream)
{
    return stream->read_bytes - stream->buffers.in_bytes;
}

/* A member that is cut short is left to stream_read, which says so. */
static bool peek_member(const Stream *stream, GzipMember *member)
{
    char header[GZIP_HEADER_BYTES];
    member->offset = used_bytes(stream);
    return stream->inflater && inflater_is_between_members(stream->inflater) && !stream->fault &&
           member->offset + sizeof header <= stream->file_bytes &&
           !stream_read_at(stream, header, sizeof header, member->offset) &&
           gzip_read_sizes(header, &member->bytes, &member->text_bytes) &&
           member->offset + member->bytes <= stream->file_bytes;
}

size_t stream_read(Stream *stream, char *out, size_t bytes, const char **fault)
{
    InflaterBuffers *buffers = &stream->buffers;
    buffers->out = out;
    buffers->out_bytes = bytes;
    GzipMember member;
    while (buffers->out_bytes > 0 && !stream->ended &&
           !(buffers->out > out && peek_member(stream, &member)))
        stream->ended = stream->fault || !stream_step(stream);
    *fault = stream->ended ? stream->fault : NULL;
    return bytes - buffers->out_bytes;
}

bool stream_has_ended(const Stream *stream)
{
    return stream->ended;
}

bool stream_skip_member(Stream *stream, GzipMember *member)
{
    if (!peek_member(stream, member))
        return false;
    stream->buffers.in_bytes = 0;
    stream->read_bytes = member->offset + member->bytes;
    if (lseek(stream->file, (off_t)stream->read_bytes, SEEK_SET) < 0)
        stream->fault = g_strerror(errno);
    return true;
}

size_t stream_inflate_member(const Stream *stream, const GzipMember *member, char *out,
                             const char **fault)
{
    g_autofree char *packed = g_malloc(member->bytes);
    *fault = stream_read_at(stream, packed, member->bytes, member->offset);
    InflaterBuffers buffers = {packed, member->bytes, out, member->text_bytes + 1};
    Inflater *inflater = inflater_new();
    while (!*fault && buffers.in_bytes > 0 && buffers.out_bytes > 0)
        *fault = inflater_step(inflater, &buffers);
    if (!*fault && !(inflater_is_between_members(inflater) && buffers.out_bytes == 1 &&
                     buffers.out[-1] == '\n'))
        *fault = gzip_damage_text;
    inflater_free(inflater);
    return (size_t)(buffers.out - out);
}

double stream_fraction(const Stream *stream)
{
    return stream->file_bytes ? (double)used_bytes(stream) / (double)stream->file_bytes : 0;
}

size_t stream_file_bytes(const Stream *stream)
{
    return stream->file_bytes;
}

bool stream_is_same(const Stream *stream, const Stream *other)
{
    const struct stat *a = &stream->status, *b = &other->status;
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

bool stream_is_seekable(const Stream *stream)
{
    return stream->file_bytes > 0 && !stream->inflater;
}

const char *stream_read_at(const Stream *stream, char *out, size_t bytes, size_t offset)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t got = pread(stream->file, out + done, bytes - done, (off_t)(offset + done));
        if (got == 0)
            return "the file shrank while it was read";
        if (got < 0 && errno != EINTR)
            return g_strerror(errno);
        done += (size_t)MAX(got, 0);
    }
    return NULL;
}
