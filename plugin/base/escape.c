#include "base/escape.h"

#include <math.h>
#include <string.h>

void escape_plain(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        /* XML forbids U+FFFE and U+FFFF too. */
        g_string_append_unichar(out, g_unichar_iscntrl(c) || (c | 1) == 0xffff ? ' ' : c);
    }
}

GString *escape_message(const char *message)
{
    GString *text = g_string_new(PACKAGE_NAME ": ");
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (char **line = lines; *line; line++) {
        escape_plain(text, *line);
        g_string_append_c(text, '\n');
    }
    return text;
}

void escape_csv(GString *out, const char *text)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    escape_plain(cell, text);
    char first = cell->str[strspn(cell->str, " ")];
    if (first && strchr("=+-@", first))
        g_string_prepend_c(cell, '\'');
    if (!strpbrk(cell->str, ",;\"")) {
        g_string_append(out, cell->str);
        return;
    }
    g_string_append_c(out, '"');
    for (const char *at = cell->str; *at; at++)
        g_string_append_len(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    g_string_append_c(out, '"');
}

void escape_markup(GString *out, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    escape_plain(plain, text);
    g_autofree char *escaped = g_markup_escape_text(plain->str, -1);
    g_string_append(out, escaped);
}

json_t *escape_json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *escape_json_number(double value)
{
    if (!isfinite(value))
        return json_null();
    return fabs(value) < 0x1p53 && value == trunc(value) ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

static int append_json(const char *text, size_t length, void *out)
{
    g_string_append_len(out, text, (gssize)length);
    return 0;
}

void escape_json_dump(GString *out, const json_t *document)
{
    json_dump_callback(document, append_json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    g_string_append_c(out, '\n');
}

void escape_shell(GString *out, const char *text)
{
    static const char harmless[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_";
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append(out, *text && !text[strspn(text, harmless)] ? text : quoted);
}
