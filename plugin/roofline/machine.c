#include "base/csv.h"
#include "base/paths.h"
#include "roofline/machine_formats.h"
#include "run/cpu.h"

#include <string.h>
#include <sys/stat.h>

#define CSV_SUFFIX "_roofline.csv"
#define JSONL_NAME "benchmarks.jsonl"

enum {
    ROOFS_BYTES_MAX = 16 << 20
};

const char *level_name(Level level)
{
    static const char *const names[LEVEL_COUNT] = {"L1", "L2", "L3", "DRAM"};
    return names[level];
}

bool ratio_parse(const char *text, double *loads, double *stores)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    return g_strv_length(parts) == 2 && csv_number(parts[0], loads) &&
           csv_number(parts[1], stores) && *loads >= 0 && *stores >= 0 && *loads + *stores > 0;
}

void core_describe(const Core *core, GString *out)
{
    if (core->frequency_ghz > 0 && core->divisions_per_ns > 0)
        g_string_append_printf(
            out, "A core: %.2f GHz, %.0f instructions a cycle, a division every %.1f cycles\n",
            core->frequency_ghz, core->issue_width, core->frequency_ghz / core->divisions_per_ns);
}

char *machine_name_of_path(const char *path)
{
    char *name = g_path_get_basename(path);
    if (strcmp(name, JSONL_NAME) == 0) {
        g_autofree char *whole = g_canonicalize_filename(path, NULL);
        g_autofree char *folder = g_path_get_dirname(whole);
        g_free(name);
        return g_path_get_basename(folder);
    }
    char *end =
        g_str_has_suffix(name, CSV_SUFFIX) ? g_strrstr(name, CSV_SUFFIX) : strrchr(name, '.');
    if (end && end > name)
        *end = '\0';
    return name;
}

/* A roof needs a peak and a slope. The CARM Tool writes rows that lack them when it tests one. */
static void drop_partial_rows(GArray *rows)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < rows->len; i++) {
        RoofRow *row = &g_array_index(rows, RoofRow, i);
        double bandwidths = 0;
        for (Level level = LEVEL_L1; level < LEVEL_COUNT; level++)
            bandwidths += row->totals.bandwidth_gbs[level];
        if (row->totals.peak_gflops == 0)
            row->totals.peak_gflops = row->totals.plain_peak_gflops;
        if (bandwidths > 0 && row->totals.peak_gflops > 0)
            g_array_index(rows, RoofRow, kept++) = *row;
    }
    g_array_set_size(rows, kept);
}

Machine *machine_read(Job *job, const char *path, GError **error)
{
    g_autoptr(TextFile) file = textfile_open_within(job, path, ROOFS_BYTES_MAX, error);
    if (!file)
        return NULL;
    g_autoptr(Machine) machine = g_new(Machine, 1);
    *machine = (Machine){machine_name_of_path(path), g_strdup(path),
                         .rows = g_array_new(FALSE, FALSE, sizeof(RoofRow)),
                         .texts = g_string_chunk_new(256), .private.users = 1};
    bool is_json = g_str_has_suffix(path, ".jsonl") ||
                   strspn(file->next + strspn(file->next, " \t\r\n"), "{[") > 0;
    if (is_json ? !machine_parse_jsonl(job, machine, file, error)
                : !machine_parse_csv(machine, file, error))
        return NULL;
    drop_partial_rows(machine->rows);
    if (machine->rows->len == 0) {
        fail_at(error, path, file->line, "no measurement has both a bandwidth and an FP peak");
        return NULL;
    }
    for (unsigned i = 0; i < machine->rows->len; i++) {
        RoofRow *row = &g_array_index(machine->rows, RoofRow, i);
        row->named_isa = isa_from_name(row->isa);
    }
    return g_steal_pointer(&machine);
}

