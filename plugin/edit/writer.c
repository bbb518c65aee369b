#include "edit/writer.h"

#include "base/file.h"
#include "base/file_kind.h"
#include "base/textfile.h"
#include "trace/destination.h"

#include <string.h>

Writer *writer_open(const Trace *original, const char *path, Replacing replacing, GError **error)
{
    if (!output_check_kind(path, FILE_KIND_TRACE, error))
        return NULL;
    g_autoptr(Writer) writer = g_new(Writer, 1);
    *writer = (Writer){NULL, bundle_new(original->job), {original, g_strdup(path), replacing}};
    writer->records = bundle_open(writer->files, path, replacing, error);
    return writer->records ? g_steal_pointer(&writer) : NULL;
}

void writer_free(Writer *writer)
{
    bundle_free(writer->files);
    g_free(writer->private.path);
    g_free(writer);
}

bool writer_rewrite(Writer *writer, const Rewriter *rewriter, void *data, GError **error)
{
    const Trace *original = writer->private.original;
    return rewrite_source(original->job, original->source, writer->records, rewriter, data, error);
}

static bool add_companion(Writer *writer, const char *path, const char *text, size_t length,
                          GError **error)
{
    bool is_there = file_holds(path, text, length);
    if (!is_there && !destination_check_unshared(writer->private.path, error))
        return false;
    bool is_named = writer->private.replacing == REPLACE_SAME_KIND;
    return is_there || bundle_add(writer->files, path, is_named ? REPLACE_ANY : REPLACE_OWN, text,
                                  length, error);
}

bool writer_add_file(Writer *writer, const char *suffix, const GString *text, GError **error)
{
    writer->private.has_pcf |= strcmp(suffix, ".pcf") == 0;
    writer->private.has_row |= strcmp(suffix, ".row") == 0;
    g_autofree char *path = trace_sibling_path(writer->private.path, suffix);
    return add_companion(writer, path, text->str, text->len, error);
}

/* What an earlier trace of this name left there would give this one wrong names. */
static bool remove_companion(Writer *writer, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS) ||
        !g_file_test(writer->private.path, G_FILE_TEST_EXISTS))
        return true;
    if (writer->private.replacing == REPLACE_SAME_KIND || output_name_is_free(path))
        bundle_supersede(writer->files, path);
    return destination_check_unshared(writer->private.path, error);
}

/*
 * Where paramedir puts the .pcf or .row: it takes any name to end in "prv" or "prv.gz". PyPOP looks
 * for that of run.prv.roifilter.gz in run.prv.roifilpcf.
 */
static char *paramedir_sibling_path(const char *path, const char *suffix)
{
    g_autofree char *name = g_path_get_basename(path);
    size_t dropped = strlen(g_str_has_suffix(path, ".gz") ? "prv.gz" : "prv");
    return strchr(name, '.') && strlen(name) >= dropped
               ? g_strdup_printf("%.*s%s", (int)(strlen(path) - dropped), path, suffix + 1)
               : g_strconcat(path, suffix, NULL);
}

/* That name may be another trace's, so it does not count as the user's choice. */
static bool add_for_paramedir(Writer *writer, const char *suffix, const TextFile *file,
                              GError **error)
{
    g_autofree char *usual = trace_sibling_path(writer->private.path, suffix);
    g_autofree char *path = paramedir_sibling_path(writer->private.path, suffix);
    return g_str_equal(path, usual) || file_holds(path, file->bytes, file->length) ||
           bundle_add(writer->files, path, REPLACE_OWN, file->bytes, file->length, error);
}

static bool carry_along(Writer *writer, const char *suffix, GError **error)
{
    g_autofree char *from = trace_sibling_path(writer->private.original->path, suffix);
    g_autofree char *to = trace_sibling_path(writer->private.path, suffix);
    if (!g_file_test(from, G_FILE_TEST_EXISTS))
        return remove_companion(writer, to, error);
    g_autoptr(TextFile) file = textfile_open(writer->private.original->job, from, error);
    return file && add_companion(writer, to, file->bytes, file->length, error) &&
           add_for_paramedir(writer, suffix, file, error);
}

bool writer_commit(Writer *writer, GError **error)
{
    return (writer->private.has_pcf || carry_along(writer, ".pcf", error)) &&
           (writer->private.has_row || carry_along(writer, ".row", error)) &&
           bundle_commit(writer->files, error);
}
