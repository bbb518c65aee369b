#include "paraver/programs.h"

#include "base/paths.h"
#include "record/affinity.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Our stand-in for paramedir is a link to prvroof, be it this copy or another. */
static bool is_paravers(const char *path)
{
    g_autofree char *target = realpath(path, NULL);
    return target && !g_str_has_suffix(target, "/" PACKAGE_NAME) &&
           g_file_test(target, G_FILE_TEST_IS_REGULAR) && access(target, X_OK) == 0;
}

char *paraver_find(const char *name, GError **error)
{
    const char *home = g_getenv("PARAVER_HOME");
    g_autofree char *at_home = home && *home ? g_build_filename(home, "bin", name, NULL) : NULL;
    if (at_home && is_paravers(at_home))
        return g_steal_pointer(&at_home);
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ?: "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(**folder ? *folder : ".", name, NULL);
        if (is_paravers(path))
            return g_steal_pointer(&path);
    }
    if (at_home)
        fail(error, "cannot find Paraver's %s: it is not %s, nor on PATH", name, at_home);
    else
        fail(error, "cannot find Paraver's %s: set PARAVER_HOME, or put it on PATH", name);
    return NULL;
}

/* Up to 4.11.1, paramedir names a thread "1" and not "1.1.1". */
static char *without_row_names(const char *timeline)
{
    g_autoptr(GRegex) name = g_regex_new("^[0-9.]+\t", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(name, timeline, -1, 0, "", 0, NULL);
}

/* The times and values that a paramedir gives the example's distances, as a new string. */
static char *run_on_example(const char *paramedir, const char *folder, GError **error)
{
    g_autofree char *trace = paths_data("examples/kernels.prv");
    g_autofree char *view = paths_data("cfgs/raw/distance.cfg");
    g_autofree char *result_path = g_build_filename(folder, "distance.csv", NULL);
    /* The example has its own roofs beside it. */
    g_auto(GStrv) environment =
        g_environ_unsetenv(g_environ_unsetenv(g_get_environ(), "PRVROOF_ROOFS"), "PRVROOF_OPTIONS");
    g_autofree char *said = NULL;
    int status = 0;
    affinity_restore();
    if (!g_spawn_sync(NULL, (char *[]){(char *)paramedir, trace, view, result_path, NULL},
                      environment, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &said, &status,
                      error))
        return NULL;
    g_autofree char *result = NULL;
    bool wrote = g_file_get_contents(result_path, &result, NULL, NULL);
    unlink(result_path);
    if (wrote && status == 0 && !strstr(said, PACKAGE_NAME ": "))
        return without_row_names(result);
    fail(error, "the module does not work with %s: %s%s%s", paramedir,
         WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it gave no distances",
         *said ? ", and said:\n" : "", g_strchomp(said));
    return NULL;
}

bool paraver_check(const char *paramedir, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("prvroof-XXXXXX", error);
    if (!folder)
        return false;
    g_autofree char *libexec = paths_libexec();
    g_autofree char *stand_in = g_build_filename(libexec, "paramedir", NULL);
    g_autofree char *theirs = run_on_example(paramedir, folder, error);
    g_autofree char *ours = theirs ? run_on_example(stand_in, folder, error) : NULL;
    rmdir(folder);
    return ours && (strcmp(theirs, ours) == 0 ||
                    fail(error,
                         "the module does not work with %s: its timeline of the example's "
                         "distances is not that of 'prvroof paramedir'",
                         paramedir));
}
