#include "base/textfile.h"

#include "base/file.h"

#include <string.h>

char *text_skip_bom(char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

TextFile *textfile_open_within(Job *job, const char *path, size_t most_bytes, GError **error)
{
    g_autoptr(TextFile) file = g_new0(TextFile, 1);
    file->path = g_strdup(path);
    file->bytes = file_read(job, path, most_bytes, &file->length, error);
    if (!file->bytes)
        return NULL;
    if (strlen(file->bytes) != file->length) {
        uint64_t line = 1;
        for (const char *at = file->bytes; *at; at++)
            line += *at == '\n';
        fail_at(error, path, line,
                "holds NUL bytes, as binary, damaged and UTF-16 files do; save it as UTF-8");
        return NULL;
    }
    file->next = text_skip_bom(file->bytes);
    return g_steal_pointer(&file);
}

TextFile *textfile_open(Job *job, const char *path, GError **error)
{
    return textfile_open_within(job, path, FILE_ANY_SIZE, error);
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
