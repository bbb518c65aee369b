/* gzip streams, through ISA-L where it was found and zlib otherwise. */
#pragma once

#include "base/error.h"

enum {
    GZIP_HEADER_BYTES = 24 /* of the members that gzip_compress makes */
};

/*
 * Replaces `text` by one or more gzip members. Members in a row are a gzip file. Each header has an
 * extra field "PR", which other programs pass over: two little-endian 32-bit numbers, the bytes of
 * the member, and those of its text if that ends in a newline or else 0.
 */
void gzip_compress(GString *text);
/* Whether a header is one of those, of whole lines; then its member can be inflated by itself. */
bool gzip_read_sizes(const char header[GZIP_HEADER_BYTES], size_t *member_bytes,
                     size_t *text_bytes);

extern const char gzip_damage_text[];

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
