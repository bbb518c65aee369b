/*
 * index-paths <TRACE: checks that each vector path of this CPU indexes the text as plain C does,
 * and names it. A wrong conversion is a failure. It links without GLib, so that a bare cross
 * compiler can build it.
 */
#include "trace/digits.h"
#include "trace/index.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *g_malloc_n(size_t count, size_t bytes)
{
    return calloc(count, bytes);
}

void g_free(void *memory)
{
    free(memory);
}

const char *g_getenv(const char *name)
{
    return getenv(name);
}

int g_strcmp0(const char *a, const char *b)
{
    return a ? strcmp(a, b) : -1;
}

static size_t count_fields(const Index *index)
{
    return index->line_ends[index->line_count] & ~INDEX_IRREGULAR;
}

static bool same(const Index *a, const Index *b)
{
    return a->line_count == b->line_count &&
           memcmp(a->line_ends, b->line_ends, (a->line_count + 1) * sizeof *a->line_ends) == 0 &&
           memcmp(a->field_ends, b->field_ends, (count_fields(a) + 1) * sizeof *a->field_ends) == 0;
}

static bool converts_as_libc(const Index *index, const char *text)
{
    for (size_t i = 0; i < count_fields(index); i++) {
        const char *field = text + index->field_ends[i] + 1;
        size_t count = strspn(field, "0123456789");
        if (count > 0 && count < 20 &&
            digits_value(field + count, count) != strtoull(field, NULL, 10))
            return false;
    }
    return true;
}

int main(void)
{
    static char buffer[1 << 20];
    char *text = buffer + 64;
    size_t length = fread(text, 1, sizeof buffer - 192, stdin);
    text[length++] = '\n';
    Index plain = {0}, other = {0};
    index_build(&plain, text, length, VECTOR_PLAIN);
    for (VectorPath path = VECTOR_PLAIN + 1; path < VECTOR_PATH_COUNT; path++) {
        if (!vector_supported(path))
            continue;
        index_build(&other, text, length, path);
        printf("%s %s\n", vector_name(path), same(&plain, &other) ? "agrees" : "differs");
    }
    return !converts_as_libc(&plain, text);
}
