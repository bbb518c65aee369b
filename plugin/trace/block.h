/* The records of one chunk. Every line is checked, whatever its reader goes on to use. */
#pragma once

#include "trace/index.h"
#include "trace/record.h"
#include "trace/source.h"

typedef struct {
    Chunk chunk;
    const Header *header;

    /* Private. */
    Index index;
    uint32_t line, odd_done, line_start; /* of the next line */
    uint64_t time_max;
    GArray *values;
    bool skips_bad_lines;
    uint32_t bad_count, first_bad_line;
    char *first_fault;
} Block;

/* Indexes the block's chunk, and starts at its first line. */
void block_start(Block *block, const Job *job, const Header *header);
void block_clear(Block *block);

/* For block_next. Converts a line that the index marked; false if it is blank or bad. */
bool block_convert_odd_line(Block *block, Record *record);
/* For block_next. Notes why the line that was just taken is bad. */
void block_reject(Block *block, Record record);

static ALWAYS_INLINE int64_t block_find_thread(const Block *block, const Record *record,
                                               uint32_t application_field)
{
    return header_find_thread(block->header, (uint64_t)record_field(record, application_field),
                              (uint64_t)record_field(record, application_field + 1),
                              (uint64_t)record_field(record, application_field + 2));
}

static ALWAYS_INLINE bool block_check_message(const Block *block, Record *record)
{
    if (record->field_count != MESSAGE_FIELDS)
        return false;
    uint64_t sent = (uint64_t)record_field(record, FIELD_PHYSICAL_SEND);
    uint64_t asked = (uint64_t)record_field(record, FIELD_LOGICAL_RECEIVE);
    uint64_t received = (uint64_t)record_field(record, FIELD_PHYSICAL_RECEIVE);
    uint64_t last = MAX(MAX((uint64_t)record->time, sent), MAX(asked, received));
    int64_t receiver = block_find_thread(block, record, FIELD_RECEIVER_APPLICATION);
    record->last_time = (int64_t)last;
    record->receiver = (uint32_t)receiver;
    return last <= block->time_max && receiver >= 0;
}

static ALWAYS_INLINE bool block_check(const Block *block, Record *record)
{
    if (record->field_count <= FIELD_TIME || record->text[1] != ':')
        return false;
    int64_t thread = block_find_thread(block, record, FIELD_APPLICATION);
    record->kind = (RecordKind)(record->text[0] - '0');
    record->thread = (uint32_t)thread;
    record->last_time = record->time = record_field(record, FIELD_TIME);
    if (thread < 0 || (uint64_t)record->time > block->time_max)
        return false;
    if (record->kind == RECORD_EVENT)
        return record->field_count % 2 == 0;
    if (record->kind == RECORD_STATE) {
        if (record->field_count != STATE_FIELDS)
            return false;
        record->last_time = record_field(record, FIELD_STATE_END);
        /* An end of -1 is Paraver's mark of a state that was never closed. */
        return (uint64_t)record->last_time + 1 <= block->time_max + 1;
    }
    if (record->kind == RECORD_MESSAGE)
        return block_check_message(block, record);
    return record->kind == RECORD_COLLECTIVE;
}

/*
 * Takes the next record; it is valid until the next call. Returns false at the end of the block,
 * and at a bad line unless those are skipped. The scan reports bad lines.
 */
static ALWAYS_INLINE bool block_next(Block *block, Record *record)
{
    while (block->line < block->index.line_count) {
        uint32_t line = block->line++;
        uint32_t line_end = block->index.line_ends[line];
        const int32_t *ends = block->index.field_ends + block->line_start;
        uint32_t field_count = line_end - block->line_start;
        *record = (Record){.field_count = field_count,
                           .text = block->chunk.text + (ends[0] + 1),
                           .length = (uint32_t)(ends[field_count] - ends[0] - 1),
                           .chunk_text = block->chunk.text,
                           .field_ends = ends,
                           .numbers = block->index.numbers + block->line_start};
        block->line_start = line_end;
        if (G_UNLIKELY(line == block->index.odd_lines[block->odd_done])) {
            Record odd = *record;
            if (!block_convert_odd_line(block, &odd))
                continue;
            *record = odd;
            if (!record->values)
                return true;
        }
        if (G_LIKELY(block_check(block, record)))
            return true;
        block_reject(block, *record);
    }
    return false;
}
