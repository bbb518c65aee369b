/* A line of the list is a file's fingerprint, a tab, and its name with C's escapes. */
#include "base/written.h"

#include "base/file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HASHED_BYTES = 256 << 10
};

/*
 * A hash of the bytes, as a new string; NULL if they cannot be read. Hashing a whole trace would
 * take longer than writing it, so a large file's size and time of change stand for its rest.
 */
static char *fingerprint(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    g_autofree char *bytes = g_malloc(HASHED_BYTES);
    ssize_t length = file_read_fully(file, bytes, HASHED_BYTES);
    close(file);
    if (length < 0)
        return NULL;
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)bytes, (gsize)length);
    return length == status.st_size
               ? g_steal_pointer(&hash)
               : g_strdup_printf("%s:%jd:%jd.%09ld", hash, (intmax_t)status.st_size,
                                 (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static char *line_for(const char *path)
{
    g_autofree char *print = fingerprint(path), *name = g_path_get_basename(path);
    g_autofree char *escaped = g_strescape(name, NULL);
    return print ? g_strjoin("\t", print, escaped, NULL) : NULL;
}

/* Each user has one. It is locked, since several jobs may write into one folder. -1 on failure. */
static int open_list(const char *folder, int flags)
{
    g_autofree char *path = g_strdup_printf("%s/.prvroof-written-%u", folder, getuid());
    int list = open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    if (list >= 0)
        flock(list, flags == O_RDONLY ? LOCK_SH : LOCK_EX);
    return list;
}

static char **read_lines(int list)
{
    struct stat status;
    size_t size = fstat(list, &status) == 0 ? (size_t)status.st_size : 0;
    g_autofree char *text = g_malloc0(size + 1);
    return g_strsplit(file_read_fully(list, text, size) > 0 ? text : "", "\n", -1);
}

/* Whether a line is about a file that still exists, and that `new_lines` do not have. */
static bool stays_listed(const char *folder, const char *line, const char *new_lines)
{
    const char *escaped = strchr(line, '\t');
    if (!escaped)
        return false;
    g_autofree char *line_end = g_strconcat(escaped, "\n", NULL);
    g_autofree char *name = g_strcompress(escaped + 1);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return !strstr(new_lines, line_end) && access(path, F_OK) == 0;
}

void written_add(const char *const *paths, size_t count)
{
    g_autofree char *folder = count > 0 ? g_path_get_dirname(paths[0]) : NULL;
    int list = folder ? open_list(folder, O_RDWR | O_CREAT) : -1;
    if (list < 0)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *line = line_for(paths[i]);
        if (line)
            g_string_append_printf(text, "%s\n", line);
    }
    g_autofree char *new_lines = g_strdup(text->str);
    g_auto(GStrv) lines = read_lines(list);
    for (char **line = lines; *line; line++)
        if (stays_listed(folder, *line, new_lines))
            g_string_append_printf(text, "%s\n", *line);
    G_GNUC_UNUSED bool is_saved = pwrite(list, text->str, text->len, 0) == (ssize_t)text->len &&
                                  ftruncate(list, (off_t)text->len) == 0;
    close(list);
}

bool written_is_unchanged(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *line = line_for(path);
    int list = line ? open_list(folder, O_RDONLY) : -1;
    if (list < 0)
        return false;
    g_auto(GStrv) lines = read_lines(list);
    close(list);
    return g_strv_contains((const char *const *)lines, line);
}
