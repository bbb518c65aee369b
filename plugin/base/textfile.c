#include "base/textfile.h"

#include <string.h>

char *text_skip_bom(char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

TextFile *textfile_open(Job *job, const char *path, GError **error)
{
    g_autoptr(TextFile) file = g_new0(TextFile, 1);
    file->path = g_strdup(path);
    if (!g_file_get_contents(path, &file->bytes, &file->length, NULL)) {
        fail_errno(error, path, "read");
        return NULL;
    }
    if (strlen(file->bytes) != file->length) {
        fail_at(error, path, 1, "holds NUL bytes, as binary and UTF-16 files do; save it as UTF-8");
        return NULL;
    }
    job_add_input(job, path);
    file->next = text_skip_bom(file->bytes);
    return g_steal_pointer(&file);
}

void textfile_free(TextFile *file)
{
    g_free(file->path);
    g_free(file->bytes);
    g_free(file);
}

char *textfile_next_line(TextFile *file)
{
    char *line = file->next;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    file->next = end + strspn(end, "\r");
    file->next += *file->next == '\n';
    *end = '\0';
    file->line++;
    return line;
}

char **text_split_words(const char *text)
{
    GPtrArray *words = g_ptr_array_new();
    while (*(text += strspn(text, " \t\r\n,"))) {
        size_t length = strcspn(text, " \t\r\n,");
        g_ptr_array_add(words, g_strndup(text, length));
        text += length;
    }
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}
