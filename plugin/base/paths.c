#include "base/paths.h"

#include <dlfcn.h>
#include <glib.h>
#include <string.h>

/* The program or shared library that holds this code. */
static char *own_file(void)
{
    Dl_info info;
    if (dladdr((void *)own_file, &info) && strstr(info.dli_fname, "libprvroof"))
        return g_strdup(info.dli_fname);
    return g_file_read_link("/proc/self/exe", NULL);
}

/* The build folder that this code runs from, or NULL once installed. */
static char *build_folder(void)
{
    enum {
        DEEPEST_PROGRAM = 3
    };
    g_autofree char *path = own_file();
    for (int depth = 0; path && depth < DEEPEST_PROGRAM; depth++) {
        char *folder = g_path_get_dirname(path);
        g_free(path);
        path = folder;
        g_autofree char *mark = g_build_filename(folder, "config.status", NULL);
        if (g_file_test(mark, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static char *own_path(const char *installed, const char *built, const char *name)
{
    g_autofree char *build = build_folder();
    return build ? g_build_filename(build, built, name, NULL)
                 : g_build_filename(installed, name, NULL);
}

char *paths_data(const char *name)
{
    return own_path(PKGDATADIR, "data", name);
}

char *paths_library(const char *name)
{
    return own_path(PKGLIBDIR, ".libs", name);
}

char *paths_libexec(void)
{
    return own_path(PKGLIBEXECDIR, "libexec/prvroof", NULL);
}

char *paths_user_data(const char *name)
{
    return g_build_filename(g_get_user_data_dir(), PACKAGE_NAME, name, NULL);
}

char *paths_absolute(const char *path)
{
    g_autofree char *current = g_get_current_dir();
    return g_build_filename(g_path_is_absolute(path) ? "" : current, path, NULL);
}
