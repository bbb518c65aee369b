/* Which process is which task, and the header and the .row that say so. */
#include "base/escape.h"
#include "record/merge/recording.h"

static const RawHeader *identity_of(const RecordedProcess *process)
{
    return &((const Track *)process->tracks->pdata[0])->header;
}

static GPtrArray *add_application(Recording *recording, int task_count)
{
    GPtrArray *tasks = g_ptr_array_new();
    g_ptr_array_set_size(tasks, task_count);
    g_ptr_array_add(recording->applications, tasks);
    return tasks;
}

/* A script may run several MPI jobs: a rank belongs to the first of its size that lacks it. */
static void place_rank(Recording *recording, RecordedProcess *process)
{
    GPtrArray *tasks = NULL;
    while (!tasks && process->application < recording->applications->len) {
        GPtrArray *job = recording->applications->pdata[process->application++];
        if (job->len == (guint)process->rank_count && !job->pdata[process->rank])
            tasks = job;
    }
    if (!tasks) {
        tasks = add_application(recording, process->rank_count);
        process->application++;
    }
    tasks->pdata[process->rank] = process;
}

/* Paraver's views take task n for rank n - 1, so a missing rank keeps its place. */
static void fill_missing_ranks(Recording *recording, GPtrArray *tasks)
{
    unsigned missing = 0;
    for (guint rank = 0; rank < tasks->len; rank++) {
        if (tasks->pdata[rank])
            continue;
        tasks->pdata[rank] = recording_add_process(recording, 1);
        recording_add_track(tasks->pdata[rank]);
        missing++;
    }
    if (missing)
        job_note(recording->job,
                 "%u of %u MPI ranks were not recorded; on several nodes, run 'mpirun prvroof "
                 "record -- PROGRAM' in a folder that they share",
                 missing, tasks->len);
}

static int64_t process_key(const RecordedProcess *process, int32_t pid)
{
    return pair_key(process->node, (uint32_t)pid);
}

/* Without mpirun, MPI_Init starts a daemon. */
static bool is_daemon_of(const RecordedProcess *process, const RecordedProcess *rank)
{
    int64_t begin_ns = identity_of(process)->process_begin_ns + process->offset_ns;
    return rank->rank_count == 1 && process->node == rank->node &&
           identity_of(process)->parent_pid == identity_of(rank)->pid &&
           begin_ns >= rank->init_begin_ns && begin_ns <= rank->init_end_ns;
}

/* The ranks' daemons and ancestors, such as mpirun, its proxies and a script, as keys. */
static IntMap find_launchers(const Recording *recording)
{
    IntMap launchers = {0};
    const RecordedProcess *rank = NULL;
    for (guint i = 0; i < recording->processes->len; i++) {
        const RecordedProcess *process = recording->processes->pdata[i];
        if (rank && is_daemon_of(process, rank))
            intmap_set(&launchers, process_key(process, identity_of(process)->pid), 1);
        rank = process->rank_count ? process : rank;
    }
    /* From the back, since a parent began before its child. */
    for (guint i = recording->processes->len; i-- > 0;) {
        const RecordedProcess *process = recording->processes->pdata[i];
        const RawHeader *identity = identity_of(process);
        if (process->rank_count) /* for the programs that it was before an exec */
            intmap_set(&launchers, process_key(process, identity->pid), 1);
        if (intmap_get(&launchers, process_key(process, identity->pid)) != INTMAP_ABSENT)
            intmap_set(&launchers, process_key(process, identity->parent_pid), 1);
    }
    return launchers;
}

static void place_other_processes(Recording *recording)
{
    GPtrArray *processes = recording->processes, *tasks = NULL;
    g_auto(IntMap) launchers = find_launchers(recording);
    for (guint i = 0; i < processes->len; i++) {
        RecordedProcess *process = processes->pdata[i];
        bool is_last_chance = i + 1 == processes->len && recording->applications->len == 0;
        int64_t key = process_key(process, identity_of(process)->pid);
        bool has_content = process->has_calls ||
                           (process->has_readings && intmap_get(&launchers, key) == INTMAP_ABSENT);
        if (process->rank_count || !(has_content || is_last_chance))
            continue;
        tasks = tasks ? tasks : add_application(recording, 0);
        g_ptr_array_add(tasks, process);
        process->application = recording->applications->len;
    }
}

GPtrArray *recording_list_tracks(const Recording *recording)
{
    GPtrArray *tracks = g_ptr_array_new();
    for (guint application = 0; application < recording->applications->len; application++) {
        const GPtrArray *tasks = recording->applications->pdata[application];
        for (guint task = 0; task < tasks->len; task++) {
            const RecordedProcess *process = tasks->pdata[task];
            for (guint thread = 0; thread < process->tracks->len; thread++)
                g_ptr_array_add(tracks, process->tracks->pdata[thread]);
        }
    }
    return tracks;
}

/* As in Extrae's traces, each thread has a CPU to itself. Indexed by node, from 1. */
static uint32_t *count_cpus(const Recording *recording)
{
    uint32_t *cpus = g_new0(uint32_t, value_names_count(&recording->nodes) + 1);
    g_autoptr(GPtrArray) tracks = recording_list_tracks(recording);
    for (guint i = 0; i < tracks->len; i++)
        cpus[((const Track *)tracks->pdata[i])->process->node]++;
    for (uint32_t node = 1; node <= value_names_count(&recording->nodes); node++)
        cpus[node] = MAX(cpus[node], 1);
    return cpus;
}

