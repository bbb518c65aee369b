#include "record/merge/reader.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

enum {
    BLOCK_BYTES = 256 << 10
};

/* Some 70 years: sums of a few such times cannot overflow. */
static const int64_t TIME_MAX_NS = INT64_MAX / 4;

static bool is_time(int64_t time_ns)
{
    return time_ns >= 0 && time_ns <= TIME_MAX_NS;
}

bool raw_read_header(const char *path, RawHeader *header, bool *is_empty, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    if (!file)
        return fail_errno(error, path, "open");
    *header = (RawHeader){0};
    size_t bytes = fread(header, 1, sizeof *header, file);
    *is_empty = !header->magic[0] && !header->written_bytes && !ferror(file);
    if (*is_empty)
        return true;
    if (bytes < sizeof *header || memcmp(header->magic, RAW_MAGIC, sizeof RAW_MAGIC) != 0)
        return fail(error, "%s: not a file of prvroof's recorder", path);
    if (header->version != RAW_VERSION)
        return fail(error, "%s: format %u needs a newer prvroof", path, header->version);
    header->host[sizeof header->host - 1] = header->program[sizeof header->program - 1] = '\0';
    return (header->written_bytes - header->spilled_bytes <= header->buffer_bytes &&
            is_time(header->begin_ns) && is_time(header->process_begin_ns) &&
            header->wall_offset_ns >= -TIME_MAX_NS && header->wall_offset_ns <= 2 * TIME_MAX_NS) ||
           fail(error, "%s: its header is damaged", path);
}

/* Returns the record's end, or NULL. There must be RAW_RECORD_BYTES_MAX bytes to read. */
static const uint8_t *decode(const uint8_t *in, RawRecord *record)
{
    record->kind = *in++;
    bool has_text = *in & RAW_HAS_TEXT;
    record->count = *in++ & ~RAW_HAS_TEXT;
    int64_t step_ns, length = 0;
    in = raw_get_number(in, &step_ns);
    memset(record->values, 0, RAW_VALUES_ZEROED * sizeof *record->values);
    for (int i = 0; i < record->count; i++)
        in = raw_get_number(in, &record->values[i]);
    if (has_text)
        in = raw_get_number(in, &length);
    if (!record->kind || !is_time(step_ns) || !is_time(record->time_ns += step_ns) || length < 0 ||
        length > RAW_TEXT_MAX)
        return NULL;
    if (length)
        memcpy(record->text, in, (size_t)length);
    record->text[length] = '\0';
    return in + length;
}

typedef struct {
    const char *path;
    const RawHeader *header;
    FILE *file;
    uint8_t *block;
    RawRecord record;
    RawVisitor visit;
    void *data;
    uint64_t file_bytes;
} Reader;

/* A process that outlives the command may spill its buffer, and refill it, while that is read. */
static bool read_block(const Reader *reader, uint64_t offset, size_t size)
{
    const RawHeader *header = reader->header;
    RawHeader now;
    bool is_read = fseeko(reader->file, (off_t)offset, SEEK_SET) == 0 &&
                   fread(reader->block, 1, size, reader->file) == size;
    if (!is_read || offset >= RAW_HEADER_BYTES + (uint64_t)header->buffer_bytes ||
        pread(fileno(reader->file), &now, sizeof now, 0) != sizeof now ||
        now.spilled_bytes == header->spilled_bytes)
        return is_read;
    return read_block(reader, offset + header->buffer_bytes + header->spilled_bytes, size);
}

static bool read_range(Reader *reader, uint64_t offset, uint64_t bytes, GError **error)
{
    bool is_cut = bytes > 0 && (offset > reader->file_bytes || bytes > reader->file_bytes - offset);
    for (uint64_t end = is_cut ? reader->file_bytes : offset + bytes; offset < end;) {
        size_t size = MIN(end - offset, BLOCK_BYTES);
        if (!read_block(reader, offset, size))
            return ferror(reader->file) ? fail_errno(error, reader->path, "read")
                                        : fail(error, "%s: the file is cut short", reader->path);
        const uint8_t *at = reader->block, *block_end = at + size;
        const uint8_t *stop = offset + size < end ? block_end - RAW_RECORD_BYTES_MAX : block_end;
        while (at < stop) {
            const uint8_t *next = decode(at, &reader->record);
            if (is_cut && next > block_end)
                return fail(error, "%s: the file is cut short", reader->path);
            if (!next || next > block_end || !reader->visit(reader->data, &reader->record))
                return fail(error, "%s: the record at byte %" G_GUINT64_FORMAT " is damaged",
                            reader->path, offset + (uint64_t)(at - reader->block));
            at = next;
        }
        offset += (uint64_t)(at - reader->block);
    }
    return !is_cut || fail(error, "%s: the file is cut short", reader->path);
}

bool raw_read_records(const char *path, const RawHeader *header, RawVisitor visit, void *data,
                      GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        return fail_errno(error, path, "open");
    g_autofree uint8_t *block =
        g_malloc0(MIN(header->written_bytes, BLOCK_BYTES) + RAW_RECORD_BYTES_MAX);
    Reader reader = {path,
                     header,
                     file,
                     block,
                     {.time_ns = header->begin_ns},
                     visit,
                     data,
                     (uint64_t)status.st_size};
    return read_range(&reader, RAW_HEADER_BYTES + (uint64_t)header->buffer_bytes,
                      header->spilled_bytes, error) &&
           read_range(&reader, RAW_HEADER_BYTES, header->written_bytes - header->spilled_bytes,
                      error);
}