void machine_close(Machine *machine)
{
    if (!g_atomic_int_dec_and_test(&machine->private.users))
        return;
    g_free(machine->name);
    g_free(machine->path);
    g_array_unref(machine->rows);
    g_string_chunk_free(machine->texts);
    g_free(machine);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* `deep` also looks where the CARM Tool puts results: in a folder for each machine, or roofline/.
 */
static GPtrArray *list_folder(const char *folder, bool deep)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        /* The shell makes an empty file for a report before that has run. */
        struct stat status;
        if (*name == '.' || stat(path, &status) != 0 ||
            (S_ISREG(status.st_mode) && status.st_size == 0))
            continue;
        if (g_str_has_suffix(name, CSV_SUFFIX) || strcmp(name, JSONL_NAME) == 0) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        } else if (deep) {
            g_autoptr(GPtrArray) inner = list_folder(path, false);
            for (unsigned i = 0; i < inner->len; i++)
                g_ptr_array_add(paths, g_strdup(inner->pdata[i]));
        }
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

GPtrArray *machines_list(void)
{
    g_autofree char *users = paths_user_data("carm_results");
    g_autofree char *installed = paths_data("carm_results");
    GPtrArray *paths = list_folder(users, true);
    g_autoptr(GPtrArray) more = list_folder(installed, true);
    for (unsigned i = 0; i < more->len; i++)
        g_ptr_array_add(paths, g_strdup(more->pdata[i]));
    return paths;
}

static char *resolve_folder(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) near = list_folder(folder, false);
    g_autoptr(GPtrArray) paths = near->len ? g_ptr_array_ref(near) : list_folder(folder, true);
    if (paths->len == 1)
        return g_strdup(paths->pdata[0]);
    if (paths->len == 0)
        fail(error, "%s: holds no *" CSV_SUFFIX " or " JSONL_NAME, folder);
    else
        fail(error, "%s: holds %u roofs files; name one, such as %s", folder, paths->len,
             (char *)paths->pdata[0]);
    return NULL;
}

char *machine_resolve(const char *roofs, GError **error)
{
    if (g_file_test(roofs, G_FILE_TEST_IS_DIR))
        return resolve_folder(roofs, error);
    if (g_file_test(roofs, G_FILE_TEST_EXISTS))
        return g_strdup(roofs);
    g_autoptr(GPtrArray) paths = machines_list();
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *name = machine_name_of_path(paths->pdata[i]);
        if (g_ascii_strcasecmp(name, roofs) == 0)
            return g_strdup(paths->pdata[i]);
    }
    fail(error, "%s: no such roofs file, folder or machine; see 'prvroof roofs list'", roofs);
    return NULL;
}

static char *only_file_beside(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) paths = list_folder(folder, false);
    return paths->len == 1 ? g_strdup(paths->pdata[0]) : NULL;
}

static Machine *read_once(Job *job, const char *path, GError **error)
{
    g_autofree char *key = g_strconcat("roofs in ", path, NULL);
    Machine *machine = job_find_kept(job, key);
    if (!machine && (machine = machine_read(job, path, error)))
        job_keep(job, key, machine, (GDestroyNotify)machine_close);
    if (machine)
        g_atomic_int_inc(&machine->private.users);
    return machine;
}

static char *only_file_for_cpu(Job *job, const char *cpu)
{
    g_autoptr(GPtrArray) paths = machines_list();
    const char *found = NULL;
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(Machine) machine = read_once(job, paths->pdata[i], NULL);
        if (!machine || g_strcmp0(machine->cpu, cpu) != 0)
            continue;
        if (found) {
            job_note(job, "%s and %s are both of this trace's CPU; choose with --roofs", found,
                     machine->path);
            return NULL;
        }
        found = paths->pdata[i];
    }
    return g_strdup(found);
}

bool machine_find(const Trace *trace, const char *roofs, Machine **machine, GError **error)
{
    *machine = NULL;
    roofs = roofs ? roofs : g_getenv("PRVROOF_ROOFS");
    bool named = roofs && *roofs;
    g_autofree char *path = named ? machine_resolve(roofs, error) : only_file_beside(trace->path);
    const char *original = trace->header->cut_original;
    if (!named && !path && original && *original) {
        /* A relative name is likelier to be meant from the cut than from wherever we run. */
        g_autofree char *folder = g_path_get_dirname(trace->path);
        g_autofree char *whole = g_path_is_absolute(original)
                                     ? g_strdup(original)
                                     : g_build_filename(folder, original, NULL);
        path = only_file_beside(whole);
    }
    if (!named && !path && cpu_name_of_trace(trace))
        path = only_file_for_cpu(trace->job, cpu_name_of_trace(trace));
    if (path)
        *machine = read_once(trace->job, path, error);
    return *machine || (!named && !path);
}
