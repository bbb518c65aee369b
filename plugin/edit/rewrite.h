/* Turns a source into text, block by block: made in parallel, written in the order of the file. */
#pragma once

#include "base/output.h"
#include "base/print.h"
#include "trace/scan.h"

/* The block that a worker is rewriting. */
typedef struct {
    GString *text; /* what to write for the block; empty at first */
    void *scratch; /* the worker's own, zeroed before its first block */
    /* The block's records, after edited_block_list_records. */
    Record *records;
    size_t record_count;
    bool is_last; /* set it in `decide` to leave the rest of the source unread */

    struct {
        size_t number, record_capacity;
        GPtrArray *irregular_values;
    } private;
} EditedBlock;

/* Every step is optional, and may add to the block's text. */
typedef struct {
    const char *step; /* names the work in a progress bar */
    size_t scratch_bytes;
    /* In parallel. Calls block_next until it is false; by default, edited_block_list_records. */
    void (*parse)(void *data, EditedBlock *edited, Block *block);
    /* In the order of the file, one at a time: for what depends on earlier records. */
    bool (*decide)(void *data, EditedBlock *edited, GError **error);
    /* In parallel again. */
    void (*format)(void *data, EditedBlock *edited);
    /* As a worker ends. */
    void (*clear)(void *scratch);
} Rewriter;

void edited_block_list_records(EditedBlock *edited, Block *block);

/* Reads the rest of the source, as scan_source does. `output` may be NULL if there is no text. */
MUST_CHECK bool rewrite_source(const Job *job, Source *source, Output *output,
                               const Rewriter *rewriter, void *data, GError **error);

enum {
    COPY_STEP_BYTES = 32
};

/* Copies text of a chunk, faster than memcpy. It may scribble COPY_STEP_BYTES beyond the end. */
static inline char *copy_chunk_text(char *out, const char *from, const char *to)
{
    char *end = out + (to - from);
    memcpy(out, from, COPY_STEP_BYTES);
    for (ptrdiff_t done = COPY_STEP_BYTES; done < to - from; done += COPY_STEP_BYTES)
        memcpy(out + done, from + done, COPY_STEP_BYTES);
    return end;
}

/* Copies the fields from `first` up to but without `end`, each with the colon before it. */
static inline char *copy_fields(char *out, const Record *record, uint32_t first, uint32_t end)
{
    return copy_chunk_text(out, record_field_text(record, first) - (first > 0),
                           record_field_text(record, end) - 1);
}

/* Appends the record's line as it is, with a newline. */
static inline void text_add_record(GString *text, const Record *record)
{
    char *out = text_reserve(text, record->length + COPY_STEP_BYTES);
    out = copy_chunk_text(out, record->text, record->text + record->length);
    *out++ = '\n';
    text_commit(text, out);
}
