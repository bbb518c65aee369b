#include "trace/block.h"

#include <inttypes.h>

enum {
    QUOTED_BYTES_MAX = 40
};

void block_start(Block *block, const Job *job, const Header *header)
{
    block->header = header;
    block->skips_bad_lines = job->skip_bad_records;
    block->time_max = (uint64_t)(INT64_MAX / header->tick_ns) - 1;
    block->line = block->odd_done = block->line_start = block->bad_count = 0;
    g_clear_pointer(&block->first_fault, g_free);
    if (!block->values)
        block->values = g_array_new(FALSE, FALSE, sizeof(int64_t));
    index_build(&block->index, block->chunk.text, block->chunk.length, job->vector);
}

void block_clear(Block *block)
{
    chunk_clear(&block->chunk);
    index_clear(&block->index);
    g_clear_pointer(&block->values, g_array_unref);
    g_clear_pointer(&block->first_fault, g_free);
}

/* Takes `fault`. */
static void note_bad_line(Block *block, char *fault)
{
    if (block->bad_count++ == 0) {
        block->first_bad_line = block->line - 1;
        block->first_fault = g_steal_pointer(&fault);
    }
    g_free(fault);
    if (!block->skips_bad_lines)
        block->line = block->index.line_count;
}

/* Returns what is wrong with the number, or NULL. */
static const char *convert_number(const char *at, const char *end, int64_t *value)
{
    bool negative = at < end && *at == '-';
    if (at + negative == end)
        return "is empty";
    uint64_t size = 0;
    for (at += negative; at < end; at++) {
        if (!g_ascii_isdigit(*at))
            return "is not a whole number";
        if (__builtin_mul_overflow(size, 10, &size) ||
            __builtin_add_overflow(size, *at - '0', &size) || (negative && size > 1ULL << 63))
            return "does not fit in 64 bits";
    }
    *value = (int64_t)(negative ? -size : size);
    return NULL;
}

bool block_convert_odd_line(Block *block, Record *record)
{
    block->odd_done++;
    while (record->length > 0 && g_ascii_isspace(record->text[record->length - 1]))
        record->length--;
    if (record->length == 0)
        return false;
    if (*record->text == '#' || (header_is_remark(*record->text) && record->text[1] == ':'))
        return true;
    int64_t *values = (int64_t *)g_array_set_size(block->values, record->field_count)->data;
    uint32_t *numbers = block->index.numbers + (block->line_start - record->field_count);
    for (uint32_t field = 0; field < record->field_count; field++) {
        numbers[field] = NUMBER_IS_PARTIAL;
        const char *at = record_field_text(record, field);
        const char *end = record_field_text(record, field + 1) - 1;
        const char *fault = convert_number(at, end, &values[field]);
        if (fault) {
            g_autofree char *raw = g_strndup(at, MIN(end - at, QUOTED_BYTES_MAX));
            g_autofree char *shown = g_strescape(raw, NULL);
            note_bad_line(block, g_strdup_printf("field %u, '%s', %s", field + 1, shown, fault));
            return false;
        }
    }
    record->values = values;
    return true;
}

static char *describe_unknown_thread(const Block *block, const Record *record, uint32_t field)
{
    if (block_find_thread(block, record, field) >= 0)
        return NULL;
    return g_strdup_printf("thread %" PRId64 ".%" PRId64 ".%" PRId64 " is not in the header",
                           record_field(record, field), record_field(record, field + 1),
                           record_field(record, field + 2));
}

static char *describe_fault(const Block *block, const Record *record)
{
    int64_t kind = record_field(record, 0);
    uint32_t count = record->field_count;
    if (kind < RECORD_STATE || kind > RECORD_COLLECTIVE || (count > 1 && record->text[1] != ':'))
        return g_strdup("unknown kind of record: a line must start with 1:, 2:, 3: or 4:");
    if (kind == RECORD_STATE && count != STATE_FIELDS)
        return g_strdup_printf("a state has %d fields, but this one has %u", STATE_FIELDS, count);
    if (kind == RECORD_MESSAGE && count != MESSAGE_FIELDS)
        return g_strdup_printf("a message has %d fields, but this one has %u", MESSAGE_FIELDS,
                               count);
    if (count <= FIELD_TIME)
        return g_strdup("the record stops before its time");
    if (kind == RECORD_EVENT && count % 2 != 0)
        return g_strdup("an event type has no value: the line is cut short or lacks a field");
    char *fault = describe_unknown_thread(block, record, FIELD_APPLICATION);
    if (!fault && kind == RECORD_MESSAGE)
        fault = describe_unknown_thread(block, record, FIELD_RECEIVER_APPLICATION);
    return fault ? fault : g_strdup("a time is negative or beyond 2^63 ns");
}

void block_reject(Block *block, Record record)
{
    note_bad_line(block, block->bad_count ? NULL : describe_fault(block, &record));
}
