#include "trace/destination.h"

#include "base/file_kind.h"
#include "base/output.h"
#include "trace/trace.h"

bool destination_check_unshared(const char *path, GError **error)
{
    g_autofree char *other =
        trace_sibling_path(path, g_str_has_suffix(path, ".prv") ? ".prv.gz" : ".prv");
    return !g_file_test(other, G_FILE_TEST_EXISTS) ||
           fail(error, "%s: would replace the .pcf and .row of %s; choose another name", path,
                other);
}

bool destination_check(const char *path, GError **error)
{
    return output_check_kind(path, FILE_KIND_TRACE, error) &&
           destination_check_unshared(path, error);
}

char *destination_unused(const char *stem)
{
    static const char *const suffixes[] = {".prv", ".prv.gz", ".pcf", ".row"};
    for (unsigned number = 1;; number++) {
        g_autofree char *name =
            number > 1 ? g_strdup_printf("%s-%u", stem, number) : g_strdup(stem);
        bool is_used = false;
        for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
            g_autofree char *path = g_strconcat(name, suffixes[i], NULL);
            is_used |= g_file_test(path, G_FILE_TEST_EXISTS);
        }
        if (!is_used)
            return g_strconcat(name, ".prv", NULL);
    }
}
