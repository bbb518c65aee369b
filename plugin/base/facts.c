#include "base/facts.h"

#include "base/escape.h"

#include <string.h>

struct Facts {
    GPtrArray *labels, *texts;
};

Facts *facts_new(void)
{
    Facts *facts = g_new(Facts, 1);
    *facts = (Facts){g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free)};
    return facts;
}

void facts_free(Facts *facts)
{
    g_ptr_array_unref(facts->labels);
    g_ptr_array_unref(facts->texts);
    g_free(facts);
}

void facts_add(Facts *facts, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(facts->labels, (void *)label);
    g_ptr_array_add(facts->texts, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void facts_write_text(const Facts *facts, GString *out)
{
    size_t widest = 0;
    for (unsigned i = 0; i < facts->labels->len; i++)
        widest = MAX(widest, strlen(facts->labels->pdata[i]));
    for (unsigned i = 0; i < facts->labels->len; i++) {
        g_string_append_printf(out, "%-*s  ", (int)widest, (const char *)facts->labels->pdata[i]);
        escape_plain(out, facts->texts->pdata[i]);
        g_string_append_c(out, '\n');
    }
}

void facts_write_html(const Facts *facts, GString *out)
{
    g_string_append(out, "<dl>\n");
    for (unsigned i = 0; i < facts->labels->len; i++) {
        const char *label = facts->labels->pdata[i];
        if (*label) {
            escape_markup(g_string_append(out, "<dt>"), label);
            g_string_append(out, "</dt>");
        }
        escape_markup(g_string_append(out, "<dd>"), facts->texts->pdata[i]);
        g_string_append(out, "</dd>\n");
    }
    g_string_append(out, "</dl>\n");
}

json_t *facts_to_json(const Facts *facts)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < facts->labels->len; i++)
        json_array_append_new(list, json_pack("{s:s, s:o}", "label", facts->labels->pdata[i],
                                              "text", escape_json_text(facts->texts->pdata[i])));
    return list;
}
