/* One checked line of a .prv. */
#pragma once

#include "trace/digits.h"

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

typedef struct {
    RecordKind kind;
    uint32_t field_count;
    const char *text; /* the line, without trailing space or its end */
    uint32_t length;
    uint32_t thread;   /* an index into the header's threads */
    uint32_t receiver; /* likewise, for a message */
    /* In the file's unit. `last_time` is a state's end, a message's latest time, or `time`. */
    int64_t time, last_time;

    const char *chunk_text; /* private from here on */
    const int32_t *field_ends;
    const uint32_t *numbers;
    const int64_t *values; /* of a line with signs or very long numbers, converted already */
} Record;

/* As in Paraver, a value from 2^63 up wraps to a negative one. */
static ALWAYS_INLINE int64_t record_field(const Record *record, uint32_t field)
{
    uint32_t number = record->numbers[field];
    if (G_LIKELY(number < NUMBER_IS_PARTIAL))
        return number;
    if (G_UNLIKELY(record->values))
        return record->values[field];
    int32_t end = record->field_ends[field + 1] - 8;
    int32_t count = end - record->field_ends[field] - 1;
    uint64_t high = digits_value(record->chunk_text + end, count);
    if (G_UNLIKELY(count > 8))
        high += digits_value(record->chunk_text + end - 8, count - 8) * 100000000ULL;
    return (int64_t)(high * 100000000 + (number - NUMBER_IS_PARTIAL));
}

/* Where a field starts, for copying text. For `field_count` it is one beyond the line's end. */
static inline const char *record_field_text(const Record *record, uint32_t field)
{
    return field < record->field_count ? record->chunk_text + record->field_ends[field] + 1
                                       : record->text + record->length + 1;
}
