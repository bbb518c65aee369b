/* A trace that is being written. Its .prv, .pcf and .row appear together, or not at all. */
#pragma once

#include "base/bundle.h"
#include "edit/rewrite.h"
#include "trace/trace.h"

typedef struct {
    Output *records; /* the .prv: write its header first */
    Bundle *files;   /* with the .prv; more may be added */

    struct {
        const Trace *original;
        char *path;
        Replacing replacing;
        bool has_pcf, has_row;
    } private;
} Writer;

/* A `path` that ends in .gz is compressed. `original` must outlive the writer. */
MUST_CHECK Writer *writer_open(const Trace *original, const char *path, Replacing replacing,
                               GError **error);
/* Reads the original's records, and writes what the rewriter makes of them. */
MUST_CHECK bool writer_rewrite(Writer *writer, const Rewriter *rewriter, void *data,
                               GError **error);
/* Writes the trace's own .pcf or .row, which `suffix` names. */
MUST_CHECK bool writer_add_file(Writer *writer, const char *suffix, const GString *text,
                                GError **error);
/* Copies the original's .pcf and .row unless others were added, and names all the files. */
MUST_CHECK bool writer_commit(Writer *writer, GError **error);
/* Discards what was not committed. */
void writer_free(Writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_free)
