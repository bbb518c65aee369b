/* gzip streams, through ISA-L where it was found and zlib otherwise. */
#pragma once

#include "base/error.h"

/* Replaces `text` by one or more gzip members. Members in a row are a gzip file. */
void gzip_compress(GString *text);

typedef struct Inflater Inflater;

typedef struct {
    const char *in;
    size_t in_bytes;
    char *out;
    size_t out_bytes;
} InflaterBuffers;

Inflater *inflater_new(void);
void inflater_free(Inflater *inflater);
/* Inflates some input and moves the buffers on. Returns what is wrong with the data, or NULL. */
MUST_CHECK const char *inflater_step(Inflater *inflater, InflaterBuffers *buffers);
/* Whether the input so far ends with a whole member. */
bool inflater_is_between_members(const Inflater *inflater);
