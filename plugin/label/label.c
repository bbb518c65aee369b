#include "label/label.h"

#include "base/file.h"
#include "edit/writer.h"
#include "label/csv.h"
#include "label/names.h"
#include "label/records.h"
#include "roofline/views.h"

#include <unistd.h>

static bool add_names(const Roofline *roofline, Writer *writer, const char *path,
                      GPtrArray *written, GError **error)
{
    g_ptr_array_add(written, trace_sibling_path(path, ".pcf"));
    if (roofline->trace->row->exists)
        g_ptr_array_add(written, trace_sibling_path(path, ".row"));
    g_autoptr(GString) names = label_names_new(roofline, error);
    return names && writer_add_file(writer, ".pcf", names, error);
}

/* For a file that only a trace with other counters, regions or roofs has. */
static void retire(const Job *job, Bundle *files, const char *path)
{
    if (output_name_is_free(path))
        bundle_supersede(files, path);
    else
        job_note(job, "%s: kept, as it may be your own; it does not go with this result", path);
}

static bool add_view(const Job *job, Bundle *files, const char *path, const GString *text,
                     GError **error)
{
    if (output_name_is_free(path))
        return bundle_add(files, path, REPLACE_OWN, text->str, text->len, error);
    if (!file_holds(path, text->str, text->len))
        job_note(job, "%s: kept, as it may be your own; remove it to get the usual view", path);
    return true;
}

static char *view_path(const BundledView *view, const char *trace_path)
{
    g_autofree char *suffix = g_strconcat(".", view->name, ".cfg", NULL);
    return trace_sibling_path(trace_path, suffix);
}

static bool add_views(const Roofline *roofline, Writer *writer, const char *trace_path,
                      GPtrArray *written, GError **error)
{
    const Job *job = roofline->trace->job;
    g_autoptr(GPtrArray) views = views_for_labels();
    for (unsigned i = 0; i < views->len; i++) {
        const BundledView *view = views->pdata[i];
        g_autofree char *path = view_path(view, trace_path);
        if (view->needs & ~roofline_meets(roofline))
            retire(job, writer->files, path);
        else if (add_view(job, writer->files, path, view->text, error))
            g_ptr_array_add(written, g_steal_pointer(&path));
        else
            return false;
    }
    return true;
}

/* Whether the result that is being replaced was made with roofs. */
static bool has_roof_view(const char *trace_path)
{
    g_autoptr(GPtrArray) views = views_for_labels();
    for (unsigned i = 0; i < views->len; i++) {
        const BundledView *view = views->pdata[i];
        g_autofree char *path = view_path(view, trace_path);
        if (view->needs & NEEDS_ROOFS && g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

bool label_save(const Points *points, const char *path, LabelOptions options, GPtrArray *written,
                GError **error)
{
    const Roofline *roofline = points->roofline;
    const Trace *trace = roofline->trace;
    if (!label_check_types(roofline, error))
        return false;
    g_autoptr(Writer) writer = writer_open(
        trace, path, options & LABEL_NAMED_BY_USER ? REPLACE_SAME_KIND : REPLACE_OWN, error);
    g_ptr_array_add(written, g_strdup(path));
    if (!writer || !add_names(roofline, writer, path, written, error) ||
        !add_views(roofline, writer, path, written, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    if (!roofline->roofs && has_roof_view(path)) {
        g_autoptr(GPtrArray) stale = label_csv_roof_paths(folder, trace->path);
        for (unsigned i = 0; i < stale->len; i++)
            retire(trace->job, writer->files, stale->pdata[i]);
    }
    return (!(options & LABEL_WITH_CSV) ||
            label_csv_add(points, NULL, folder, writer->files, written, error)) &&
           label_write_records(points, writer->records, options & LABEL_ONLY_LABELS, error) &&
           writer_commit(writer, error);
}

bool label_save_csv(const Points *points, const char *name, const char *folder, GPtrArray *written,
                    GError **error)
{
    g_autoptr(Bundle) files = bundle_new(points->roofline->trace->job);
    return label_csv_add(points, name, folder, files, written, error) &&
           bundle_commit(files, error);
}

char *label_default_path(const char *trace_path)
{
    g_autofree char *folder = g_path_get_dirname(trace_path);
    g_autofree char *name = g_path_get_basename(trace_path);
    return trace_sibling_path(access(folder, W_OK) == 0 ? trace_path : name, ".carm.prv");
}
