/* write-cfgs FOLDER: writes the bundled views as cfgs/ holds them. */
#include "roofline/views.h"

#include <stdio.h>

static bool write_views(const char *root, const char *kind, GPtrArray *taken_views, GError **error)
{
    g_autoptr(GPtrArray) views = taken_views;
    g_autofree char *folder = g_build_filename(root, kind, NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_errno(error, folder, "create");
    for (unsigned i = 0; i < views->len; i++) {
        const BundledView *view = views->pdata[i];
        g_autofree char *path = g_strdup_printf("%s/%s.cfg", folder, view->name);
        if (!g_file_set_contents(path, view->text->str, -1, error))
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 2 && write_views(argv[1], "labelled", views_for_labels(), &error) &&
        write_views(argv[1], "raw", views_for_functions(), &error))
        return 0;
    fprintf(stderr, "%s\n", error ? error->message : "usage: write-cfgs FOLDER");
    return 1;
}
