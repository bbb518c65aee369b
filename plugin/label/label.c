#include "label/label.h"

#include "base/ranks.h"
#include "edit/writer.h"
#include "label/csv.h"
#include "label/names.h"
#include "label/records.h"
#include "roofline/views.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * The roof windows have the same names for every trace, and no known content. So they
 * are dated one second before their labelled trace, which is a date that no later change can give.
 */
static bool find_window_date(const char *trace_path, struct timespec *date)
{
    struct stat status;
    if (stat(trace_path, &status) != 0)
        return false;
    *date = (struct timespec){status.st_mtim.tv_sec - 1, status.st_mtim.tv_nsec};
    return true;
}

/* If this fails, the windows will only be taken for the user's. */
static void date_windows(const Roofline *roofline, const char *folder, const char *trace_path)
{
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    if (!roofline->roofs || job_rank(roofline->trace->job) > 0 ||
        !find_window_date(trace_path, &times[1]))
        return;
    g_autoptr(GPtrArray) paths = label_csv_roof_paths(folder);
    for (unsigned i = 0; i < paths->len; i++)
        utimensat(AT_FDCWD, paths->pdata[i], times, 0);
}

static bool is_window_of(const char *path, const char *trace_path)
{
    struct stat status;
    struct timespec date;
    return find_window_date(trace_path, &date) && stat(path, &status) == 0 &&
           status.st_mtim.tv_sec == date.tv_sec && status.st_mtim.tv_nsec == date.tv_nsec;
}

static bool file_holds(const char *path, const GString *text)
{
    g_autofree char *bytes = NULL;
    gsize length;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &bytes, &length, NULL) && length == text->len &&
           memcmp(bytes, text->str, length) == 0;
}

/* For a file that only a trace with roofs has. */
static void retire(const Job *job, Writer *writer, const char *path, bool is_as_written)
{
    if (is_as_written)
        bundle_supersede(writer->files, path);
    else if (g_file_test(path, G_FILE_TEST_EXISTS))
        job_note(job, "%s: kept, as it may be your own; it does not go with this result", path);
}

static void retire_roof_windows(const Job *job, Writer *writer, const char *folder,
                                const char *trace_path)
{
    g_autoptr(GPtrArray) paths = label_csv_roof_paths(folder);
    for (unsigned i = 0; i < paths->len; i++)
        retire(job, writer, paths->pdata[i], is_window_of(paths->pdata[i], trace_path));
}

static bool add_names(const Roofline *roofline, Writer *writer, const char *path,
                      GPtrArray *written, GError **error)
{
    g_ptr_array_add(written, trace_sibling_path(path, ".pcf"));
    if (roofline->trace->row->exists)
        g_ptr_array_add(written, trace_sibling_path(path, ".row"));
    g_autoptr(GString) names = label_names_new(roofline, error);
    return names && writer_add_file(writer, ".pcf", names, error);
}

static bool add_views(const Roofline *roofline, Writer *writer, const char *trace_path,
                      GPtrArray *written, GError **error)
{
    g_autoptr(GPtrArray) views = views_for_labels();
    for (unsigned i = 0; i < views->len; i++) {
        const BundledView *view = views->pdata[i];
        g_autofree char *suffix = g_strconcat(".", view->name, ".cfg", NULL);
        g_autofree char *path = trace_sibling_path(trace_path, suffix);
        if (view->needs_roofs && !roofline->roofs)
            retire(roofline->trace->job, writer, path, file_holds(path, view->text));
        else if (writer_add_file(writer, suffix, view->text, error))
            g_ptr_array_add(written, g_steal_pointer(&path));
        else
            return false;
    }
    return true;
}

bool label_save(const Points *points, const char *path, LabelOptions options, GPtrArray *written,
                GError **error)
{
    const Roofline *roofline = points->roofline;
    const Trace *trace = roofline->trace;
    g_autoptr(Writer) writer = writer_open(trace, path, error);
    g_ptr_array_add(written, g_strdup(path));
    if (!writer || !add_names(roofline, writer, path, written, error) ||
        !add_views(roofline, writer, path, written, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    if (!roofline->roofs && (options & LABEL_WITH_CSV || g_file_test(path, G_FILE_TEST_EXISTS)))
        retire_roof_windows(trace->job, writer, folder, path);
    if ((options & LABEL_WITH_CSV &&
         !label_csv_add(points, NULL, folder, trace->path, writer->files, written, error)) ||
        !label_write_records(points, writer->records, options & LABEL_ONLY_LABELS, error) ||
        !writer_commit(writer, error))
        return false;
    if (options & LABEL_WITH_CSV)
        date_windows(roofline, folder, path);
    return true;
}

bool label_save_csv(const Points *points, const char *name, const char *folder,
                    const char *trace_path, GPtrArray *written, GError **error)
{
    g_autoptr(Bundle) files = bundle_new(points->roofline->trace->job);
    return label_csv_add(points, name, folder, trace_path, files, written, error) &&
           bundle_commit(files, error);
}

char *label_default_path(const char *trace_path)
{
    g_autofree char *folder = g_path_get_dirname(trace_path);
    g_autofree char *name = g_path_get_basename(trace_path);
    return trace_sibling_path(access(folder, W_OK) == 0 ? trace_path : name, ".carm.prv");
}
