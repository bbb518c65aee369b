/* Reads the records of one thread's file, a block at a time. */
#pragma once

#include "base/error.h"
#include "record/raw.h"

typedef struct {
    RawKind kind;
    int64_t time_ns; /* on the node's clock */
    int count;
    int64_t values[RAW_VALUES_MAX]; /* those that it lacks are 0, up to RAW_VALUES_ZEROED */
    char text[RAW_TEXT_MAX + 1];
} RawRecord;

enum {
    RAW_VALUES_ZEROED = 8
};

/* `is_empty` is set for the file of a thread that was killed as it began. */
MUST_CHECK bool raw_read_header(const char *path, RawHeader *header, bool *is_empty,
                                GError **error);

/* Returns false for a record that makes no sense. */
typedef bool (*RawVisitor)(void *data, const RawRecord *record);
MUST_CHECK bool raw_read_records(const char *path, const RawHeader *header, RawVisitor visit,
                                 void *data, GError **error);
