#include "trace/infile.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    INPUT_BYTES = 32 << 10
};

struct Infile {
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
static void refill(Infile *infile)
{
    ssize_t got = file_read_fully(infile->file, infile->input, INPUT_BYTES);
    if (got < 0)
        infile->fault = g_strerror(errno);
    size_t have = (size_t)MAX(got, 0);
    infile->buffers.in = infile->input;
    infile->buffers.in_bytes = have;
    infile->read_bytes += have;
}

Infile *infile_open(const char *path, GError **error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        fail_errno(error, path, "read");
        return NULL;
    }
    Infile *infile = g_new0(Infile, 1);
    infile->file = file;
    if (fstat(file, &infile->status) == 0 && S_ISREG(infile->status.st_mode))
        infile->file_bytes = (size_t)infile->status.st_size;
    refill(infile);
    if (memcmp(infile->input, "\x1f\x8b", 2) == 0)
        infile->inflater = inflater_new();
    return infile;
}

void infile_free(Infile *infile)
{
    g_clear_pointer(&infile->inflater, inflater_free);
    close(infile->file);
    g_free(infile);
}

/* Moves some input to the output; false if nothing more will come. */
static bool infile_step(Infile *infile)
{
    InflaterBuffers *buffers = &infile->buffers;
    if (buffers->in_bytes == 0)
        refill(infile);
    bool input_ended = buffers->in_bytes == 0;
    if (!infile->inflater) {
        size_t bytes = MIN(buffers->in_bytes, buffers->out_bytes);
        buffers->out = mempcpy(buffers->out, buffers->in, bytes);
        buffers->out_bytes -= bytes;
        buffers->in += bytes;
        buffers->in_bytes -= bytes;
        return !input_ended;
    }
    size_t room = buffers->out_bytes;
    if (!infile->fault)
        infile->fault = inflater_step(infile->inflater, buffers);
    if (!input_ended || buffers->out_bytes < room)
        return true;
    if (!infile->fault && !inflater_is_between_members(infile->inflater))
        infile->fault = "the gzip data is truncated; copy the file again";
    return false;
}

static size_t used_bytes(const Infile *infile)
{
    return infile->read_bytes - infile->buffers.in_bytes;
}

/* A member that is cut short is left to infile_read, which says so. */
static bool peek_member(const Infile *infile, GzipMember *member)
{
    char header[GZIP_HEADER_BYTES];
    member->offset = used_bytes(infile);
    return infile->inflater && inflater_is_between_members(infile->inflater) && !infile->fault &&
           member->offset + sizeof header <= infile->file_bytes &&
           !infile_read_at(infile, header, sizeof header, member->offset) &&
           gzip_read_sizes(header, &member->bytes, &member->text_bytes) &&
           member->offset + member->bytes <= infile->file_bytes;
}

size_t infile_read(Infile *infile, char *out, size_t bytes, const char **fault)
{
    InflaterBuffers *buffers = &infile->buffers;
    buffers->out = out;
    buffers->out_bytes = bytes;
    GzipMember member;
    while (buffers->out_bytes > 0 && !infile->ended &&
           !(buffers->out > out && peek_member(infile, &member)))
        infile->ended = infile->fault || !infile_step(infile);
    *fault = infile->ended ? infile->fault : NULL;
    return bytes - buffers->out_bytes;
}

bool infile_has_ended(const Infile *infile)
{
    return infile->ended;
}

bool infile_skip_member(Infile *infile, GzipMember *member)
{
    if (!peek_member(infile, member))
        return false;
    infile->buffers.in_bytes = 0;
    infile->read_bytes = member->offset + member->bytes;
    if (lseek(infile->file, (off_t)infile->read_bytes, SEEK_SET) < 0)
        infile->fault = g_strerror(errno);
    return true;
}

size_t infile_inflate_member(const Infile *infile, const GzipMember *member, char *out,
                             const char **fault)
{
    g_autofree char *packed = g_malloc(member->bytes);
    *fault = infile_read_at(infile, packed, member->bytes, member->offset);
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

double infile_fraction(const Infile *infile)
{
    return infile->file_bytes ? (double)used_bytes(infile) / (double)infile->file_bytes : 0;
}

size_t infile_file_bytes(const Infile *infile)
{
    return infile->file_bytes;
}

bool infile_is_same(const Infile *infile, const Infile *other)
{
    const struct stat *a = &infile->status, *b = &other->status;
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

bool infile_is_seekable(const Infile *infile)
{
    return infile->file_bytes > 0 && !infile->inflater;
}

const char *infile_read_at(const Infile *infile, char *out, size_t bytes, size_t offset)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t got = pread(infile->file, out + done, bytes - done, (off_t)(offset + done));
        if (got == 0)
            return "the file shrank while it was read";
        if (got < 0 && errno != EINTR)
            return g_strerror(errno);
        done += (size_t)MAX(got, 0);
    }
    return NULL;
}