static void number_tracks(Recording *recording)
{
    g_autofree uint32_t *last_cpus = count_cpus(recording);
    for (uint32_t node = 1, before = 0; node <= value_names_count(&recording->nodes); node++) {
        uint32_t count = last_cpus[node];
        last_cpus[node] = before;
        before += count;
    }
    for (guint application = 0; application < recording->applications->len; application++) {
        const GPtrArray *tasks = recording->applications->pdata[application];
        for (guint task = 0; task < tasks->len; task++) {
            const RecordedProcess *process = tasks->pdata[task];
            for (guint thread = 0; thread < process->tracks->len; thread++) {
                Track *track = process->tracks->pdata[thread];
                track->object_length = g_snprintf(track->object, sizeof track->object,
                                                  "%u:%u:%u:%u:", ++last_cpus[process->node],
                                                  application + 1, task + 1, thread + 1);
                recording->end_ns = MAX(recording->end_ns, track->end_ns);
            }
        }
    }
}

void recording_lay_out(Recording *recording)
{
    recording->applications = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < recording->processes->len; i++) {
        RecordedProcess *process = recording->processes->pdata[i];
        if (process->rank_count)
            place_rank(recording, process);
    }
    place_other_processes(recording);
    for (guint i = 0; i < recording->applications->len; i++)
        fill_missing_ranks(recording, recording->applications->pdata[i]);
    number_tracks(recording);
}

/* Returns how many. */
static unsigned print_communicators(const Recording *recording, guint application, GString *out)
{
    const GPtrArray *tasks = recording->applications->pdata[application];
    const GPtrArray *communicators = recording->messages.communicators;
    unsigned count = 0;
    for (guint number = 1; communicators && number <= communicators->len; number++) {
        const GArray *ranks = communicators->pdata[number - 1];
        g_autoptr(GString) members = g_string_new(NULL);
        unsigned size = 0;
        bool is_used = false;
        for (guint i = 0; i < ranks->len; i++) {
            uint32_t rank = g_array_index(ranks, uint32_t, i);
            /* Those of another job, as after MPI_Comm_spawn, have no rank in this one. */
            if (rank >= tasks->len)
                continue;
            const RecordedProcess *member = tasks->pdata[rank];
            is_used |= member && intmap_get(&member->communicators, number) != INTMAP_ABSENT;
            g_string_append_printf(members, ":%u", rank + 1);
            size++;
        }
        if (!is_used)
            continue;
        g_string_append_printf(out, "c:%u:%u:%u%s\n", application + 1, number, size, members->str);
        count++;
    }
    return count;
}

void recording_print_header(const Recording *recording, GString *out)
{
    time_t seconds = (time_t)(recording->wall_begin_ns / 1000000000);
    struct tm date = {0};
    localtime_r(&seconds, &date);
    uint32_t node_count = value_names_count(&recording->nodes);
    g_string_append_printf(out, "#Paraver (%02d/%02d/%d at %02d:%02d):%" G_GINT64_FORMAT "_ns:%u",
                           date.tm_mday, date.tm_mon + 1, date.tm_year + 1900, date.tm_hour,
                           date.tm_min, recording->end_ns, node_count);
    g_autofree uint32_t *cpus = count_cpus(recording);
    for (uint32_t node = 1; node <= node_count; node++)
        g_string_append_printf(out, "%c%u", node == 1 ? '(' : ',', cpus[node]);
    g_string_append_printf(out, "):%u:", recording->applications->len);
    unsigned communicator_count = 0;
    g_autoptr(GString) communicators = g_string_new(NULL);
    for (guint application = 0; application < recording->applications->len; application++) {
        const GPtrArray *tasks = recording->applications->pdata[application];
        g_string_append_printf(out, "%u", tasks->len);
        for (guint task = 0; task < tasks->len; task++) {
            const RecordedProcess *process = tasks->pdata[task];
            g_string_append_printf(out, "%c%u:%u", task ? ',' : '(', process->tracks->len,
                                   process->node);
        }
        g_string_append(out, "),");
        communicator_count += print_communicators(recording, application, communicators);
    }
    g_string_append_printf(out, "%u\n%s", communicator_count, communicators->str);
}

static void print_name(GString *out, const char *name)
{
    escape_plain(out, *name ? name : "unknown");
    g_string_append_c(out, '\n');
}

void recording_print_row(const Recording *recording, GString *out)
{
    uint32_t node_count = value_names_count(&recording->nodes), cpu_count = 0;
    g_autofree uint32_t *cpus = count_cpus(recording);
    for (uint32_t node = 1; node <= node_count; node++)
        cpu_count += cpus[node];
    g_string_append_printf(out, "LEVEL CPU SIZE %u\n", cpu_count);
    for (uint32_t node = 1; node <= node_count; node++)
        for (uint32_t cpu = 1; cpu <= cpus[node]; cpu++) {
            g_string_append_printf(out, "%u.", cpu);
            print_name(out, recording->nodes.labels->pdata[node - 1]);
        }
    g_string_append_printf(out, "\nLEVEL NODE SIZE %u\n", node_count);
    for (uint32_t node = 0; node < node_count; node++)
        print_name(out, recording->nodes.labels->pdata[node]);

    g_autoptr(GPtrArray) tracks = recording_list_tracks(recording);
    g_string_append_printf(out, "\nLEVEL THREAD SIZE %u\n", tracks->len);
    for (guint i = 0; i < tracks->len; i++) {
        const Track *track = tracks->pdata[i];
        g_auto(GStrv) numbers = g_strsplit(track->object, ":", -1);
        escape_plain(out, track->path ? track->header.program : "not recorded");
        g_string_append_printf(out, " %s.%s.%s\n", numbers[1], numbers[2], numbers[3]);
    }
}
