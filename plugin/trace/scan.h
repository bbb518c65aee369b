/* The one reader: takes a source through its workers, block by block. */
#pragma once

#include "trace/block.h"

#define SCAN_FIRST_PAUSE (1.0 / 32)

/* Each worker has `scratch_bytes` of its own, zeroed at first. Only `parse` is required. */
typedef struct {
    const char *step; /* names the work in a progress bar */
    size_t scratch_bytes;
    /* In parallel. Calls block_next until it returns false. */
    void (*parse)(void *data, void *scratch, Block *block);
    /* In the order of the file, one at a time; unless the job skips them, never for a block with a
     * bad line, or after one. */
    bool (*commit)(void *data, void *scratch, const Block *block, GError **error);
    /* In parallel again, after a commit that succeeded. */
    void (*finish)(void *data, void *scratch);
    /* As a worker ends; one at a time. */
    void (*clear)(void *data, void *scratch);
    /*
     * At a few points, by all workers at once and with no block under way, so it may use `omp for`.
     * The next pause, or the end, comes at `next_fraction` of the source.
     */
    void (*pause)(void *data, double next_fraction);
} Scanner;

/*
 * Reads the rest of the source. Fails with the first fault in the file, whatever the worker count.
 * If the job skips bad records, it notes how many instead.
 */
MUST_CHECK bool scan_source(const Job *job, Source *source, const Scanner *scanner, void *data,
                            GError **error);
