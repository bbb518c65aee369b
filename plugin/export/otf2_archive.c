/*
 * Drives the OTF2 library. It searches all of an archive's locations for each new one, so threads
 * are written in batches, each to an archive of its own, whose files then move to the real one.
 */
#include "export/otf2_parts.h"

#include <errno.h>
#include <glib/gstdio.h>

enum {
    DEFINITION_BYTES_PER_TASK = 10, /* the largest definition lists one location of each */
    BATCH_THREADS_MAX = 256,
};

static void keep_fault(Otf2 *otf2, OTF2_ErrorCode code)
{
    int none = OTF2_SUCCESS;
    atomic_compare_exchange_strong(&otf2->fault, &none, code);
}

/* Without a callback, the library would print. Codes below success are warnings. */
static OTF2_ErrorCode on_error(void *otf2, const char *file G_GNUC_UNUSED,
                               uint64_t line G_GNUC_UNUSED, const char *function G_GNUC_UNUSED,
                               OTF2_ErrorCode code, const char *format G_GNUC_UNUSED,
                               va_list arguments G_GNUC_UNUSED)
{
    if (code > OTF2_SUCCESS)
        keep_fault(otf2, code);
    return code;
}

static OTF2_FlushType on_full(void *otf2, OTF2_FileType type G_GNUC_UNUSED,
                              OTF2_LocationRef location G_GNUC_UNUSED, void *caller G_GNUC_UNUSED,
                              bool is_final G_GNUC_UNUSED)
{
    return otf2_has_no_error(otf2) ? OTF2_FLUSH : OTF2_NO_FLUSH;
}

/* One chunk for each writer: refusing a second makes it flush, and keeps its memory small. */
static void *on_allocate(void *data G_GNUC_UNUSED, OTF2_FileType type G_GNUC_UNUSED,
                         OTF2_LocationRef location G_GNUC_UNUSED, void **chunk, uint64_t bytes)
{
    return *chunk ? NULL : (*chunk = g_malloc(bytes));
}

static void on_free(void *data G_GNUC_UNUSED, OTF2_FileType type G_GNUC_UNUSED,
                    OTF2_LocationRef location G_GNUC_UNUSED, void **chunk,
                    bool is_final G_GNUC_UNUSED)
{
    g_clear_pointer(chunk, g_free);
}

static OTF2_Archive *open_archive(Otf2 *otf2, const char *folder)
{
    static const OTF2_FlushCallbacks flushing = {on_full};
    static const OTF2_MemoryCallbacks memory = {on_allocate, on_free};
    uint64_t definition_bytes =
        OTF2_CHUNK_SIZE_MIN + DEFINITION_BYTES_PER_TASK * otf2->export->trace->header->task_count;
    OTF2_Archive *archive = OTF2_Archive_Open(
        folder, OTF2_NAME, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
        MIN(definition_bytes, OTF2_CHUNK_SIZE_MAX), OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!archive) {
        keep_fault(otf2, OTF2_ERROR_PROCESSED_WITH_FAULTS);
        return NULL;
    }
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, otf2);
    OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_SetCreator(archive, PACKAGE_STRING);
    return archive;
}

static void list_message_ends(const Otf2 *otf2)
{
    const Trace *trace = otf2->export->trace;
    for (size_t i = 0; i < trace->messages.count; i++) {
        const Message *message = &trace->messages.at[i];
        column_push(trace->job->pool, &otf2->message_ends[message->sender],
                    (MessageEnd){message->logical_send_ns, i, false});
        column_push(trace->job->pool, &otf2->message_ends[message->receiver],
                    (MessageEnd){message->physical_receive_ns, i, true});
    }
}

static void move_locations(Otf2 *otf2, const char *from_folder, const char *to_folder)
{
    g_autofree char *locations = g_build_filename(from_folder, OTF2_NAME, NULL);
    g_autoptr(GDir) files = g_dir_open(locations, 0, NULL);
    bool ok = files != NULL;
    for (const char *name; ok && (name = g_dir_read_name(files));) {
        g_autofree char *from = g_build_filename(locations, name, NULL);
        g_autofree char *to = g_build_filename(to_folder, OTF2_NAME, name, NULL);
        ok = g_rename(from, to) == 0;
    }
    if (!ok)
        keep_fault(otf2, errno == ENOSPC ? OTF2_ERROR_ENOSPC : OTF2_ERROR_FILE_INTERACTION);
}

static void write_batch(Otf2 *otf2, const char *folder, ThreadRange threads)
{
    g_autofree char *own_folder = g_strdup_printf("%s/%u", folder, threads.first);
    OTF2_Archive *archive = open_archive(otf2, own_folder);
    if (archive) {
        OTF2_Archive_OpenEvtFiles(archive);
        OTF2_Archive_OpenDefFiles(archive);
    }
    for (uint32_t thread = threads.first; thread < threads.end && otf2_has_no_error(otf2); thread++)
        otf2_write_thread(otf2, archive, thread);
    if (otf2_has_no_error(otf2)) {
        OTF2_Archive_CloseEvtFiles(archive);
        OTF2_Archive_CloseDefFiles(archive);
        OTF2_Archive_Close(archive);
        move_locations(otf2, own_folder, folder);
    }
    g_autofree char *stem = g_build_filename(own_folder, OTF2_NAME, NULL);
    otf2_remove_archive(stem);
    g_rmdir(own_folder);
}

static void write_threads(Otf2 *otf2, const char *folder)
{
    const Trace *trace = otf2->export->trace;
    uint32_t count = trace->header->thread_count, done_count = 0;
    int workers = job_workers_for(trace->job, trace->counts.states + trace->counts.events);
    uint32_t step = MIN(count / (8 * (uint32_t)workers) + 1, BATCH_THREADS_MAX);
#pragma omp parallel for schedule(dynamic) num_threads(workers)
    for (uint32_t first = 0; first < count; first += step) {
        ThreadRange threads = {first, MIN(first + step, count)};
        if (otf2_has_no_error(otf2))
            write_batch(otf2, folder, threads);
#pragma omp critical(otf2_progress)
        job_progress(trace->job, "writing",
                     (double)(done_count += threads.end - threads.first) / count);
    }
}

OTF2_ErrorCode otf2_write_archive(const Export *export, const char *folder)
{
    const Header *header = export->trace->header;
    Otf2 otf2 = {export, OTF2_SUCCESS, g_new(uint32_t, header->task_count),
                 g_new0(uint64_t, header->thread_count * TRACK_COUNT),
                 g_malloc0_n(header->thread_count, sizeof *otf2.message_ends)};
    for (uint32_t task = 0, rank = 0; task < header->task_count; task++) {
        otf2.task_ranks[task] = rank;
        rank += export_has_task(export, task);
    }
    list_message_ends(&otf2);
    OTF2_ErrorCallback former = OTF2_Error_RegisterCallback(on_error, &otf2);
    OTF2_Archive *archive = open_archive(&otf2, folder);
    write_threads(&otf2, folder);
    if (otf2_has_no_error(&otf2))
        otf2_write_definitions(&otf2, archive);
    if (otf2_has_no_error(&otf2))
        OTF2_Archive_Close(archive);
    OTF2_Error_RegisterCallback(former, NULL);
    for (uint32_t thread = 0; thread < header->thread_count; thread++)
        column_clear(&otf2.message_ends[thread]);
    g_free(otf2.task_ranks);
    g_free(otf2.event_counts);
    g_free(otf2.message_ends);
    return otf2.fault;
}
