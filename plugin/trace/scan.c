#include "trace/scan.h"

#include "base/turn.h"

#include <inttypes.h>

enum {
    BLOCKS_PER_WORKER = 8
};

typedef struct {
    const Job *job;
    Source *source;
    const Scanner *scanner;
    void *data;
    Turn turn;
    atomic_bool stopped;

    /* Used in turn. */
    GError *error;
    uint64_t line_count, bad_count, first_bad_line;
    char *first_fault;
} Scan;

/* A fault in the records or under them ends the scan, unless the job skips bad records. */
static bool check_block(Scan *scan, const Block *block)
{
    const char *path = source_path(scan->source);
    uint64_t bad_line = scan->line_count + block->first_bad_line + 1;
    scan->line_count += block->index.line_count;
    if (block->bad_count > 0 && !scan->job->skip_bad_records)
        return fail_at(&scan->error, path, bad_line, "%s; --skip-bad-records leaves such lines out",
                       block->first_fault);
    if (block->bad_count > 0 && scan->bad_count == 0) {
        scan->first_bad_line = bad_line;
        scan->first_fault = g_strdup(block->first_fault);
    }
    scan->bad_count += block->bad_count;
    if (!block->chunk.fault)
        return true;
    if (!scan->job->skip_bad_records)
        return fail_at(&scan->error, path, scan->line_count + 1, "%s", block->chunk.fault);
    job_note(scan->job, "%s:%" PRIu64 ": left out what could not be read from here: %s", path,
             scan->line_count + 1, block->chunk.fault);
    return true;
}

static bool commit_block(Scan *scan, void *scratch, const Block *block)
{
    const Scanner *scanner = scan->scanner;
    if (scan->stopped)
        return false;
    scan->stopped = !check_block(scan, block) || !pool_check(scan->job->pool, &scan->error) ||
                    (scanner->commit && !scanner->commit(scan->data, scratch, block, &scan->error));
    job_progress(scan->job, scanner->step, block->chunk.fraction);
    return !scan->stopped;
}

static void scan_work(Scan *scan)
{
    const Scanner *scanner = scan->scanner;
    g_autofree void *scratch = g_malloc0(scanner->scratch_bytes);
    Block block = {0};
    while (!scan->stopped && source_next(scan->source, &block.chunk)) {
        block_start(&block, scan->job, source_header(scan->source));
        scanner->parse(scan->data, scratch, &block);
        turn_wait(&scan->turn, block.chunk.number);
        bool committed = commit_block(scan, scratch, &block);
        turn_pass(&scan->turn);
        if (committed && scanner->finish)
            scanner->finish(scan->data, scratch);
    }
    block_clear(&block);
    if (scanner->clear) {
#pragma omp critical(scan_clear)
        scanner->clear(scan->data, scratch);
    }
}

bool scan_source(const Job *job, Source *source, const Scanner *scanner, void *data, GError **error)
{
    Scan scan = {job, source, scanner, data, TURN_INIT};
    scan.line_count = source_header(source)->line_count;
    size_t useful_workers = source_size_estimate(source) / job->block_bytes / BLOCKS_PER_WORKER + 1;
#pragma omp parallel num_threads((int)MIN(useful_workers, (size_t)job->workers))
    scan_work(&scan);

    g_autofree char *first_fault = scan.first_fault;
    if (scan.error) {
        g_propagate_error(error, scan.error);
        return false;
    }
    if (scan.bad_count > 0)
        job_note(job, "%s: left out %" PRIu64 " bad record%s; the first is line %" PRIu64 ": %s",
                 source_path(source), scan.bad_count, scan.bad_count == 1 ? "" : "s",
                 scan.first_bad_line, first_fault);
    return true;
}
