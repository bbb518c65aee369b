#include "record/merge/reader.h"
#include "record/merge/recording.h"

#include <string.h>

static void free_track(void *data)
{
    Track *track = data;
    g_free(track->path);
    column_clear(&track->entries);
    column_clear(&track->states);
    pieces_clear(&track->pieces);
    g_free(track);
}

static void free_process(void *data)
{
    RecordedProcess *process = data;
    g_ptr_array_unref(process->tracks);
    intmap_clear(&process->communicators);
    g_free(process);
}

RecordedProcess *recording_add_process(Recording *recording, uint32_t node)
{
    RecordedProcess *process = g_new0(RecordedProcess, 1);
    process->tracks = g_ptr_array_new_with_free_func(free_track);
    process->node = node;
    g_ptr_array_add(recording->processes, process);
    return process;
}

Track *recording_add_track(RecordedProcess *process)
{
    Track *track = g_new0(Track, 1);
    track->process = process;
    g_ptr_array_add(process->tracks, track);
    return track;
}

void recording_clear(Recording *recording)
{
    g_clear_pointer(&recording->applications, g_ptr_array_unref);
    g_clear_pointer(&recording->processes, g_ptr_array_unref);
    value_names_clear(&recording->nodes);
    value_names_clear(&recording->regions);
    value_names_clear(&recording->counters);
    g_clear_pointer(&recording->counter_types, g_array_unref);
    value_names_clear(&recording->cpus);
    loops_clear(&recording->loops);
    value_names_clear(&recording->openmp.functions);
    value_names_clear(&recording->openmp.lines);
    intmap_clear(&recording->openmp.indices);
    column_clear(&recording->openmp.places);
    shapes_clear(&recording->shapes);
    symbols_clear(&recording->symbols);
    messages_clear(&recording->messages);
    pool_free(recording->pool, recording->job->workers);
}

typedef struct {
    char *path;
    RawHeader header;
} ThreadFile;

static void clear_file(void *file)
{
    g_free(((ThreadFile *)file)->path);
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_processes(const RawHeader *a, const RawHeader *b)
{
    int order = compare_numbers(a->process_begin_ns + a->wall_offset_ns,
                                b->process_begin_ns + b->wall_offset_ns);
    order = order ? order : strcmp(a->host, b->host);
    return order ? order : compare_numbers(a->pid, b->pid);
}

static int compare_files(const void *first, const void *second)
{
    const ThreadFile *a = first, *b = second;
    int order = compare_processes(&a->header, &b->header);
    order = order ? order : compare_numbers(a->header.begin_ns, b->header.begin_ns);
    return order ? order : strcmp(a->path, b->path);
}

static bool list_files(const char *folder, GArray *files, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return fail_errno(error, folder, "open");
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(name, RAW_SUFFIX))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        ThreadFile file;
        bool is_empty;
        if (!raw_read_header(path, &file.header, &is_empty, error))
            return false;
        if (is_empty)
            continue;
        file.path = g_steal_pointer(&path);
        g_array_append_val(files, file);
    }
    g_array_sort(files, compare_files);
    return files->len > 0 || fail(error, "%s: it holds no recorded thread", folder);
}

bool recording_gather(Recording *recording, const char *folder, GError **error)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(ThreadFile));
    g_array_set_clear_func(files, clear_file);
    if (!list_files(folder, files, error))
        return false;
    ThreadFile *file = &g_array_index(files, ThreadFile, 0);
    recording->processes = g_ptr_array_new_with_free_func(free_process);
    recording->counter_types = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    recording->wall_begin_ns = file->header.process_begin_ns + file->header.wall_offset_ns;
    /* A node's processes share one clock. Between nodes, the time of day is the first guess. */
    g_autofree int64_t *node_offsets_ns = g_new(int64_t, files->len + 1);
    RecordedProcess *process = NULL;
    for (size_t i = 0; i < files->len; i++, file++) {
        if (!process || compare_processes(&file[-1].header, &file->header) != 0) {
            uint32_t known = value_names_count(&recording->nodes);
            uint32_t node = value_names_add(&recording->nodes, file->header.host);
            if (node > known)
                node_offsets_ns[node] = file->header.wall_offset_ns - recording->wall_begin_ns;
            process = recording_add_process(recording, node);
            process->offset_ns = MAX(node_offsets_ns[node], -file->header.begin_ns);
        }
        Track *track = recording_add_track(process);
        track->path = g_steal_pointer(&file->path);
        track->header = file->header;
    }
    return true;
}
