#include "edit/writer.h"

#include "base/textfile.h"

#include <string.h>
#include <sys/stat.h>

Writer *writer_open(const Trace *original, const char *path, GError **error)
{
    g_autoptr(Writer) writer = g_new(Writer, 1);
    *writer = (Writer){NULL, bundle_new(original->job), original, g_strdup(path)};
    writer->records = bundle_open(writer->files, path, error);
    return writer->records ? g_steal_pointer(&writer) : NULL;
}

void writer_free(Writer *writer)
{
    bundle_free(writer->files);
    g_free(writer->path);
    g_free(writer);
}

bool writer_rewrite(Writer *writer, const Rewriter *rewriter, void *data, GError **error)
{
    const Trace *original = writer->original;
    return rewrite_source(original->job, original->source, writer->records, rewriter, data, error);
}

bool writer_add_file(Writer *writer, const char *suffix, const GString *text, GError **error)
{
    writer->has_pcf |= strcmp(suffix, ".pcf") == 0;
    writer->has_row |= strcmp(suffix, ".row") == 0;
    g_autofree char *path = trace_sibling_path(writer->path, suffix);
    return bundle_add(writer->files, path, text->str, text->len, error);
}

static bool carry_along(Writer *writer, const char *suffix, GError **error)
{
    g_autofree char *from = trace_sibling_path(writer->original->path, suffix);
    g_autofree char *to = trace_sibling_path(writer->path, suffix);
    struct stat source, target;
    if (stat(from, &source) != 0) {
        /* What an earlier trace of this name left there would give this one wrong names. */
        if (g_file_test(writer->path, G_FILE_TEST_EXISTS))
            bundle_supersede(writer->files, to);
        return true;
    }
    /* run.prv and run.prv.gz share their .pcf. */
    if (stat(to, &target) == 0 && target.st_dev == source.st_dev && target.st_ino == source.st_ino)
        return true;
    g_autoptr(TextFile) file = textfile_open(writer->original->job, from, error);
    return file && bundle_add(writer->files, to, file->bytes, file->length, error);
}

bool writer_commit(Writer *writer, GError **error)
{
    return (writer->has_pcf || carry_along(writer, ".pcf", error)) &&
           (writer->has_row || carry_along(writer, ".row", error)) &&
           bundle_commit(writer->files, error);
}
