#include "paraver/module/traces.h"

#include "base/paths.h"
#include "paraver/module/message.h"
#include "paraver/module/room.h"
#include "view/carm.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

/* Generous, and with the slack of growing arrays. */
enum {
    BYTES_PER_TEXT_BYTE = 2,
    TEXT_PER_GZIP_BYTE = 10,
    SERIES_BYTES_PER_LINE = 4 * sizeof(Step),
    SERIES_BYTES_PER_THREAD = 256,
};

typedef struct {
    char *path;         /* absolute, because Paraver's dialogs change the folder */
    struct stat status; /* as Paraver began to load it */
    bool load_was_seen, load_was_stopped;
    bool was_read, has_said_no_room;
    Needs said_lacking;

    uint32_t number; /* from 1 */
    Job *job;
    Trace *trace;
    Roofline *roofline;                  /* NULL if all is 0 */
    Series *metrics[METRIC_LABEL_COUNT]; /* for each thread, once asked for */
} OpenTrace;

static GMutex lock;
static GHashTable *open_traces; /* by KTrace */
static time_t start_time;

static OpenTrace *open_trace_new(const char *path)
{
    static _Atomic uint32_t count;
    OpenTrace *open = g_new0(OpenTrace, 1);
    open->number = ++count;
    open->path = paths_absolute(path);
    stat(open->path, &open->status);
    return open;
}

static void open_trace_drop_data(OpenTrace *open)
{
    for (MetricId metric = 0; metric < METRIC_LABEL_COUNT; metric++) {
        for (uint32_t i = 0; open->metrics[metric] && i < open->trace->header->thread_count; i++)
            column_clear(&open->metrics[metric][i]);
        g_clear_pointer(&open->metrics[metric], g_free);
    }
    g_clear_pointer(&open->roofline, roofline_free);
    g_clear_pointer(&open->trace, trace_free);
    g_clear_pointer(&open->job, job_free);
}

static void open_trace_free(void *data)
{
    OpenTrace *open = data;
    open_trace_drop_data(open);
    g_free(open->path);
    g_free(open);
}

void traces_start(void)
{
    open_traces = g_hash_table_new_full(NULL, NULL, NULL, open_trace_free);
    start_time = time(NULL);
}

void traces_load(KTrace *trace, const CxxString *path, void *progress, bool on_demand,
                 unsigned long bytes)
{
    /* Listed first, because a load that fails leaves by an exception. */
    OpenTrace *open = open_trace_new(cxx_string_text(path));
    open->load_was_seen = true;
    g_mutex_lock(&lock);
    g_hash_table_insert(open_traces, trace, open);
    g_mutex_unlock(&lock);
    kernel.original.trace_load(trace, path, progress, on_demand, bytes);
    open->load_was_stopped =
        progress && kernel.progress_was_stopped && kernel.progress_was_stopped(progress);
}

void traces_delete(KTrace *trace)
{
    g_mutex_lock(&lock);
    g_hash_table_remove(open_traces, trace);
    g_mutex_unlock(&lock);
    kernel.original.trace_delete(trace);
}

static gboolean may_count_flops(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *data)
{
    const OpenTrace *open = value;
    g_autoptr(Job) job = job_new(1, 0);
    g_autoptr(Trace) trace =
        S_ISREG(open->status.st_mode) ? trace_open(job, open->path, NULL) : NULL;
    return !trace || !run_want(trace, NULL) || run_declares_flops(trace);
}

bool traces_lack_flops(void)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    return g_hash_table_size(open_traces) > 0 &&
           !g_hash_table_find(open_traces, may_count_flops, NULL);
}

/* Whether the file holds what Paraver has in memory. */
static bool check_file(const OpenTrace *open, GError **error)
{
    const struct stat *then = &open->status;
    struct stat now;
    if (open->load_was_stopped)
        return fail(error, "%s: Paraver loaded only part of it; reload the trace", open->path);
    if (stat(open->path, &now) != 0)
        return fail_errno(error, open->path, "read");
    if (!S_ISREG(now.st_mode))
        return fail(error, "%s: cannot be read twice; give Paraver a plain file", open->path);
    if (!open->load_was_seen && now.st_mtime > start_time)
        return fail(error, "%s: was written after Paraver started; restart Paraver", open->path);
    return (now.st_ino == then->st_ino && now.st_size == then->st_size &&
            now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
            now.st_mtim.tv_nsec == then->st_mtim.tv_nsec) ||
           fail(error, "%s: changed after Paraver loaded it; reload the trace", open->path);
}

