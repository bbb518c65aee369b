#include "trace/source.h"

#include "base/textfile.h"
#include "trace/infile.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum {
    /* Read beyond a chunk's nominal end, in the hope of finding its last newline at once. */
    OVERREAD_BYTES = 2048,
    TYPICAL_GZIP_RATIO = 6,
};

static const char *const line_too_long = "the line is longer than the limit of 64 MiB";

struct Source {
    char *path;
    Header *header;
    Infile *infile;
    size_t block_bytes;
    atomic_size_t next_number;

    size_t body_offset, end_offset; /* the share is the lines that start in between */
    int share_count;

    /*
     * A plain file is read at offsets, by all workers at once. Anything else is read in turns, and
     * its offsets grow as it is read; but the gzip members that we write are only claimed in turn.
     * `ahead` is what was read but not handed out.
     */
    pthread_mutex_t lock;
    GString *ahead;
    size_t ahead_from;
    bool ended;
    double from_fraction, to_fraction; /* of the file, between which the share's chunks start */
};

/* Where the chunk's text may go, with room for `bytes` and a newline. Keeps what is there. */
static char *chunk_reserve(Chunk *chunk, size_t bytes)
{
    size_t needed = bytes + 1 + 2 * CHUNK_MARGIN_BYTES;
    if (needed > chunk->capacity) {
        chunk->capacity = needed + needed / 2;
        chunk->buffer = memset(g_realloc(chunk->buffer, chunk->capacity), 0, CHUNK_MARGIN_BYTES);
    }
    return chunk->buffer + CHUNK_MARGIN_BYTES;
}

void chunk_clear(Chunk *chunk)
{
    g_clear_pointer(&chunk->buffer, g_free);
    chunk->capacity = 0;
}

/* Reads until `ahead` holds a whole line at `ahead_from`; `length` takes in its newline. */
static bool peek_line(Source *source, uint64_t number, size_t *length, GError **error)
{
    GString *ahead = source->ahead;
    for (size_t searched = source->ahead_from;;) {
        const char *newline = memchr(ahead->str + searched, '\n', ahead->len - searched);
        searched = ahead->len;
        *length = (newline ? (size_t)(newline - ahead->str) + 1 : searched) - source->ahead_from;
        if (*length > SOURCE_LINE_BYTES_MAX)
            return fail_at(error, source->path, number, "%s", line_too_long);
        if (newline)
            return true;
        const char *fault = NULL;
        g_string_set_size(ahead, searched + OVERREAD_BYTES);
        size_t got = infile_read(source->infile, ahead->str + searched, OVERREAD_BYTES, &fault);
        g_string_truncate(ahead, searched + got);
        if (got == 0)
            return !fault || fail_at(error, source->path, number, "%s", fault);
    }
}

static bool read_header(Source *source, GError **error)
{
    for (uint64_t number = 1;; number++) {
        size_t length;
        if (!peek_line(source, number, &length, error))
            return false;
        if (length == 0)
            return source->header || fail_at(error, source->path, 1, "the file is empty");
        g_autofree char *line =
            g_strchomp(g_strndup(source->ahead->str + source->ahead_from, length));
        if (!source->header) {
            source->header = header_parse(source->path, text_skip_bom(line), error);
            if (!source->header)
                return false;
        } else if (!header_is_remark(*line) && (*line || !source->ahead->str[source->ahead_from])) {
            return true;
        } else if (!header_add_line(source->header, source->path, line, error)) {
            return false;
        }
        source->ahead_from += length;
        source->body_offset += length;
    }
}

Source *source_open(Job *job, const char *path, GError **error)
{
    g_autoptr(Source) source = g_new0(Source, 1);
    source->path = g_strdup(path);
    source->block_bytes = job->block_bytes;
    source->ahead = g_string_new(NULL);
    pthread_mutex_init(&source->lock, NULL);
    source->infile = infile_open(path, error);
    if (!source->infile || !read_header(source, error))
        return NULL;
    g_string_erase(source->ahead, 0, (gssize)source->ahead_from);
    source->end_offset = infile_is_seekable(source->infile) ? infile_file_bytes(source->infile)
                                                            : source->body_offset;
    source->share_count = 1;
    source->to_fraction = INFINITY;
    job_add_input(job, path);
    return g_steal_pointer(&source);
}

void source_free(Source *source)
{
    g_clear_pointer(&source->infile, infile_free);
    g_clear_pointer(&source->header, header_free);
    g_string_free(source->ahead, TRUE);
    pthread_mutex_destroy(&source->lock);
    g_free(source->path);
    g_free(source);
}

const char *source_path(const Source *source)
{
    return source->path;
}

const Header *source_header(const Source *source)
{
    return source->header;
}

bool source_is_same(const Source *source, const Source *other)
{
    return infile_is_same(source->infile, other->infile);
}

size_t source_size_estimate(const Source *source)
{
    size_t bytes = infile_file_bytes(source->infile);
    if (bytes == 0)
        return SIZE_MAX;
    return infile_is_seekable(source->infile) ? bytes : bytes * TYPICAL_GZIP_RATIO;
}

void source_keep_share(Source *source, int share, int count)
{
    source->share_count = count;
    source->from_fraction = (double)share / count;
    source->to_fraction = share + 1 < count ? (double)(share + 1) / count : INFINITY;
    if (!infile_is_seekable(source->infile))
        return;
    size_t start = source->body_offset, block = source->block_bytes;
    size_t blocks = (source->end_offset - start + block - 1) / block;
    source->body_offset =
        MIN(source->end_offset, start + blocks * (size_t)share / (size_t)count * block);
    source->end_offset =
        MIN(source->end_offset, start + blocks * (size_t)(share + 1) / (size_t)count * block);
}

