#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

ssize_t file_read_fully(int file, char *out, size_t bytes)
{
    size_t have = 0;
    while (have < bytes) {
        ssize_t got = read(file, out + have, bytes - have);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return -1;
        have += (size_t)MAX(got, 0);
    }
    return (ssize_t)have;
}

static char *read_to_end(int file, const char *path, size_t most_bytes, size_t *length,
                         GError **error)
{
    struct stat status;
    size_t expected = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    g_autofree char *bytes = NULL;
    for (*length = 0; expected <= most_bytes;
         expected = MAX(*length, MIN(2 * *length, most_bytes))) {
        /* Asks for a byte more, to meet the end. */
        bytes = g_realloc(bytes, expected + 1);
        ssize_t got = file_read_fully(file, bytes + *length, expected + 1 - *length);
        if (got < 0) {
            fail_errno(error, path, "read");
            return NULL;
        }
        *length += (size_t)got;
        if (*length <= expected) {
            bytes[*length] = '\0';
            return g_steal_pointer(&bytes);
        }
    }
    fail(error, "%s: is larger than the limit of %zu MiB for its kind; is it the right file?", path,
         most_bytes >> 20);
    return NULL;
}

char *file_read(Job *job, const char *path, size_t most_bytes, size_t *length, GError **error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        fail_errno(error, path, "read");
        return NULL;
    }
    char *bytes = read_to_end(file, path, most_bytes, length, error);
    close(file);
    job_add_input(job, path);
    return bytes;
}

bool file_holds(const char *path, const char *bytes, size_t length)
{
    struct stat status;
    g_autofree char *held = NULL;
    gsize held_length;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           (size_t)status.st_size == length &&
           g_file_get_contents(path, &held, &held_length, NULL) && held_length == length &&
           memcmp(held, bytes, length) == 0;
}
