#include "trace/scan.h"

#include "base/ranks.h"
#include "base/turn.h"

#include <inttypes.h>

enum {
    BLOCKS_PER_WORKER = 8,
    FAULT_BYTES = 256,
};

/* What one rank found. Its lines count from the start of its share. */
typedef struct {
    uint64_t line_count;
    uint64_t bad_count, first_bad_line;
    uint64_t unread_line; /* where the source gave out, or 0 */
    char first_fault[FAULT_BYTES], source_fault[FAULT_BYTES];
} Faults;

typedef struct {
    const Job *job;
    Source *source;
    const Scanner *scanner;
    void *data;
    Turn turn;
    atomic_bool stopped;

    /* Used in turn. */
    GError *error;
    Faults found;
} Scan;

/* Adds the faults of the text that follows. */
static void faults_add(Faults *found, const Faults *more)
{
    if (more->bad_count > 0 && found->bad_count == 0) {
        found->first_bad_line = found->line_count + more->first_bad_line;
        g_strlcpy(found->first_fault, more->first_fault, FAULT_BYTES);
    }
    if (more->unread_line && !found->unread_line) {
        found->unread_line = found->line_count + more->unread_line;
        g_strlcpy(found->source_fault, more->source_fault, FAULT_BYTES);
    }
    found->bad_count += more->bad_count;
    found->line_count += more->line_count;
}

/* A bad record, or a failure to read or inflate, ends the scan, unless the job skips bad records.
 */
static bool check_block(Scan *scan, const Block *block)
{
    uint64_t lines = block->index.line_count;
    if (block->bad_count == 0 && !block->chunk.fault) {
        scan->found.line_count += lines;
        return true;
    }
    Faults more = {lines, block->bad_count, block->first_bad_line + 1,
                   block->chunk.fault ? lines + 1 : 0};
    g_strlcpy(more.first_fault, block->first_fault ? block->first_fault : "", FAULT_BYTES);
    g_strlcpy(more.source_fault, block->chunk.fault ? block->chunk.fault : "", FAULT_BYTES);
    faults_add(&scan->found, &more);
    return scan->job->skip_bad_records;
}

static Faults faults_of_file(const Scan *scan)
{
    Faults whole = {source_header(scan->source)->line_count}, share;
    if (source_share_count(scan->source) == 1) {
        faults_add(&whole, &scan->found);
        return whole;
    }
    g_autoptr(Parcels) shares = ranks_share(scan->job, &scan->found, sizeof scan->found);
    for (int rank = 0; rank < shares->count; rank++)
        if (parcel_take(&shares->at[rank], &share, sizeof share))
            faults_add(&whole, &share);
    return whole;
}

static bool report_faults(const Job *job, const char *path, const Faults *found, GError **error)
{
    bool bad_comes_first =
        found->bad_count > 0 && (!found->unread_line || found->first_bad_line < found->unread_line);
    if (!job->skip_bad_records && bad_comes_first)
        return fail_at(error, path, found->first_bad_line,
                       "%s; --skip-bad-records leaves such lines out", found->first_fault);
    if (!job->skip_bad_records && found->unread_line)
        return fail_at(error, path, found->unread_line, "%s", found->source_fault);
    if (found->bad_count > 0)
        job_note(job, "%s: left out %" PRIu64 " bad record%s; the first is line %" PRIu64 ": %s",
                 path, found->bad_count, found->bad_count == 1 ? "" : "s", found->first_bad_line,
                 found->first_fault);
    if (found->unread_line)
        job_note(job, "%s:%" PRIu64 ": left out what could not be read from here: %s", path,
                 found->unread_line, found->source_fault);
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

/* Joins the other workers in each pause before `fraction`. Every worker comes to every pause. */
static void pause_before(const Scan *scan, double fraction, size_t *pauses_done)
{
    static const double pauses[] = {SCAN_FIRST_PAUSE, 0.125, 0.5, 0.8, 1};
    while (scan->scanner->pause && pauses[*pauses_done] < MIN(fraction, 1)) {
#pragma omp barrier
        scan->scanner->pause(scan->data, pauses[++*pauses_done]);
    }
}

static void scan_work(Scan *scan)
{
    const Scanner *scanner = scan->scanner;
    g_autofree void *scratch = g_malloc0(scanner->scratch_bytes);
    Block block = {0};
    size_t pauses_done = 0;
    while (!scan->stopped && source_next(scan->source, &block.chunk)) {
        block_start(&block, scan->job, source_header(scan->source));
        scanner->parse(scan->data, scratch, &block);
        pause_before(scan, block.chunk.fraction, &pauses_done);
        turn_wait(&scan->turn, block.chunk.number);
        bool committed = commit_block(scan, scratch, &block);
        turn_pass(&scan->turn);
        if (committed && scanner->finish)
            scanner->finish(scan->data, scratch);
    }
    pause_before(scan, 1, &pauses_done);
    block_clear(&block);
    if (scanner->clear) {
#pragma omp critical(scan_clear)
        scanner->clear(scan->data, scratch);
    }
}

bool scan_source(const Job *job, Source *source, const Scanner *scanner, void *data, GError **error)
{
    Scan scan = {job, source, scanner, data, TURN_INIT};

    size_t useful_workers = source_size_estimate(source) / job->block_bytes / BLOCKS_PER_WORKER + 1;
#pragma omp parallel num_threads((int)MIN(useful_workers, (size_t)job->workers))
    scan_work(&scan);

    if (scan.error) {
        g_propagate_error(error, scan.error);
        return false;
    }
    Faults found = faults_of_file(&scan);
    return ranks_check(job, error) && report_faults(job, source_path(source), &found, error);
}