int source_share_count(const Source *source)
{
    return source->share_count;
}

SourceExtent source_extent(const Source *source)
{
    return (SourceExtent){infile_file_bytes(source->infile), source->body_offset,
                          source->end_offset};
}

/* A chunk holds the lines that start in its block of the file. */
static bool next_at_offset(Source *source, Chunk *chunk)
{
    size_t file_bytes = infile_file_bytes(source->infile);
    size_t block = source->block_bytes;
    chunk->number = source->next_number++;
    /* From one byte before the block, to see whether a line starts with it. */
    size_t offset = source->body_offset + chunk->number * block - 1;
    if (offset + 1 >= source->end_offset)
        return false;
    size_t share_bytes = source->end_offset - source->body_offset;
    chunk->fraction = MIN((double)((chunk->number + 1) * block) / (double)share_bytes, 1.0);

    size_t have = 0;
    for (size_t want = block + OVERREAD_BYTES;;
         want = MIN(want * 2, block + SOURCE_LINE_BYTES_MAX)) {
        size_t bytes = MIN(want, file_bytes - offset);
        char *text = chunk_reserve(chunk, bytes);
        chunk->fault = infile_read_at(source->infile, text + have, bytes - have, offset + have);
        have = bytes;
        const char *before = chunk->fault ? NULL : memchr(text, '\n', MIN(block, have));
        if (!before)
            return true;
        bool at_end = offset + have == file_bytes;
        if (at_end && text[have - 1] != '\n')
            text[have++] = '\n';
        const char *last = have > block ? memchr(text + block, '\n', have - block) : NULL;
        if (!last && !at_end && want < block + SOURCE_LINE_BYTES_MAX)
            continue;
        chunk->fault = last || at_end ? NULL : line_too_long;
        chunk->text = before + 1;
        chunk->length = (size_t)((last ? last : (char *)memrchr(text, '\n', have)) - before);
        return true;
    }
}

static void read_lines(Source *source, Chunk *chunk)
{
    size_t have = source->ahead->len;
    char *text = memcpy(chunk_reserve(chunk, have), source->ahead->str, have);
    const char *last = NULL;
    while (!last && !source->ended) {
        size_t want = MAX(source->block_bytes, MIN(have, SOURCE_LINE_BYTES_MAX - have));
        text = chunk_reserve(chunk, have + want);
        size_t got = infile_read(source->infile, text + have, want, &chunk->fault);
        have += got;
        source->ended = infile_has_ended(source->infile);
        if (source->ended && !chunk->fault && have > 0 && text[have - 1] != '\n')
            text[have++] = '\n';
        last = memrchr(text, '\n', have);
        if (!last && have > SOURCE_LINE_BYTES_MAX) {
            chunk->fault = line_too_long;
            source->ended = true;
        }
    }
    chunk->text = text;
    chunk->length = last ? (size_t)(last - text) + 1 : 0;
    source->end_offset += chunk->length;
    g_string_append_len(g_string_truncate(source->ahead, 0), text + chunk->length,
                        (gssize)(have - chunk->length));
}

static bool share_has_ended(const Source *source)
{
    return source->ended || infile_fraction(source->infile) >= source->to_fraction;
}

/* Reads the next lines, or only claims them if they are a member. */
static void take_lines(Source *source, Chunk *chunk, GzipMember *member)
{
    if (source->ahead->len == 0 && infile_skip_member(source->infile, member)) {
        source->end_offset += member->text_bytes;
    } else {
        *member = (GzipMember){0};
        read_lines(source, chunk);
    }
}

static void inflate_lines(const Source *source, Chunk *chunk, const GzipMember *member)
{
    char *text = chunk_reserve(chunk, member->text_bytes);
    size_t got = infile_inflate_member(source->infile, member, text, &chunk->fault);
    /* No part of a member is sound until its checksum is. */
    const char *last = chunk->fault ? NULL : memrchr(text, '\n', got);
    chunk->text = text;
    chunk->length = last ? (size_t)(last - text) + 1 : 0;
}

/* Every share cuts the same chunks, so a fault that it passes over is an earlier share's. */
static bool next_in_turn(Source *source, Chunk *chunk, GzipMember *member)
{
    while (!source->ended && infile_fraction(source->infile) < source->from_fraction) {
        take_lines(source, chunk, member);
        source->body_offset = source->end_offset;
    }
    if (share_has_ended(source))
        return false;
    chunk->number = source->next_number++;
    take_lines(source, chunk, member);
    double done = (infile_fraction(source->infile) - source->from_fraction) * source->share_count;
    chunk->fraction = share_has_ended(source) ? 1 : MIN(done, 0.999);
    return true;
}

bool source_next(Source *source, Chunk *chunk)
{
    chunk->length = 0;
    chunk->fault = NULL;
    if (infile_is_seekable(source->infile))
        return next_at_offset(source, chunk);
    GzipMember member;
    pthread_mutex_lock(&source->lock);
    bool more = next_in_turn(source, chunk, &member);
    pthread_mutex_unlock(&source->lock);
    if (more && member.bytes > 0)
        inflate_lines(source, chunk, &member);
    return more;
}
