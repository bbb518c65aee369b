#include "base/output.h"

#include "base/file_kind.h"
#include "base/gzip.h"
#include "base/ranks.h"
#include "base/turn.h"
#include "base/written.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TRANSFER_BYTES = 1 << 20,
    /* A temporary name starts with this much of the file's, and so stays within NAME_MAX. */
    NAME_BYTES_KEPT = 128,
};

struct Output {
    const Job *job;
    char *path;
    Replacing replacing;
    char *target;    /* the path through any links; NULL when written directly */
    char *temporary; /* NULL while the file has no name */
    int file;        /* -1 once closed, and on a later rank */
    bool compressed, has_bytes;
    bool in_parts;
    Parcel part; /* on a later rank */
};

static void choose_temporary_name(Output *output)
{
    const char *target = output->target, *slash = strrchr(target, '/');
    int kept = (slash ? (int)(slash - target) : 0) + NAME_BYTES_KEPT;
    output->temporary = g_strdup_printf("%.*s.%08x.part", kept, target, g_random_int());
    job_add_temporary(output->job, output->temporary);
}

static char *descriptor_path(int file)
{
    return g_strdup_printf("/proc/self/fd/%d", file);
}

/* A file without a name vanishes even on SIGKILL, but cluster file systems cannot make one. */
static int open_temporary(Output *output)
{
    g_autofree char *folder = g_path_get_dirname(output->target);
    int file = access("/proc/self/fd", X_OK) == 0
                   ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                   : -1;
    if (file >= 0)
        return file;
    choose_temporary_name(output);
    return open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

bool output_is_standard(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

/* Unlike realpath, it also follows a link to a file that is still to be made. */
static char *follow_links(const char *path)
{
    char *target = g_strdup(path);
    for (char *link; (link = g_file_read_link(target, NULL)); g_free(link)) {
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_build_filename(g_path_is_absolute(link) ? "" : folder, link, NULL);
    }
    return target;
}

char *output_destination(const char *path)
{
    if (output_is_standard(path))
        return g_strdup("/dev/stdout");
    /* A loop of links has no end; it is refused when it is opened. */
    bool loops = access(path, F_OK) != 0 && errno == ELOOP;
    g_autofree char *target = loops ? g_strdup(path) : follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target), *name = g_path_get_basename(target);
    char resolved[PATH_MAX];
    return g_build_filename(realpath(folder, resolved) ? resolved : folder, name, NULL);
}

static int open_file(Output *output)
{
    if (output_is_standard(output->path))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat status;
    bool exists = stat(output->path, &status) == 0;
    /* A file without a name comes as /dev/fd/N. */
    if (exists && (!S_ISREG(status.st_mode) || status.st_nlink == 0))
        return open(output->path, O_WRONLY | O_CLOEXEC);
    if (exists && access(output->path, W_OK) != 0)
        return -1;
    /* A loop of links or too long a name would otherwise show only at the commit, or never. */
    if (!exists && errno != ENOENT)
        return -1;
    output->target = follow_links(output->path);
    int file = open_temporary(output);
    if (exists && file >= 0)
        fchmod(file, status.st_mode & 0777);
    return file;
}

bool output_name_is_free(const char *path)
{
    return !g_file_test(path, G_FILE_TEST_IS_REGULAR) || written_is_unchanged(path);
}

bool output_check_kind(const char *path, const char *kind, GError **error)
{
    const char *old_kind = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_kind(path) : NULL;
    return !old_kind || g_strcmp0(old_kind, kind) == 0 ||
           fail(error, "%s: is %s, and will not be replaced by %s; choose another name", path,
                old_kind, kind ? kind : "an empty result");
}

static bool check_name(const Job *job, const char *path, Replacing replacing, GError **error)
{
    if (job_has_input(job, path))
        return fail(error, "%s: is an input and will not be replaced; choose another name", path);
    return replacing != REPLACE_OWN || output_name_is_free(path) ||
           fail(error,
                "%s: will not be replaced, as it is not known to be an unchanged result of "
                "prvroof; move it away, or name the result",
                path);
}

Output *output_open(const Job *job, const char *path, GError **error)
{
    return output_open_replacing(job, path, REPLACE_SAME_KIND, error);
}

Output *output_open_replacing(const Job *job, const char *path, Replacing replacing, GError **error)
{
    if (!check_name(job, path, replacing, error))
        return NULL;
    g_autoptr(Output) output = g_new0(Output, 1);
    output->job = job;
    output->path = g_strdup(path);
    output->replacing = replacing;
    output->compressed = g_str_has_suffix(path, ".gz");
    output->file = job_rank(job) == 0 ? open_file(output) : -1;
    if (output->file < 0 && job_rank(job) == 0) {
        fail_errno(error, path, "write");
        return NULL;
    }
    return g_steal_pointer(&output);
}

void output_free(Output *output)
{
    if (output->file >= 0)
        close(output->file);
    if (output->temporary)
        unlink(output->temporary);
    parcel_clear(&output->part);
    g_free(output->temporary);
    g_free(output->target);
    g_free(output->path);
    g_free(output);
}

static bool write_all(Output *output, const char *bytes, size_t length, GError **error)
{
    if (job_rank(output->job) > 0) {
        parcel_add(output->job, &output->part, bytes, output->in_parts ? length : 0);
        return true;
    }
    output->has_bytes |= length > 0;
    while (length > 0) {
        ssize_t written = write(output->file, bytes, length);
        /* Whoever shares standard output may have made it non-blocking. */
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){output->file, POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return fail_errno(error, output->path, "write");
        bytes += MAX(written, 0);
        length -= (size_t)MAX(written, 0);
    }
    return true;
}

/* A file of no bytes is not gzip. */
static bool write_empty_member(Output *output, GError **error)
{
    g_autoptr(GString) member = g_string_new(NULL);
    gzip_compress(member);
    return write_all(output, member->str, member->len, error);
}

/* Leaves the file under its temporary name. A network file system may report a full disk now. */
static bool close_file(Output *output, GError **error)
{
    if (output->compressed && !output->has_bytes && !write_empty_member(output, error))
        return false;
    if (output->target && !output->temporary) {
        g_autofree char *unnamed = descriptor_path(output->file);
        choose_temporary_name(output);
        if (linkat(AT_FDCWD, unnamed, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0)
            return fail_errno(error, output->path, "write");
    }
    int closed = close(output->file);
    output->file = -1;
    if (closed != 0)
        return fail_errno(error, output->path, "write");
    return !output->target || output->replacing != REPLACE_SAME_KIND ||
           output_check_kind(output->path, file_kind_by_content(output->temporary), error);
}

bool output_commit_all(Output *const *outputs, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (!ranks_check(outputs[i]->job, error) ||
            (outputs[i]->file >= 0 && !close_file(outputs[i], error)))
            return false;
    g_autoptr(GPtrArray) own_paths = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        if (outputs[i]->temporary && outputs[i]->replacing == REPLACE_OWN)
            g_ptr_array_add(own_paths, outputs[i]->path);
        if (outputs[i]->temporary && rename(outputs[i]->temporary, outputs[i]->target) != 0)
            return fail_errno(error, outputs[i]->path, "write");
        g_clear_pointer(&outputs[i]->temporary, g_free);
    }
    written_add((const char *const *)own_paths->pdata, own_paths->len);
    return true;
}

bool output_commit(Output *output, GError **error)
{
    return output_commit_all(&output, 1, error);
}

void output_pack(const Output *output, GString *text)
{
    if (output->compressed && text->len > 0)
        gzip_compress(text);
}

bool output_write_packed(Output *output, const GString *packed, GError **error)
{
    return write_all(output, packed->str, packed->len, error);
}

bool output_write(Output *output, const char *text, size_t length, GError **error)
{
    if (!output->compressed)
        return write_all(output, text, length, error);
    g_autoptr(GString) packed = g_string_new_len(text, (gssize)length);
    output_pack(output, packed);
    return output_write_packed(output, packed, error);
}

bool output_write_blocks(Output *output, size_t count, BlockFormatter format, void *data,
                         GError **error)
{
    Turn turn = TURN_INIT;
    atomic_size_t next = 0;
    atomic_bool ok = true;
#pragma omp parallel num_threads((int)MIN(count / 8 + 1, (size_t)output->job->workers))
    {
        g_autoptr(GString) text = g_string_new(NULL);
        for (size_t number; ok && (number = next++) < count;) {
            format(g_string_truncate(text, 0), number, data);
            output_pack(output, text);
            turn_wait(&turn, number);
            ok = ok && output_write_packed(output, text, error);
            if (output->target)
                job_progress(output->job, "writing", (double)(number + 1) / (double)count);
            turn_pass(&turn);
        }
    }
    return ok;
}

void output_start_parts(Output *output)
{
    output->in_parts = true;
}

/* After a failed write the rest is still received, so that its sender is not left waiting. */
static bool receive_part(Output *output, int from, bool ok, GError **error)
{
    const Ranks *ranks = output->job->ranks;
    g_autofree char *buffer = g_malloc(TRANSFER_BYTES);
    size_t left;
    ranks->swap(-1, NULL, 0, from, &left, sizeof left);
    for (size_t bytes; (bytes = MIN(left, TRANSFER_BYTES)) > 0; left -= bytes) {
        ranks->swap(-1, NULL, 0, from, buffer, bytes);
        ok = ok && write_all(output, buffer, bytes, error);
    }
    return ok;
}

static void send_part(Output *output)
{
    const Ranks *ranks = output->job->ranks;
    size_t count = output->part.bytes.count;
    ranks->swap(0, &count, sizeof count, -1, NULL, 0);
    for (size_t done = 0; done < count; done += TRANSFER_BYTES)
        ranks->swap(0, output->part.bytes.at + done, MIN(count - done, TRANSFER_BYTES), -1, NULL,
                    0);
    parcel_clear(&output->part);
}

bool output_join_parts(Output *output, GError **error)
{
    const Job *job = output->job;
    output->in_parts = false;
    ranks_agree(job->ranks, true);
    if (!ranks_check(job, error))
        return false;
    bool ok = true;
    if (job_rank(job) > 0)
        send_part(output);
    for (int rank = 1; job_rank(job) == 0 && rank < job_rank_count(job); rank++)
        ok = receive_part(output, rank, ok, error);
    return ok;
}

bool output_save(const Job *job, const char *path, const GString *text, GError **error)
{
    g_autoptr(Output) output = output_open(job, path, error);
    return output && output_write(output, text->str, text->len, error) &&
           output_commit(output, error);
}
