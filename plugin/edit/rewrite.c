#include "edit/rewrite.h"

#include "base/turn.h"

typedef struct {
    const Rewriter *rewriter;
    void *data;
    Output *output;

    Turn writing;
    atomic_bool write_failed;
    GError *write_error;
} Rewrite;

/* A block keeps the converted numbers of an odd line only until its next record. */
static const int64_t *keep_values(Piece *piece, const Record *record)
{
    size_t bytes = record->field_count * sizeof *record->values;
    int64_t *copy = memcpy(g_malloc(bytes), record->values, bytes);
    g_ptr_array_add(piece->odd_values, copy);
    return copy;
}

void piece_list_records(Piece *piece, Block *block)
{
    if (block->index.line_count >= piece->record_capacity) {
        piece->record_capacity = block->index.line_count * 2 + 1;
        piece->records = g_renew(Record, piece->records, piece->record_capacity);
    }
    g_ptr_array_set_size(piece->odd_values, 0);
    Record *next = piece->records;
    for (; block_next(block, next); next++)
        if (G_UNLIKELY(next->values))
            next->values = keep_values(piece, next);
    piece->record_count = (size_t)(next - piece->records);
}

static void on_parse(void *data, void *scratch, Block *block)
{
    const Rewrite *rewrite = data;
    Piece *piece = scratch;
    if (!piece->text) {
        piece->text = g_string_new(NULL);
        piece->scratch = g_malloc0(rewrite->rewriter->scratch_bytes);
        piece->odd_values = g_ptr_array_new_with_free_func(g_free);
    }
    g_string_truncate(piece->text, 0);
    piece->number = block->chunk.number;
    if (rewrite->rewriter->parse)
        rewrite->rewriter->parse(rewrite->data, piece, block);
    else
        piece_list_records(piece, block);
}

static void on_finish(void *data, void *scratch)
{
    Rewrite *rewrite = data;
    Piece *piece = scratch;
    if (rewrite->rewriter->format)
        rewrite->rewriter->format(rewrite->data, piece);
    if (!rewrite->output)
        return;
    output_pack(rewrite->output, piece->text);
    turn_wait(&rewrite->writing, piece->number);
    if (!rewrite->write_failed &&
        !output_write_packed(rewrite->output, piece->text, &rewrite->write_error))
        rewrite->write_failed = true;
    turn_pass(&rewrite->writing);
}

/* False without an error ends the scan as a success. */
static bool on_commit(void *data, void *scratch, const Block *block G_GNUC_UNUSED, GError **error)
{
    Rewrite *rewrite = data;
    Piece *piece = scratch;
    if (rewrite->write_failed ||
        (rewrite->rewriter->decide && !rewrite->rewriter->decide(rewrite->data, piece, error)))
        return false;
    if (piece->is_last)
        on_finish(rewrite, piece);
    return !piece->is_last;
}

static void on_clear(void *data, void *scratch)
{
    const Rewrite *rewrite = data;
    Piece *piece = scratch;
    if (!piece->text)
        return;
    if (rewrite->rewriter->clear)
        rewrite->rewriter->clear(piece->scratch);
    g_string_free(piece->text, TRUE);
    g_free(piece->scratch);
    g_free(piece->records);
    g_ptr_array_unref(piece->odd_values);
}

bool rewrite_source(const Job *job, Source *source, Output *output, const Rewriter *rewriter,
                    void *data, GError **error)
{
    Rewrite rewrite = {rewriter, data, output, .writing = TURN_INIT};
    const Scanner scanner = {rewriter->step, sizeof(Piece), on_parse,
                             on_commit,      on_finish,     on_clear};
    bool scanned = scan_source(job, source, &scanner, &rewrite, error);
    job_progress(job, rewriter->step, 1);
    if (rewrite.write_error)
        g_propagate_error(scanned ? error : NULL, rewrite.write_error);
    return scanned && !rewrite.write_failed;
}
