#include "edit/writer.h"

#include "base/textfile.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Writer *writer_open(const Trace *original, const char *path, GError **error)
{
    Output *records = output_open(original->job, path, error);
    if (!records)
        return NULL;
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){records, original, g_strdup(path),
                       g_ptr_array_new_with_free_func((GDestroyNotify)output_free)};
    return writer;
}

void writer_free(Writer *writer)
{
    output_free(writer->records);
    g_ptr_array_unref(writer->siblings);
    g_free(writer->path);
    g_free(writer);
}

bool writer_rewrite(Writer *writer, const Rewriter *rewriter, void *data, GError **error)
{
    const Trace *original = writer->original;
    return rewrite_source(original->job, original->source, writer->records, rewriter, data, error);
}

static bool add_sibling(Writer *writer, const char *path, const char *text, size_t length,
                        GError **error)
{
    Output *output = output_open(writer->original->job, path, error);
    if (!output)
        return false;
    g_ptr_array_add(writer->siblings, output);
    return output_write(output, text, length, error);
}

bool writer_add_file(Writer *writer, const char *suffix, const GString *text, GError **error)
{
    writer->has_pcf |= strcmp(suffix, ".pcf") == 0;
    writer->has_row |= strcmp(suffix, ".row") == 0;
    g_autofree char *path = trace_sibling_path(writer->path, suffix);
    return add_sibling(writer, path, text->str, text->len, error);
}

static bool carry_along(Writer *writer, const char *suffix, GError **error)
{
    g_autofree char *from = trace_sibling_path(writer->original->path, suffix);
    g_autofree char *to = trace_sibling_path(writer->path, suffix);
    struct stat old, new;
    /* What an earlier trace of this name left there would give this one wrong names. */
    if (stat(from, &old) != 0)
        return stat(writer->path, &new) != 0 || job_has_input(writer->original->job, to) ||
               unlink(to) == 0 || errno == ENOENT || fail_errno(error, to, "remove");
    /* run.prv and run.prv.gz share their .pcf. */
    if (stat(to, &new) == 0 && new.st_dev == old.st_dev &&new.st_ino == old.st_ino)
        return true;
    g_autoptr(TextFile) file = textfile_open(writer->original->job, from, error);
    return file && add_sibling(writer, to, file->bytes, file->length, error);
}

bool writer_commit(Writer *writer, GError **error)
{
    if ((!writer->has_pcf && !carry_along(writer, ".pcf", error)) ||
        (!writer->has_row && !carry_along(writer, ".row", error)))
        return false;
    for (unsigned i = 0; i < writer->siblings->len; i++)
        if (!output_commit(writer->siblings->pdata[i], error))
            return false;
    /* Last, so that a .prv is never there without its names. */
    return output_commit(writer->records, error);
}
