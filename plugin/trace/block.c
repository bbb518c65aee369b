#include "trace/block.h"

#include <inttypes.h>

enum {
    QUOTED_BYTES_MAX = 40,
    LOCATIONS_PER_THREAD = 8,
    LOCATIONS_MIN = 1 << 10,
    LOCATIONS_MAX = 1 << 14,
};

void block_start(Block *block, const Job *job, const Header *header)
{
    block->header = header;
    block->time_max = (uint64_t)(INT64_MAX / header->tick_ns) - 1;
    block->next_line = block->bad_count = 0;
    g_clear_pointer(&block->first_fault, g_free);
    if (!block->values) {
        block->values = g_array_new(FALSE, FALSE, sizeof(int64_t));
        uint32_t wanted = header->thread_count * LOCATIONS_PER_THREAD;
        int bits = (int)g_bit_storage(CLAMP(wanted, LOCATIONS_MIN, LOCATIONS_MAX) - 1);
        block->locations = g_new0(Location, (1 << bits) + 1);
        block->location_shift = 64 - bits;
    }
    index_build(&block->index, block->chunk.text, block->chunk.length, job->vector);
}

void block_clear(Block *block)
{
    chunk_clear(&block->chunk);
    index_clear(&block->index);
    g_clear_pointer(&block->values, g_array_unref);
    g_clear_pointer(&block->locations, g_free);
    g_clear_pointer(&block->first_fault, g_free);
}

static bool cpu_suits(const Header *header, uint32_t thread, uint32_t cpu)
{
    uint32_t node = header->tasks[header->thread_tasks[thread]].node - 1;
    return cpu == 0 || (node < header->node_count &&
                        cpu - 1 - header->nodes[node].first_cpu < header->nodes[node].cpu_count);
}

static ALWAYS_INLINE int64_t find_thread(const Block *block, const Record *record,
                                         uint32_t cpu_field)
{
    return header_find_thread(block->header, (uint64_t)record_field(record, cpu_field + 1),
                              (uint64_t)record_field(record, cpu_field + 2),
                              (uint64_t)record_field(record, cpu_field + 3));
}

const Location *block_convert_location(Block *block, const int32_t *field_ends,
                                       const int64_t *values)
{
    uint64_t digits[2] = {0};
    Location *entry = values ? NULL : block_location_entry(block, field_ends, digits);
    if (entry) {
        /* Two locations with one hash share a pair of entries. */
        Location *partner = &block->locations[(entry - block->locations) ^ 1];
        if (memcmp(partner->digits, digits, sizeof digits) == 0)
            return partner;
        if (entry->digits[1])
            *partner = *entry;
    } else {
        entry = &block->locations[(UINT64_MAX >> block->location_shift) + 1];
    }
    Record fields = {.chunk_text = block->chunk.text, .field_ends = field_ends, .values = values};
    int64_t thread = find_thread(block, &fields, 0);
    uint64_t written_cpu = (uint64_t)record_field(&fields, 0);
    uint32_t cpu = (uint32_t)MIN(written_cpu, HEADER_CPUS_MAX);
    *entry = (Location){{digits[0], digits[1]},
                        (int32_t)thread,
                        cpu,
                        thread >= 0 && cpu_suits(block->header, (uint32_t)thread, cpu)};
    return entry;
}

/* Takes `fault`. */
static void note_bad_line(Block *block, uint32_t line, char *fault)
{
    if (block->bad_count++ == 0) {
        block->first_bad_line = line;
        block->first_fault = g_steal_pointer(&fault);
    }
    g_free(fault);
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

static char *describe_unknown_thread(const Block *block, const Record *record, uint32_t cpu_field)
{
    if (find_thread(block, record, cpu_field) >= 0)
        return NULL;
    return g_strdup_printf("thread %" PRId64 ".%" PRId64 ".%" PRId64 " is not in the header",
                           record_field(record, cpu_field + 1), record_field(record, cpu_field + 2),
                           record_field(record, cpu_field + 3));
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
    char *fault = describe_unknown_thread(block, record, FIELD_CPU);
    if (!fault && kind == RECORD_MESSAGE)
        fault = describe_unknown_thread(block, record, FIELD_RECEIVER_CPU);
    return fault ? fault : g_strdup("a time is negative or beyond 2^63 ns");
}

static bool reject(Block *block, uint32_t line, const Record *record)
{
    note_bad_line(block, line, block->bad_count ? NULL : describe_fault(block, record));
    return false;
}

void block_reject_line(Block *block, uint32_t line)
{
    Record record = record_of_line(block->chunk.text, &block->index, line);
    reject(block, line, &record);
}

bool block_read_irregular_line(Block *block, uint32_t line, Record *record)
{
    *record = record_of_line(block->chunk.text, &block->index, line);
    while (record->length > 0 && g_ascii_isspace(record->text[record->length - 1]))
        record->length--;
    if (record->length == 0)
        return false;
    if (*record->text == '#' || (header_is_remark(*record->text) && record->text[1] == ':'))
        return true;
    int64_t *values = (int64_t *)g_array_set_size(block->values, record->field_count)->data;
    for (uint32_t field = 0; field < record->field_count; field++) {
        const char *at = record_field_text(record, field);
        const char *end = record_field_text(record, field + 1) - 1;
        const char *fault = convert_number(at, end, &values[field]);
        if (fault) {
            g_autofree char *raw = g_strndup(at, MIN(end - at, QUOTED_BYTES_MAX));
            g_autofree char *shown = g_strescape(raw, NULL);
            note_bad_line(block, line,
                          g_strdup_printf("field %u, '%s', %s", field + 1, shown, fault));
            return false;
        }
    }
    record->values = values;
    return block_check(block, record) || reject(block, line, record);
}
