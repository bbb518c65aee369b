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

/* A block keeps the converted numbers of an irregular line only until its next record. */
static const int64_t *keep_values(EditedBlock *edited, const Record *record)
{
    size_t bytes = record->field_count * sizeof *record->values;
    int64_t *copy = memcpy(g_malloc(bytes), record->values, bytes);
    g_ptr_array_add(edited->private.irregular_values, copy);
    return copy;
}

void edited_block_list_records(EditedBlock *edited, Block *block)
{
    if (block->index.line_count >= edited->private.record_capacity) {
        edited->private.record_capacity = block->index.line_count * 2 + 1;
        edited->records = g_renew(Record, edited->records, edited->private.record_capacity);
    }
    g_ptr_array_set_size(edited->private.irregular_values, 0);
    Record *next = edited->records;
    for (; block_next(block, next); next++)
        if (G_UNLIKELY(next->values))
            next->values = keep_values(edited, next);
    edited->record_count = (size_t)(next - edited->records);
}

static void on_parse(void *data, void *scratch, Block *block)
{
    const Rewrite *rewrite = data;
    EditedBlock *edited = scratch;
    if (!edited->text) {
        edited->text = g_string_new(NULL);
        edited->scratch = g_malloc0(rewrite->rewriter->scratch_bytes);
        edited->private.irregular_values = g_ptr_array_new_with_free_func(g_free);
    }
    g_string_truncate(edited->text, 0);
    edited->private.number = block->chunk.number;
    if (rewrite->rewriter->parse)
        rewrite->rewriter->parse(rewrite->data, edited, block);
    else
        edited_block_list_records(edited, block);
}

static void on_finish(void *data, void *scratch)
{
    Rewrite *rewrite = data;
    EditedBlock *edited = scratch;
    if (rewrite->rewriter->format)
        rewrite->rewriter->format(rewrite->data, edited);
    if (!rewrite->output)
        return;
    output_pack(rewrite->output, edited->text);
    turn_wait(&rewrite->writing, edited->private.number);
    if (!rewrite->write_failed &&
        !output_write_packed(rewrite->output, edited->text, &rewrite->write_error))
        rewrite->write_failed = true;
    turn_pass(&rewrite->writing);
}

/* False without an error ends the scan as a success. */
static bool on_commit(void *data, void *scratch, const Block *block G_GNUC_UNUSED, GError **error)
{
    Rewrite *rewrite = data;
    EditedBlock *edited = scratch;
    if (rewrite->write_failed ||
        (rewrite->rewriter->decide && !rewrite->rewriter->decide(rewrite->data, edited, error)))
        return false;
    if (edited->is_last)
        on_finish(rewrite, edited);
    return !edited->is_last;
}

static void on_clear(void *data, void *scratch)
{
    const Rewrite *rewrite = data;
    EditedBlock *edited = scratch;
    if (!edited->text)
        return;
    if (rewrite->rewriter->clear)
        rewrite->rewriter->clear(edited->scratch);
    g_string_free(edited->text, TRUE);
    g_free(edited->scratch);
    g_free(edited->records);
    g_ptr_array_unref(edited->private.irregular_values);
}

bool rewrite_source(const Job *job, Source *source, Output *output, const Rewriter *rewriter,
                    void *data, GError **error)
{
    Rewrite rewrite = {rewriter, data, output, .writing = TURN_INIT};
    const Scanner scanner = {rewriter->step, sizeof(EditedBlock), on_parse,
                             on_commit,      on_finish,           on_clear};
    bool scanned = scan_source(job, source, &scanner, &rewrite, error);
    job_progress(job, rewriter->step, 1);
    if (rewrite.write_error)
        g_propagate_error(scanned ? error : NULL, rewrite.write_error);
    return scanned && !rewrite.write_failed;
}
