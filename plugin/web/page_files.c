#include "web/page_files.h"

#include <glib.h>

static const struct {
    const char *name, *text;
} files[] = {
#include "plugin/web/page_files.inc"
};

static const char *type_of(const char *name)
{
    return g_str_has_suffix(name, ".html")  ? "text/html; charset=utf-8"
           : g_str_has_suffix(name, ".css") ? "text/css; charset=utf-8"
           : g_str_has_suffix(name, ".svg") ? "image/svg+xml"
                                            : "text/javascript; charset=utf-8";
}

bool page_file_find(const char *name, PageFile *file)
{
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (g_str_equal(name, files[i].name)) {
            *file = (PageFile){type_of(name), files[i].text};
            return true;
        }
    return false;
}
