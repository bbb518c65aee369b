/* A .prv or .prv.gz, handed out as numbered chunks of whole lines. */
#pragma once

#include "base/job.h"
#include "trace/header.h"

enum {
    SOURCE_LINE_BYTES_MAX = 64 << 20,
    /* This many bytes before and after a chunk's text may be read. */
    CHUNK_MARGIN_BYTES = 64,
};

typedef struct {
    size_t number;
    const char *text; /* ends in a newline, unless it is empty */
    size_t length;
    double fraction; /* of the source that is done with this chunk */
    /* Why nothing can be read after `text`, or NULL. The caller names the line. */
    const char *fault;

    char *buffer; /* holds `text` and its margins */
    size_t capacity;
} Chunk;

typedef struct Source Source;

/* Reads up to the first record, and makes the file an input of the job. Pipes work too. */
MUST_CHECK Source *source_open(Job *job, const char *path, GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

const char *source_path(const Source *source);
const Header *source_header(const Source *source);
/* About how many bytes of records there are; SIZE_MAX for a pipe. */
size_t source_size_estimate(const Source *source);

/* Whether two sources were opened on one file, which did not change in between. */
bool source_is_same(const Source *source, const Source *other);

/*
 * Before the first chunk: keeps only one of `count` runs of chunks. To reach its run, a share of a
 * compressed file that we did not write inflates all that comes before. A pipe goes to the first
 * share whole.
 */
void source_keep_share(Source *source, int share, int count);
/* 1 unless source_keep_share divided it. */
int source_share_count(const Source *source);

typedef struct {
    uint64_t file_bytes;
    uint64_t begin, end; /* in the text; each share should begin where the one before it ends */
} SourceExtent;

/* After the last chunk: what this share was. */
SourceExtent source_extent(const Source *source);

/* Fills a zeroed or used chunk; false at the end. Thread-safe. Numbers run from 0 without gaps. */
MUST_CHECK bool source_next(Source *source, Chunk *chunk);
void chunk_clear(Chunk *chunk);
