#include "base/job.h"

#include "base/ranks.h"

#include <omp.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 256 << 10,
    STEPS_PER_WORKER = 30000,
    /* A worker's text, index and output take some 2 MB, and it maps spilled pages quickly. */
    LIMIT_BYTES_PER_WORKER = 32 << 20,
    WORKERS_AT_ANY_LIMIT = 2,
};

typedef struct {
    dev_t device;
    ino_t inode;
} FileIdentity;

typedef struct Temporary {
    struct Temporary *next;
    char path[];
} Temporary;

struct JobRecords {
    GArray *inputs;                 /* of FileIdentity */
    Temporary *_Atomic temporaries; /* only ever grows, so that it needs no lock */
    GData *kept;
};

/* The tightest limit from `group` up to the root of its hierarchy. */
static uint64_t cgroup_limit(const char *root, const char *group, const char *file)
{
    g_autofree char *path = g_build_filename(root, group, file, NULL);
    g_autofree char *text = NULL;
    uint64_t limit = UINT64_MAX;
    if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
        limit = g_ascii_strtoull(text, NULL, 10);
    g_autofree char *parent = g_path_get_dirname(group);
    uint64_t above = strcmp(parent, group) != 0 ? cgroup_limit(root, parent, file) : UINT64_MAX;
    return MIN(limit, above);
}

static uint64_t allowed_memory_bytes(void)
{
    uint64_t allowed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    struct rlimit data;
    if (getrlimit(RLIMIT_DATA, &data) == 0)
        allowed = MIN(allowed, data.rlim_cur);
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return allowed;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *version1 = strstr(*line, ":memory:");
        uint64_t limit = UINT64_MAX;
        if (version1)
            limit = cgroup_limit("/sys/fs/cgroup/memory", version1 + strlen(":memory:"),
                                 "memory.limit_in_bytes");
        else if (g_str_has_prefix(*line, "0::"))
            limit = cgroup_limit("/sys/fs/cgroup", *line + strlen("0::"), "memory.max");
        allowed = MIN(allowed, limit);
    }
    return allowed;
}

Job *job_new_for_rank(Ranks *ranks, int workers, size_t memory_bytes)
{
    int node_share = (int)sysconf(_SC_NPROCESSORS_ONLN) / ranks->count_on_node;
    Job *job =
        job_new(workers ? workers : CLAMP(node_share, 1, omp_get_num_procs()),
                memory_bytes ? memory_bytes : allowed_memory_bytes() / 2 / ranks->count_on_node);
    job->ranks = ranks;
    return job;
}

Job *job_new(int workers, size_t memory_bytes)
{
    Job *job = g_new0(Job, 1);
    size_t limit_bytes = memory_bytes ? memory_bytes : allowed_memory_bytes() / 2;
    size_t affordable = MAX(limit_bytes / LIMIT_BYTES_PER_WORKER, WORKERS_AT_ANY_LIMIT);
    job->workers = (int)MIN((size_t)(workers ? workers : omp_get_num_procs()), affordable);
    job->pool = pool_new(limit_bytes);
    job->block_bytes = BLOCK_BYTES;
    job->vector = vector_default();
    job->records = g_new0(struct JobRecords, 1);
    job->records->inputs = g_array_new(FALSE, FALSE, sizeof(FileIdentity));
    return job;
}

void job_free(Job *job)
{
    g_datalist_clear(&job->records->kept);
    for (Temporary *file = job->records->temporaries, *next; file; file = next) {
        next = file->next;
        g_free(file);
    }
    g_array_unref(job->records->inputs);
    g_free(job->records);
    pool_free(job->pool, job->workers);
    g_free(job);
}

int job_workers_for(const Job *job, size_t steps)
{
    return (int)MIN(steps / STEPS_PER_WORKER + 1, (size_t)job->workers);
}

void job_note(const Job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (job->on_note)
        job->on_note(job->listener, message);
}

void job_progress(const Job *job, const char *step, double fraction)
{
    if (job->on_progress)
        job->on_progress(job->listener, step, fraction);
}

/* The file's index among the inputs, or their count if it is not one. */
static unsigned find_identity(const Job *job, FileIdentity file)
{
    const GArray *inputs = job->records->inputs;
    unsigned i = 0;
    while (i < inputs->len && (g_array_index(inputs, FileIdentity, i).device != file.device ||
                               g_array_index(inputs, FileIdentity, i).inode != file.inode))
        i++;
    return i;
}

void job_add_input(Job *job, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    FileIdentity identity = {status.st_dev, status.st_ino};
#pragma omp critical(job_inputs)
    if (find_identity(job, identity) == job->records->inputs->len)
        g_array_append_val(job->records->inputs, identity);
}

/* Likewise. */
static unsigned find_input(const Job *job, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0
               ? find_identity(job, (FileIdentity){status.st_dev, status.st_ino})
               : job->records->inputs->len;
}

bool job_has_input(const Job *job, const char *path)
{
    return find_input(job, path) < job->records->inputs->len;
}

void job_remove_input(Job *job, const char *path)
{
    unsigned index = find_input(job, path);
    if (index < job->records->inputs->len)
        g_array_remove_index(job->records->inputs, index);
}

void job_add_temporary(const Job *job, const char *path)
{
    Temporary *file = g_malloc(sizeof *file + strlen(path) + 1);
    memcpy(file->path, path, strlen(path) + 1);
    file->next = job->records->temporaries;
    while (!atomic_compare_exchange_weak(&job->records->temporaries, &file->next, file))
        ;
}

void job_remove_temporaries(const Job *job)
{
    for (const Temporary *file = job->records->temporaries; file; file = file->next)
        unlink(file->path);
}

void job_keep(const Job *job, const char *key, void *value, GDestroyNotify release)
{
    g_datalist_set_data_full(&job->records->kept, key, value, release);
}

void *job_find_kept(const Job *job, const char *key)
{
    return g_datalist_get_data(&job->records->kept, key);
}
