#include "paraver/run_menu.h"

#include "base/csv.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/textfile.h"
#include "trace/time_unit.h"
#include "trace/window_csv.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool run_menu_is_parent(void)
{
    return g_getenv("PARAVER_LOADED") != NULL;
}

bool run_menu_has_gone(void)
{
    struct pollfd console = {STDOUT_FILENO};
    return run_menu_is_parent() && poll(&console, 1, 0) > 0;
}

char *run_menu_sync_path(const char *window_path)
{
    return window_csv_sibling_path(window_path, ".paraver_sync.csv");
}

char *run_menu_sync_stamp(const char *sync_path)
{
    struct stat status;
    if (stat(sync_path, &status) != 0)
        return NULL;
    return g_strdup_printf("%" PRId64 ".%09ld %" PRId64, (int64_t)status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec, (int64_t)status.st_size);
}

static const char *next_value(TextFile *file)
{
    char *line = textfile_next_line(file);
    return line ? g_strstrip(line) : "";
}

bool run_menu_read_sync(Job *job, const char *sync_path, int64_t *begin_ns, int64_t *end_ns,
                        GError **error)
{
    g_autoptr(TextFile) file = textfile_open(job, sync_path, error);
    if (!file)
        return false;
    const TimeUnit *unit = time_unit_find(next_value(file));
    double unit_ns = unit ? unit->length_ns : 0, begin, end;
    if (unit_ns == 0 || !csv_number(next_value(file), &begin) ||
        !csv_number(next_value(file), &end) || end * unit_ns > 0x1p62 || end <= MAX(begin, 0))
        return fail_at(error, sync_path, MAX(file->line, 1),
                       "expected three lines: a unit such as Microseconds, a begin, a later end");
    *begin_ns = llround(MAX(begin, 0) * unit_ns);
    *end_ns = MAX(llround(end * unit_ns), *begin_ns + 1);
    return true;
}

char *run_menu_link(const char *path)
{
    /* After a symbolic link, ".." does not undo the name before it. */
    return strstr(path, "..") ? paths_absolute(path) : g_canonicalize_filename(path, NULL);
}

void run_menu_announce(GString *out, const char *path, bool opens)
{
    g_autofree char *whole = run_menu_link(path);
    escape_plain(out, whole);
    g_string_append_c(out, '\n');
    if (!opens || !run_menu_is_parent())
        return;
    escape_plain(g_string_append(out, "PARAVER_PROTOCOL open_csv "), whole);
    g_string_append_c(out, '\n');
}
