/* The system calls are direct: the C library's own are points where a thread can be cancelled. */
#include "record/preload/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAPPED_BYTES = 128 << 10,
    /* A program may start thousands of short threads, so a file begins with only this much. */
    FIRST_BYTES = 16 << 10,
};

bool streams_stopped;

static uint8_t *buffer_of(const Stream *stream)
{
    return (uint8_t *)(stream->header + 1);
}

/* Past its end there is always room for one record, which is where they go once it has stopped. */
static uint8_t *end_within(const Stream *stream, size_t file_bytes)
{
    return (uint8_t *)stream->header + file_bytes - RAW_RECORD_BYTES_MAX;
}

void say(const char *first, ...)
{
    char line[STREAM_PATH_BYTES] = "prvroof: ";
    size_t length = strlen(line);
    va_list parts;
    va_start(parts, first);
    for (const char *part = first; part; part = va_arg(parts, const char *))
        while (*part && length < sizeof line - 1)
            line[length++] = *part++;
    va_end(parts);
    line[length++] = '\n';
    syscall(SYS_write, STDERR_FILENO, line, length);
}

/* strerror may allocate, as it translates. */
static const char *describe_errno(int cause)
{
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 32
    const char *text = strerrordesc_np(cause);
    return text ? text : "an unknown error";
#else
    return strerror(cause);
#endif
}

static void stop_streams(const char *path, int cause)
{
    if (!__atomic_exchange_n(&streams_stopped, true, __ATOMIC_RELAXED))
        say(path, ": cannot write: ", cause == ENOSPC ? "the disk is full" : describe_errno(cause),
            "; the recording stops here, and the program goes on", NULL);
}

/* Writing past the limit would end the program with SIGXFSZ. */
static bool exceeds_limit(uint64_t file_bytes)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && file_bytes > limit.rlim_cur;
}

static int open_file(const char *path, int flags)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666);
}

/* These return 0 or an errno. */
static int write_at(const char *path, const uint8_t *bytes, size_t count, uint64_t offset)
{
    if (exceeds_limit(offset + count))
        return EFBIG;
    int file = open_file(path, O_WRONLY | (offset ? 0 : O_CREAT | O_EXCL));
    if (file < 0)
        return errno;
    int cause = lseek(file, (off_t)offset, SEEK_SET) < 0 ? errno : 0;
    for (size_t done = 0; done < count && !cause;) {
        ssize_t step = syscall(SYS_write, file, bytes + done, count - done);
        if (step >= 0)
            done += (size_t)step;
        else if (errno != EINTR)
            cause = errno;
    }
    return syscall(SYS_close, file) != 0 && !cause ? errno : cause;
}

/* A store to a part of the mapping that has no room on the disk would end the program with SIGBUS.
 */
static int reserve(const char *path, size_t from, size_t to)
{
    static uint8_t zeros[MAPPED_BYTES];
    return write_at(path, zeros, to - from, from);
}

static int map_new_file(Stream *stream)
{
    int cause = reserve(stream->path, 0, FIRST_BYTES);
    int file = cause ? -1 : open_file(stream->path, O_RDWR);
    if (file < 0)
        return cause ? cause : errno;
    void *mapping = mmap(NULL, MAPPED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    cause = mapping == MAP_FAILED ? errno : 0;
    stream->header = cause ? NULL : mapping;
    syscall(SYS_close, file);
    return cause;
}

bool stream_open(Stream *stream, const char *folder, const RawHeader *identity)
{
    static unsigned opened;
    int length = snprintf(stream->path, STREAM_PATH_BYTES, "%s/%s.%d.%lld.%u" RAW_SUFFIX, folder,
                          identity->host, identity->pid, (long long)identity->process_begin_ns,
                          __atomic_fetch_add(&opened, 1, __ATOMIC_RELAXED));
    int cause = length < STREAM_PATH_BYTES ? map_new_file(stream) : ENAMETOOLONG;
    if (cause) {
        if (cause != EEXIST && cause != ENAMETOOLONG)
            unlink(stream->path);
        stop_streams(stream->path, cause);
        return false;
    }
    stream->now_ns = stream->written_ns = identity->begin_ns;
    stream->at = buffer_of(stream);
    stream->end = end_within(stream, FIRST_BYTES);
    *stream->header = *identity;
    stream->header->version = RAW_VERSION;
    stream->header->buffer_bytes = MAPPED_BYTES - RAW_HEADER_BYTES;
    __atomic_signal_fence(__ATOMIC_RELEASE);
    memcpy(stream->header->magic, RAW_MAGIC, sizeof RAW_MAGIC);
    return true;
}

void stream_close(Stream *stream)
{
    if (stream->header)
        munmap(stream->header, MAPPED_BYTES);
    stream->header = NULL;
}

static int grow_buffer(Stream *stream)
{
    int cause = reserve(stream->path, FIRST_BYTES, MAPPED_BYTES);
    if (!cause)
        stream->end = end_within(stream, MAPPED_BYTES);
    return cause;
}

static int empty_buffer(Stream *stream)
{
    RawHeader *header = stream->header;
    int cause =
        write_at(stream->path, buffer_of(stream), header->written_bytes - header->spilled_bytes,
                 MAPPED_BYTES + header->spilled_bytes);
    if (!cause) {
        header->spilled_bytes = header->written_bytes;
        stream->at = buffer_of(stream);
    }
    return cause;
}

void stream_spill(Stream *stream)
{
    int saved_errno = errno;
    RawHeader *header = stream->header;
    stream_commit(stream);
    bool is_grown = stream->end == end_within(stream, MAPPED_BYTES);
    if (!header->stop_errno)
        header->stop_errno = is_grown ? empty_buffer(stream) : grow_buffer(stream);
    if (header->stop_errno) {
        stop_streams(stream->path, header->stop_errno);
        stream->at = stream->end;
    }
    errno = saved_errno;
}

void stream_add_text(Stream *stream, RawKind kind, const int64_t *values, int count,
                     const char *text)
{
    size_t length = strnlen(text, RAW_TEXT_MAX);
    stream_add(stream, kind, values, count)[1] |= RAW_HAS_TEXT;
    stream->at = raw_put_number(stream->at, (int64_t)length);
    memcpy(stream->at, text, length);
    stream->at += length;
}
