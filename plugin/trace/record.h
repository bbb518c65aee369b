/* One checked line of a .prv. Its numbers are converted only when they are asked for. */
#pragma once

#include "base/error.h"

#include <string.h>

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
    const int64_t *values; /* of a line with signs or very long numbers, converted already */
} Record;

/* The value of the `count` digits, 1 to 8, before `end`. Reads the 8 bytes before `end`. */
static inline uint64_t digits_value(const char *end, int32_t count)
{
    uint64_t word;
    memcpy(&word, end - 8, sizeof word);
    word = GUINT64_FROM_LE(word) & 0x0f0f0f0f0f0f0f0fU << (64 - 8 * count);
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ffU;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffffU;
    return word * (10000ULL << 32 | 1) >> 32;
}

/* As in Paraver, a value from 2^63 up wraps to a negative one. */
static ALWAYS_INLINE int64_t record_field(const Record *record, uint32_t field)
{
    if (G_UNLIKELY(record->values))
        return record->values[field];
    int32_t end = record->field_ends[field + 1];
    int32_t count = end - record->field_ends[field] - 1;
    const char *at = record->chunk_text + end;
    if (count <= 8)
        return (int64_t)digits_value(at, count);
    uint64_t high = G_LIKELY(count <= 16)
                        ? digits_value(at - 8, count - 8)
                        : digits_value(at - 16, count - 16) * 100000000 + digits_value(at - 8, 8);
    return (int64_t)(high * 100000000 + digits_value(at, 8));
}

/* Where a field starts, for copying text. For `field_count` it is one beyond the line's end. */
static inline const char *record_field_text(const Record *record, uint32_t field)
{
    return field < record->field_count ? record->chunk_text + record->field_ends[field] + 1
                                       : record->text + record->length + 1;
}
