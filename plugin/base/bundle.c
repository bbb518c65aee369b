#include "base/bundle.h"

#include "base/ranks.h"

#include <errno.h>
#include <unistd.h>

struct Bundle {
    const Job *job;
    GPtrArray *outputs, *superseded_paths;
};

Bundle *bundle_new(const Job *job)
{
    Bundle *bundle = g_new(Bundle, 1);
    *bundle = (Bundle){job, g_ptr_array_new_with_free_func((GDestroyNotify)output_free),
                       g_ptr_array_new_with_free_func(g_free)};
    return bundle;
}

void bundle_free(Bundle *bundle)
{
    g_ptr_array_unref(bundle->outputs);
    g_ptr_array_unref(bundle->superseded_paths);
    g_free(bundle);
}

Output *bundle_open(Bundle *bundle, const char *path, Replacing replacing, GError **error)
{
    Output *output = output_open_replacing(bundle->job, path, replacing, error);
    if (output)
        g_ptr_array_insert(bundle->outputs, 0, output);
    return output;
}

bool bundle_add(Bundle *bundle, const char *path, Replacing replacing, const char *text,
                size_t length, GError **error)
{
    Output *output = bundle_open(bundle, path, replacing, error);
    return output && output_write(output, text, length, error);
}

void bundle_supersede(Bundle *bundle, const char *path)
{
    if (job_rank(bundle->job) == 0 && !job_has_input(bundle->job, path))
        g_ptr_array_add(bundle->superseded_paths, g_strdup(path));
}

bool bundle_commit(Bundle *bundle, GError **error)
{
    if (!output_commit_all((Output *const *)bundle->outputs->pdata, bundle->outputs->len, error))
        return false;
    for (unsigned i = 0; i < bundle->superseded_paths->len; i++) {
        const char *path = bundle->superseded_paths->pdata[i];
        if (unlink(path) != 0 && errno != ENOENT)
            job_note(bundle->job, "%s: does not go with this result, but cannot be removed: %s",
                     path, g_strerror(errno));
    }
    return true;
}
