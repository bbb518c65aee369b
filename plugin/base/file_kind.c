#include "base/file_kind.h"

#include "base/textfile.h"

#include <string.h>
#include <zlib.h>

enum {
    HEAD_BYTES = 1024
};

typedef struct {
    const char *words;
    const char *patterns[3];  /* for the first bytes, in lower case */
    const char *suffixes[16]; /* in lower case */
} Kind;

static const char plain_text[] = "plain text";

/* The first that matches counts. */
static const Kind kinds[] = {
    {"a Paraver view", {"#paravercfg*", "configfile.*"}, {".cfg"}},
    {FILE_KIND_TRACE, {"#paraver*"}, {".prv", ".prv.gz"}},
    {"part of a trace", {NULL}, {".pcf", ".row"}},
    {"an HTML page", {"<!doctype html*", "<html*"}, {".html", ".htm"}},
    {"an SVG picture", {"<svg*", "<?xml*<svg*"}, {".svg"}},
    {"XML", {"<?xml*"}, {".xml"}},
    {"JSON", {"{*"}, {".json", ".json.gz", ".jsonl"}},
    {"a file of roofs", {"name:*l1 size*", "\"name:*l1 size*"}},
    {"source code",
     {"#!*"},
     {".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".cu", ".f", ".f90", ".py", ".sh"}},
};

const char *file_kind_by_content(const char *path)
{
    char head[HEAD_BYTES + 1] = "";
    gzFile file = gzopen(path, "rbe");
    int length = file ? gzread(file, head, HEAD_BYTES) : 0;
    gzclose(file);
    if (length == 0)
        return NULL;
    /* Patterns match only valid UTF-8. */
    g_autofree char *valid = g_utf8_make_valid(text_skip_bom(head), -1);
    g_autofree char *text = g_ascii_strdown(valid, -1);
    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
        for (const char *const *pattern = kind->patterns; *pattern; pattern++)
            if (g_pattern_match_simple(*pattern, text))
                return kind->words;
    return length == (int)strlen(head) ? plain_text : "binary data";
}

const char *file_kind(const char *path)
{
    const char *by_content = file_kind_by_content(path);
    if (by_content != plain_text)
        return by_content;
    g_autofree char *name = g_ascii_strdown(path, -1);
    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
        for (const char *const *suffix = kind->suffixes; *suffix; suffix++)
            if (g_str_has_suffix(name, *suffix))
                return kind->words;
    return plain_text;
}
