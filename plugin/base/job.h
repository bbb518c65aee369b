/* What one run of a command may use, and how the library reaches its user. */
#pragma once

#include "base/pool.h"
#include "base/vector.h"

typedef struct Job {
    int workers;
    Pool *pool;
    size_t block_bytes; /* of trace text, read at a time */
    VectorPath vector;
    bool skip_bad_records;
    struct Ranks *ranks; /* NULL outside MPI; see base/ranks.h */

    /* Either may be NULL. Calls come from any worker, but one at a time. */
    void (*on_note)(void *listener, const char *message);
    void (*on_progress)(void *listener, const char *step, double fraction);
    void *listener;

    struct JobRecords *records;
} Job;

/*
 * 0 takes the default: the CPUs that the process may use, and half of its memory. The job has fewer
 * workers if their buffers would not fit.
 */
Job *job_new(int workers, size_t memory_bytes);
/* Likewise, for one of the ranks, which share their node. */
Job *job_new_for_rank(struct Ranks *ranks, int workers, size_t memory_bytes);
/* Free the job last: traces and results live in its pool. */
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* The workers worth starting for so many small steps (records, bursts, segments). */
int job_workers_for(const Job *job, size_t steps);

/* How many of so many like things, such as threads, a worker should take at a time. */
static inline int job_chunk_for(const Job *job, uint32_t count)
{
    return (int)(count / 64 / (uint32_t)job->workers + 1);
}

/* Tells the user something that is not an error. */
void job_note(const Job *job, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A step's last call has fraction 1. */
void job_progress(const Job *job, const char *step, double fraction);

/* No output of the job may replace a file that was added as an input. */
void job_add_input(Job *job, const char *path);
void job_remove_input(Job *job, const char *path);
bool job_has_input(const Job *job, const char *path);

/* Names a file that must not outlive a process that ends abruptly. Thread-safe. */
void job_add_temporary(const Job *job, const char *path);
/* Removes those that still exist. Safe in a signal handler. */
void job_remove_temporaries(const Job *job);

/* Keeps what was read from a file until the job ends, so that it is read once. */
void job_keep(const Job *job, const char *key, void *value, GDestroyNotify release);
/* What was kept under the key, or NULL. */
void *job_find_kept(const Job *job, const char *key);
