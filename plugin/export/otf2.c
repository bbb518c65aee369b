/* An archive is NAME.otf2, NAME.def and the folder NAME. It is made aside, and then moved. */
#include "export/otf2_parts.h"

#include <errno.h>
#include <glib/gstdio.h>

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

void otf2_remove_archive(const char *stem)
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
    otf2_remove_archive(to_stem);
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
    if (g_file_test(stem, G_FILE_TEST_IS_REGULAR))
        return fail(error, "%s: is a file, where OTF2 needs a folder; choose another name", stem);
    if (sweep_locations(stem, false) > 0)
        return fail(error, "%s: holds files that are not OTF2's; choose another name", stem);
    g_autofree char *folder = g_strconcat(anchor, ".XXXXXX.part", NULL);
    g_autofree char *parent = g_path_get_dirname(anchor);
    bool made_parent = g_mkdir(parent, 0777) == 0;
    if ((!made_parent && errno != EEXIST) || !g_mkdtemp(folder))
        return fail_errno(error, anchor, "write");
    /* No file of an archive holds its name. */
    g_autofree char *made = g_build_filename(folder, OTF2_NAME, NULL);
    OTF2_ErrorCode fault = otf2_write_archive(export, folder);
    bool ok = (fault == OTF2_SUCCESS ||
               fail(error, "%s: cannot write: %s", anchor, OTF2_Error_GetDescription(fault))) &&
              pool_check(export->trace->job->pool, error) && move_archive(made, stem, error);
    otf2_remove_archive(made);
    g_rmdir(folder);
    if (!ok && made_parent)
        g_rmdir(parent);
    return ok;
}
