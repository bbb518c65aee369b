#include "trace/row.h"

#include "base/textfile.h"

#include <string.h>

Row *row_read(Job *job, const char *path, GError **error)
{
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(TextFile) file = exists ? textfile_open(job, path, error) : NULL;
    if (exists && !file)
        return NULL;
    Row *row = g_new(Row, 1);
    *row = (Row){g_strdup(path),
                 exists,
                 {g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                        (GDestroyNotify)g_ptr_array_unref)}};
    GPtrArray *names = NULL;
    for (char *line; file && (line = textfile_next_line(file));) {
        if (g_str_has_prefix(line, "LEVEL ") && strstr(line, " SIZE")) {
            const char *level = g_strchug(line + strlen("LEVEL "));
            names = g_ptr_array_new_with_free_func(g_free);
            g_hash_table_insert(row->private.levels, g_strndup(level, strcspn(level, " ")), names);
        } else if (names) {
            g_ptr_array_add(names, *line ? g_strdup(line) : NULL);
        }
    }
    return row;
}

void row_free(Row *row)
{
    g_free(row->path);
    g_hash_table_unref(row->private.levels);
    g_free(row);
}

const char *row_name(const Row *row, const char *level, size_t index)
{
    const GPtrArray *names = g_hash_table_lookup(row->private.levels, level);
    return names && index < names->len ? names->pdata[index] : NULL;
}
