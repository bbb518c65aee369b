/* One checked line of a .prv. */
#pragma once

#include "trace/digits.h"
#include "trace/index.h"

typedef enum {
    RECORD_REMARK, /* a comment or communicator among the records; it has only its text */
    RECORD_STATE,
    RECORD_EVENT,
    RECORD_MESSAGE,
    RECORD_COLLECTIVE, /* an old form that Paraver ignores */
} RecordKind;

enum {
    FIELD_CPU = 1,
    FIELD_APPLICATION,
    FIELD_TASK,
    FIELD_THREAD,
    FIELD_TIME,

    FIELD_STATE_END = 6,
    FIELD_STATE,
    STATE_FIELDS,

    FIELD_FIRST_TYPE = 6,

    FIELD_PHYSICAL_SEND = 6,
    FIELD_RECEIVER_CPU,
    FIELD_RECEIVER_APPLICATION,
    FIELD_RECEIVER_TASK,
    FIELD_RECEIVER_THREAD,
    FIELD_LOGICAL_RECEIVE,
    FIELD_PHYSICAL_RECEIVE,
    FIELD_SIZE,
    FIELD_TAG,
    MESSAGE_FIELDS,
};

/* A field's number is converted when it is asked for. */
typedef struct {
    RecordKind kind;
    uint32_t field_count;
    const char *text; /* the line, without trailing space or its end */
    uint32_t length;
    uint32_t thread;   /* an index into the header's threads */
    uint32_t receiver; /* likewise, for a message */
    /* As in the file, but at most HEADER_CPUS_MAX. */
    uint32_t cpu, receiver_cpu;
    bool is_placed; /* each CPU is 0, or in the node of its thread's task */
    /* In the file's unit. `last_time` is a state's end, a message's latest time, or `time`. */
    int64_t time, last_time;

    /* The fields: their text, or for a line with signs or very long numbers, their values. */
    const char *chunk_text;
    const int32_t *field_ends;
    const int64_t *values;
} Record;

/* An indexed line as a remark: its text and fields, unchecked. */
static ALWAYS_INLINE Record record_of_line(const char *text, const Index *index, size_t line)
{
    uint32_t first = index->line_ends[line] & ~INDEX_IRREGULAR;
    uint32_t end = index->line_ends[line + 1] & ~INDEX_IRREGULAR;
    const int32_t *ends = index->field_ends + first;
    return (Record){.field_count = end - first,
                    .text = text + (ends[0] + 1),
                    .length = (uint32_t)(ends[end - first] - ends[0] - 1),
                    .is_placed = true,
                    .chunk_text = text,
                    .field_ends = ends};
}

/* As in Paraver, a value from 2^63 up wraps to a negative one. */
static ALWAYS_INLINE int64_t record_field(const Record *record, uint32_t field)
{
    if (G_UNLIKELY(record->values))
        return record->values[field];
    const int32_t *ends = record->field_ends + field;
    return (int64_t)digits_value(record->chunk_text + ends[1], (uint32_t)(ends[1] - ends[0] - 1));
}

/* Where a field starts, for copying text. For `field_count` it is one beyond the line's end. */
static inline const char *record_field_text(const Record *record, uint32_t field)
{
    return field < record->field_count ? record->chunk_text + record->field_ends[field] + 1
                                       : record->text + record->length + 1;
}
