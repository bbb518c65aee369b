#include "record/preload/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAPPED_BYTES = 128 << 10,
    PATH_BYTES = 1024,
    BUFFER_BYTES = MAPPED_BYTES - RAW_HEADER_BYTES,
};

bool streams_stopped;

static uint8_t *buffer_of(const Stream *stream)
{
    return (uint8_t *)(stream->header + 1);
}

/* It is kept at the end of the mapping, so that a signal handler need not format it. */
static char *path_of(const Stream *stream)
{
    return (char *)stream->header + MAPPED_BYTES - PATH_BYTES;
}

void say(const char *first, ...)
{
    char line[PATH_BYTES] = "prvroof: ";
    size_t length = strlen(line);
    va_list parts;
    va_start(parts, first);
    for (const char *part = first; part; part = va_arg(parts, const char *))
        while (*part && length < sizeof line - 1)
            line[length++] = *part++;
    va_end(parts);
    line[length++] = '\n';
    if (write(STDERR_FILENO, line, length) < 0)
        return; /* there is nowhere else to say it */
}

static void stop_streams(const char *path, int cause)
{
    if (!__atomic_exchange_n(&streams_stopped, true, __ATOMIC_RELAXED))
        say(path, ": cannot write: ", cause == ENOSPC ? "the disk is full" : strerror(cause),
            "; the recording stops here, and the program goes on", NULL);
}

/* Writing past the limit would end the program with SIGXFSZ. */
static bool exceeds_limit(uint64_t file_bytes)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && file_bytes > limit.rlim_cur;
}

/* These two return 0 or an errno. */
static int map_new_file(const char *path, void **mapping)
{
    if (exceeds_limit(MAPPED_BYTES))
        return EFBIG;
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    /* Without its blocks, a store to the mapping could end the program with SIGBUS. */
    int cause = posix_fallocate(file, 0, MAPPED_BYTES);
    if (!cause) {
        *mapping = mmap(NULL, MAPPED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        cause = *mapping == MAP_FAILED ? errno : 0;
    }
    close(file);
    if (cause)
        unlink(path);
    return cause;
}

static int write_at(const char *path, const uint8_t *bytes, size_t count, uint64_t offset)
{
    if (exceeds_limit(offset + count))
        return EFBIG;
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    int cause = 0;
    for (size_t done = 0; done < count && !cause;) {
        ssize_t step = pwrite(file, bytes + done, count - done, (off_t)(offset + done));
        if (step >= 0)
            done += (size_t)step;
        else if (errno != EINTR)
            cause = errno;
    }
    return close(file) != 0 && !cause ? errno : cause;
}

bool stream_open(Stream *stream, const char *folder, const RawHeader *identity)
{
    static unsigned opened;
    int saved_errno = errno;
    char path[PATH_BYTES];
    int length = snprintf(path, sizeof path, "%s/%s.%d.%lld.%u" RAW_SUFFIX, folder, identity->host,
                          identity->pid, (long long)identity->process_begin_ns,
                          __atomic_fetch_add(&opened, 1, __ATOMIC_RELAXED));
    void *mapping = NULL;
    int cause = length < PATH_BYTES ? map_new_file(path, &mapping) : ENAMETOOLONG;
    if (cause) {
        stop_streams(path, cause);
    } else {
        *stream = (Stream){mapping, .now_ns = identity->begin_ns, .written_ns = identity->begin_ns};
        stream->at = buffer_of(stream);
        stream->end = stream->at + BUFFER_BYTES - PATH_BYTES - RAW_RECORD_BYTES_MAX;
        memcpy(path_of(stream), path, (size_t)length + 1);
        *stream->header = *identity;
        stream->header->version = RAW_VERSION;
        stream->header->buffer_bytes = BUFFER_BYTES;
        __atomic_signal_fence(__ATOMIC_RELEASE);
        memcpy(stream->header->magic, RAW_MAGIC, sizeof RAW_MAGIC);
    }
    errno = saved_errno;
    return !cause;
}

void stream_abandon(Stream *stream)
{
    if (stream->header)
        munmap(stream->header, MAPPED_BYTES);
    stream->header = NULL;
}

void stream_close(Stream *stream)
{
    /* A program may start thousands of short threads: give back the unused buffer. */
    int saved_errno = errno;
    const RawHeader *header = stream->header;
    if (header->spilled_bytes == 0 &&
        truncate(path_of(stream), (off_t)(RAW_HEADER_BYTES + header->written_bytes)) != 0)
        errno = saved_errno;
    stream_abandon(stream);
}

void stream_spill(Stream *stream)
{
    int saved_errno = errno, cancel_state;
    RawHeader *header = stream->header;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    stream_commit(stream);
    if (!header->stop_errno)
        header->stop_errno = write_at(path_of(stream), buffer_of(stream),
                                      header->written_bytes - header->spilled_bytes,
                                      MAPPED_BYTES + header->spilled_bytes);
    if (header->stop_errno) {
        stop_streams(path_of(stream), header->stop_errno);
        /* The buffer keeps its records. What is left of this moment goes to the unused end. */
        stream->at = stream->end;
    } else {
        header->spilled_bytes = header->written_bytes;
        stream->at = buffer_of(stream);
    }
    pthread_setcancelstate(cancel_state, NULL);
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
