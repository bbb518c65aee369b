/* The records of one chunk. Every line is checked, whatever its reader goes on to use. */
#pragma once

#include "trace/index.h"
#include "trace/record.h"
#include "trace/source.h"

/* What the four fields "cpu:application:task:thread" say. */
typedef struct {
    uint64_t digits[2]; /* their last 16 bytes, through digits_mask */
    int32_t thread;     /* -1 if the header has none such */
    uint32_t cpu;
    bool is_placed;
} Location;

typedef struct {
    Chunk chunk;
    const Header *header;
    Index index;
    uint32_t next_line;
    uint64_t time_max;
    GArray *values; /* of the latest irregular line */

    /* A cache, by a hash of the text. One more entry at the end serves text that is too long. */
    Location *locations;
    int location_shift;

    uint32_t bad_count, first_bad_line;
    char *first_fault;
} Block;

/* Indexes the block's chunk, and starts at its first line. */
void block_start(Block *block, const Job *job, const Header *header);
void block_clear(Block *block);

/* The slow paths of block_next. The first returns false for a line that is blank or bad. */
bool block_read_irregular_line(Block *block, uint32_t line, Record *record);
void block_reject_line(Block *block, uint32_t line);
const Location *block_convert_location(Block *block, const int32_t *field_ends,
                                       const int64_t *values);

/* Sets `digits` from the four fields at `ends`, and gives their entry; NULL if they are too long.
 */
static ALWAYS_INLINE Location *block_location_entry(const Block *block, const int32_t *ends,
                                                    uint64_t digits[2])
{
    uint32_t length = (uint32_t)(ends[4] - ends[0] - 1);
    if (G_UNLIKELY(length > 16))
        return NULL;
    const char *end = block->chunk.text + ends[4];
    digits[0] = load_word(end - 16) & load_word(digits_mask(length));
    digits[1] = load_word(end - 8) & load_word(digits_mask(length) + 8);
    uint64_t hash = ((digits[0] >> 28 | digits[0] << 36) ^ digits[1]) * 0x9e3779b97f4a7c15U;
    return &block->locations[hash >> block->location_shift];
}

/* Valid until the next call. */
static ALWAYS_INLINE const Location *block_locate(Block *block, const Record *record,
                                                  uint32_t cpu_field)
{
    const int32_t *ends = record->field_ends + cpu_field;
    if (G_UNLIKELY(record->values))
        return block_convert_location(block, ends, record->values + cpu_field);
    uint64_t digits[2];
    const Location *entry = block_location_entry(block, ends, digits);
    if (G_LIKELY(entry && entry->digits[0] == digits[0] && entry->digits[1] == digits[1]))
        return entry;
    return block_convert_location(block, ends, NULL);
}

static ALWAYS_INLINE bool block_check_message(Block *block, Record *record)
{
    if (record->field_count != MESSAGE_FIELDS)
        return false;
    uint64_t sent = (uint64_t)record_field(record, FIELD_PHYSICAL_SEND);
    uint64_t asked = (uint64_t)record_field(record, FIELD_LOGICAL_RECEIVE);
    uint64_t received = (uint64_t)record_field(record, FIELD_PHYSICAL_RECEIVE);
    uint64_t last = MAX(MAX((uint64_t)record->time, sent), MAX(asked, received));
    const Location *receiver = block_locate(block, record, FIELD_RECEIVER_CPU);
    record->last_time = (int64_t)last;
    record->receiver = (uint32_t)receiver->thread;
    record->receiver_cpu = receiver->cpu;
    record->is_placed &= receiver->is_placed;
    return last <= block->time_max && receiver->thread >= 0;
}

/* Fills in the rest of a record that has its fields. False if it is bad. */
static ALWAYS_INLINE bool block_check(Block *block, Record *record)
{
    if (G_UNLIKELY(record->field_count <= FIELD_TIME || record->text[1] != ':'))
        return false;
    const Location *location = block_locate(block, record, FIELD_CPU);
    record->kind = (RecordKind)(record->text[0] - '0');
    record->thread = (uint32_t)location->thread;
    record->cpu = location->cpu;
    record->is_placed = location->is_placed;
    record->last_time = record->time = record_field(record, FIELD_TIME);
    if (G_UNLIKELY(location->thread < 0 || (uint64_t)record->time > block->time_max))
        return false;
    if (record->kind == RECORD_EVENT)
        return record->field_count % 2 == 0;
    if (record->kind == RECORD_STATE) {
        if (G_UNLIKELY(record->field_count != STATE_FIELDS))
            return false;
        record->last_time = record_field(record, FIELD_STATE_END);
        /* An end of -1 is Paraver's mark of a state that was never closed. */
        return (uint64_t)record->last_time + 1 <= block->time_max + 1;
    }
    if (record->kind == RECORD_MESSAGE)
        return block_check_message(block, record);
    return record->kind == RECORD_COLLECTIVE;
}

/* For a line that is not irregular. Notes a bad one, and returns false. */
static ALWAYS_INLINE bool block_read_regular_line(Block *block, uint32_t line, Record *record)
{
    *record = record_of_line(block->chunk.text, &block->index, line);
    if (G_LIKELY(block_check(block, record)))
        return true;
    block_reject_line(block, line);
    return false;
}

/*
 * Takes the next record; it is valid until the next call. Returns false at the end of the block.
 * It passes over bad lines, which the scan reports.
 */
static ALWAYS_INLINE bool block_next(Block *block, Record *record)
{
    while (block->next_line < block->index.line_count) {
        uint32_t line = block->next_line++;
        if (G_LIKELY(!index_is_irregular(&block->index, line))) {
            if (block_read_regular_line(block, line, record))
                return true;
            continue;
        }
        /* A copy, so that the caller's record can stay in registers. */
        Record irregular;
        if (block_read_irregular_line(block, line, &irregular)) {
            *record = irregular;
            return true;
        }
    }
    return false;
}