static void on_note(G_GNUC_UNUSED void *listener, const char *message)
{
    message_show("%s", message);
}

static size_t bytes_to_read(const OpenTrace *open)
{
    return (size_t)open->status.st_size * BYTES_PER_TEXT_BYTE *
           (g_str_has_suffix(open->path, ".gz") ? TEXT_PER_GZIP_BYTE : 1);
}

static bool open_trace_read(OpenTrace *open, GError **error)
{
    g_auto(RooflineOptions) options = {0};
    double workers = 0;
    if (!check_file(open, error) || !options_read_environment(&options, error) ||
        !option_number("jobs", g_getenv("PRVROOF_JOBS"), 1, G_MAXINT16, &workers, error))
        return false;
    open->job = job_new((int)workers, 0);
    open->job->on_note = on_note;
    open->job->skip_bad_records = g_strcmp0(g_getenv("PRVROOF_SKIP_BAD_RECORDS"), "1") == 0;
    if (!room_make(open->job, bytes_to_read(open), error))
        return false;
    open->trace = trace_open(open->job, open->path, error);
    return open->trace && carm_want(open->trace, &options, error) &&
           trace_load(open->trace, error) && check_file(open, error) &&
           carm_prepare(open->trace, &options, 0, &open->roofline, error);
}

static OpenTrace *find_and_read(const KTrace *trace)
{
    OpenTrace *open = g_hash_table_lookup(open_traces, trace);
    if (!open) {
        /* A release whose loader has other arguments than the one we stand in for. */
        char *path = cxx_string_get(kernel.trace_path, trace);
        g_hash_table_insert(open_traces, (void *)trace, open = open_trace_new(path));
        free(path);
    }
    if (open->was_read)
        return open;
    open->was_read = true;
    g_autoptr(GError) error = NULL;
    if (!open_trace_read(open, &error))
        message_show("the CARM functions are 0: %s", error->message);
    if (!open->roofline)
        open_trace_drop_data(open);
    return open;
}

static void explain_zeros(OpenTrace *open, MetricId metric)
{
    Needs lacking = metric_get(metric)->needs & ~roofline_meets(open->roofline);
    g_autofree char *reason =
        lacking & ~open->said_lacking ? carm_explain_zeros(open->roofline, metric) : NULL;
    if (reason)
        message_show("%s", reason);
    open->said_lacking |= lacking;
}

static bool compute_metric(OpenTrace *open, MetricId metric, GError **error)
{
    const Selection *selection = open->roofline->selection;
    uint32_t count = open->trace->header->thread_count;
    size_t bytes = open->trace->counts.event_lines * SERIES_BYTES_PER_LINE +
                   (size_t)count * SERIES_BYTES_PER_THREAD;
    if (!room_make(open->job, bytes, error))
        return false;
    Series *threads = open->metrics[metric] = g_new0(Series, count);
#pragma omp parallel num_threads(selection_workers(selection))
#pragma omp for schedule(dynamic, selection_chunk(selection))
    for (uint32_t thread = 0; thread < count; thread++)
        carm_run(open->trace, open->roofline, metric, thread, &threads[thread]);
    return true;
}

Values traces_values(const KTrace *trace, MetricId metric)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    g_autoptr(GError) error = NULL;
    OpenTrace *open = find_and_read(trace);
    if (!open->roofline)
        return (Values){0};
    explain_zeros(open, metric);
    if (open->metrics[metric] || compute_metric(open, metric, &error))
        return (Values){open->metrics[metric], open->trace->header->thread_count, open->number};
    if (!open->has_said_no_room)
        message_show("%s: further CARM functions are 0: %s", open->path, error->message);
    open->has_said_no_room = true;
    return (Values){0};
}
