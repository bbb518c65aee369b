#include "record/folder.h"

#include "record/raw.h"
#include "trace/trace.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER_SUFFIX ".recording"
#define RANKS ".ranks"
#define BEGUN ".begun"
#define ENDED ".ended"
#define MERGING ".merging"

static void find_rank(RecordingFolder *folder)
{
    /* SLURM_NTASKS would not do: it is also set in a batch script, which runs once. */
    static const char *const variables[][2] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *rank = g_getenv(variables[i][0]), *count = g_getenv(variables[i][1]);
        if (rank && count) {
            folder->rank = (int)strtol(rank, NULL, 10);
            folder->rank_count = (int)strtol(count, NULL, 10);
            return;
        }
    }
}

static char *mark_path(const RecordingFolder *folder, int number, const char *suffix)
{
    return g_strdup_printf("%s/%d%s", folder->path, number, suffix);
}

/* A mark is a folder, because making one is atomic on every file system. */
static bool make_mark(const RecordingFolder *folder, int number, const char *suffix)
{
    g_autofree char *path = mark_path(folder, number, suffix);
    return g_mkdir(path, 0777) == 0;
}

static int count_files(const char *path, const char *suffix)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    int count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        count += g_str_has_suffix(name, suffix);
    return count;
}

RecordingFolder recording_folder_beside(const char *trace_path)
{
    RecordingFolder folder = {trace_sibling_path(trace_path, FOLDER_SUFFIX), .rank_count = 1};
    find_rank(&folder);
    return folder;
}

/*
 * A run's first mark is its number of ranks, so whatever is in a folder without that mark is
 * another run's. Sets errno if it fails, to EEXIST in that case.
 */
static bool mark_size(const RecordingFolder *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder->path, 0, NULL);
    if (!listing || !g_dir_read_name(listing))
        return make_mark(folder, folder->rank_count, RANKS) || errno == EEXIST;
    g_autofree char *path = mark_path(folder, folder->rank_count, RANKS);
    bool is_marked = g_file_test(path, G_FILE_TEST_EXISTS);
    errno = EEXIST;
    return is_marked;
}

bool recording_folder_join(const RecordingFolder *folder, GError **error)
{
    bool is_ours = g_mkdir(folder->path, 0777) == 0 || (errno == EEXIST && folder->rank_count > 1);
    if (is_ours && mark_size(folder) && make_mark(folder, folder->rank, BEGUN))
        return true;
    if (errno != EEXIST)
        return fail_errno(error, folder->path, "create");
    return fail(error,
                "%s: another run is using this folder, or has left it; make its trace with "
                "'prvroof record --merge', remove it, or choose another name with -o",
                folder->path);
}

bool recording_folder_leave(const RecordingFolder *folder)
{
    return folder->rank_count == 1 || (make_mark(folder, folder->rank, ENDED) &&
                                       count_files(folder->path, ENDED) == folder->rank_count &&
                                       make_mark(folder, 0, MERGING));
}

void recording_folder_clear(RecordingFolder *folder)
{
    g_clear_pointer(&folder->path, g_free);
}

bool recording_folder_has_threads(const char *path)
{
    return count_files(path, RAW_SUFFIX) > 0;
}

void recording_folder_remove(const char *path)
{
    static const char *const suffixes[] = {RAW_SUFFIX, RANKS, BEGUN, ENDED, MERGING};
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
            if (g_str_has_suffix(name, suffixes[i]))
                g_remove(file);
    }
    g_rmdir(path);
}

char *recording_folder_stem(const char *path)
{
    g_autoptr(GString) name = g_string_new(path);
    while (name->len > 1 && g_str_has_suffix(name->str, "/"))
        g_string_truncate(name, name->len - 1);
    if (g_str_has_suffix(name->str, FOLDER_SUFFIX))
        g_string_truncate(name, name->len - strlen(FOLDER_SUFFIX));
    return g_strdup(name->str);
}
