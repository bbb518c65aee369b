/* An archive is NAME.otf2, NAME.def and the folder NAME. It is made aside, and then moved. */
#include "edit/otf2_parts.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <otf2/OTF2_Pthread_Locks.h>
#include <stdatomic.h>

enum {
    DEFINITION_BYTES_PER_TASK = 10
};

/* Keeps the first error in the atomic_int. Without a callback, the library would print. */
static OTF2_ErrorCode on_error(void *first, const char *file G_GNUC_UNUSED,
                               uint64_t line G_GNUC_UNUSED, const char *function G_GNUC_UNUSED,
                               OTF2_ErrorCode code, const char *format G_GNUC_UNUSED,
                               va_list arguments G_GNUC_UNUSED)
{
    int none = OTF2_SUCCESS;
    if (code > OTF2_SUCCESS)
        atomic_compare_exchange_strong((atomic_int *)first, &none, code);
    return code;
}

static OTF2_FlushType on_full(void *data G_GNUC_UNUSED, OTF2_FileType type G_GNUC_UNUSED,
                              OTF2_LocationRef location G_GNUC_UNUSED, void *caller G_GNUC_UNUSED,
                              bool is_final G_GNUC_UNUSED)
{
    return OTF2_FLUSH;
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

static OTF2_Archive *open_archive(const Header *header, const char *folder, const char *name)
{
    static const OTF2_FlushCallbacks flushing = {on_full};
    static const OTF2_MemoryCallbacks memory = {on_allocate, on_free};
    uint64_t definition_bytes =
        OTF2_CHUNK_SIZE_MIN + DEFINITION_BYTES_PER_TASK * header->task_count;
    OTF2_Archive *archive = OTF2_Archive_Open(
        folder, name, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
        MIN(definition_bytes, OTF2_CHUNK_SIZE_MAX), OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!archive)
        return NULL;
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetMemoryCallbacks(archive, &memory, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Pthread_Archive_SetLockingCallbacks(archive, NULL);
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

static void write_threads(const Otf2 *otf2, const atomic_int *fault)
{
    const Trace *trace = otf2->export->trace;
    uint32_t thread_count = trace->header->thread_count, done_count = 0;
    OTF2_Archive_OpenEvtFiles(otf2->archive);
    OTF2_Archive_OpenDefFiles(otf2->archive);
#pragma omp parallel for schedule(dynamic)                                                         \
    num_threads(job_workers_for(trace->job, trace->counts.states + trace->counts.events))
    for (uint32_t thread = 0; thread < thread_count; thread++) {
        if (*fault == OTF2_SUCCESS)
            otf2_write_thread(otf2, thread);
        column_clear(&otf2->message_ends[thread]);
#pragma omp critical(otf2_progress)
        job_progress(trace->job, "writing", (double)++done_count / thread_count);
    }
    OTF2_Archive_CloseEvtFiles(otf2->archive);
    OTF2_Archive_CloseDefFiles(otf2->archive);
}

static OTF2_ErrorCode write_archive(const Export *export, const char *folder, const char *name)
{
    const Header *header = export->trace->header;
    atomic_int fault = OTF2_SUCCESS;
    OTF2_ErrorCallback former = OTF2_Error_RegisterCallback(on_error, &fault);
    Otf2 otf2 = {export, open_archive(header, folder, name), g_new(uint32_t, header->task_count),
                 g_new0(uint64_t, header->thread_count * TRACK_COUNT),
                 g_malloc0_n(header->thread_count, sizeof *otf2.message_ends)};
    for (uint32_t task = 0, rank = 0; task < header->task_count; task++) {
        otf2.task_ranks[task] = rank;
        rank += export_has_task(export, task);
    }
    if (otf2.archive) {
        list_message_ends(&otf2);
        write_threads(&otf2, &fault);
        otf2_write_definitions(&otf2);
        OTF2_Archive_Close(otf2.archive);
    }
    OTF2_Error_RegisterCallback(former, NULL);
    g_free(otf2.task_ranks);
    g_free(otf2.event_counts);
    g_free(otf2.message_ends);
    return fault;
}

/* Counts the files in the folder that are not a location's, and may remove those that are. */
static size_t sweep_locations(const char *folder, bool removes)
{
    size_t foreign_count = 0;
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        const char *suffix = name + strspn(name, G_CSET_DIGITS);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (suffix == name || !(g_str_equal(suffix, ".evt") || g_str_equal(suffix, ".def")))
            foreign_count++;
        else if (removes)
            g_unlink(path);
    }
    return foreign_count;
}

/* In the order in which they are made: the anchor is there only while the rest is whole. */
static const char *const suffixes[] = {"", ".def", ".otf2"};

static void remove_archive(const char *stem)
{
    for (size_t i = G_N_ELEMENTS(suffixes) - 1; i > 0; i--) {
        g_autofree char *path = g_strconcat(stem, suffixes[i], NULL);
        g_unlink(path);
    }
    sweep_locations(stem, true);
    g_rmdir(stem);
}

static bool move_archive(const char *from_stem, const char *to_stem, GError **error)
{
    remove_archive(to_stem);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *from = g_strconcat(from_stem, suffixes[i], NULL);
        g_autofree char *to = g_strconcat(to_stem, suffixes[i], NULL);
        if (g_rename(from, to) != 0)
            return fail_errno(error, to, "write");
    }
    return true;
}

bool export_otf2(const Export *export, const char *anchor, GError **error)
{
    g_autofree char *stem = g_strndup(anchor, strlen(anchor) - strlen(".otf2"));
    if (sweep_locations(stem, false) > 0)
        return fail(error, "%s: holds files that are not OTF2's; choose another name", stem);
    g_autofree char *folder = g_strconcat(anchor, ".XXXXXX.part", NULL);
    g_autofree char *parent = g_path_get_dirname(anchor);
    if ((g_mkdir(parent, 0777) != 0 && errno != EEXIST) || !g_mkdtemp(folder))
        return fail_errno(error, anchor, "write");
    /* No file of an archive holds its name. */
    g_autofree char *made = g_build_filename(folder, "traces", NULL);
    OTF2_ErrorCode fault = write_archive(export, folder, "traces");
    bool ok = (fault == OTF2_SUCCESS ||
               fail(error, "%s: cannot write: %s", anchor, OTF2_Error_GetDescription(fault))) &&
              pool_check(export->trace->job->pool, error) && move_archive(made, stem, error);
    remove_archive(made);
    g_rmdir(folder);
    return ok;
}
