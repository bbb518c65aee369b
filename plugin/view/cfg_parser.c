#include "view/cfg_parser.h"

#include <math.h>
#include <string.h>

static const char separators[] = " \t,{}";

bool parser_fail(Parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_at(parser->error, parser->file->path, parser->file->line, "%.*s: %s",
                   (int)strcspn(parser->key, ":"), parser->key, cause);
}

static bool fail_expecting(Parser *parser, const char *expected, const char *found)
{
    if (!*found)
        return parser_fail(parser, "the line ends where %s should be", expected);
    return parser_fail(parser, "expected %s, not '%.*s'", expected,
                       (int)MIN(strcspn(found, " \t"), 60), found);
}

char *take_text(Parser *parser, const char *stops)
{
    char *text = parser->rest + strspn(parser->rest, " \t");
    char *end = text + strcspn(text, stops);
    parser->rest = end + (*end != '\0');
    *end = '\0';
    return g_strchomp(text);
}

bool take_separators(Parser *parser)
{
    parser->rest += strspn(parser->rest, separators);
    return *parser->rest != '\0';
}

bool take_number(Parser *parser, double *number)
{
    take_separators(parser);
    char *text = parser->rest;
    *number = g_ascii_strtod(text, &parser->rest);
    bool ends_well = *parser->rest == ':' || strchr(separators, *parser->rest);
    return (parser->rest > text && ends_well && isfinite(*number)) ||
           fail_expecting(parser, "a number", text);
}

bool take_count(Parser *parser, uint32_t *count)
{
    double number;
    if (!take_number(parser, &number))
        return false;
    if (number < 0 || number > UINT32_MAX || number != floor(number))
        return parser_fail(parser, "expected a whole number from 0 to %u, not %g", UINT32_MAX,
                           number);
    *count = (uint32_t)number;
    return true;
}

bool take_numbers(Parser *parser, Numbers *numbers)
{
    uint32_t count;
    if (!take_count(parser, &count))
        return false;
    for (double number; count > 0; count--) {
        if (!take_number(parser, &number))
            return false;
        numbers_add(numbers, number);
    }
    return true;
}

int word_index(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

int level_named(const char *name)
{
    static const char *const names[] = {"workload", "appl", "task", "thread",
                                        "system",   "node", "cpu",  NULL};
    return strcmp(name, "ptask") == 0 ? LEVEL_APPLICATION : word_index(names, name);
}

bool take_choice(Parser *parser, const char *const *words, int *choice)
{
    const char *word = take_text(parser, " \t");
    *choice = word_index(words, word);
    if (*choice >= 0)
        return true;
    g_autofree char *expected = g_strjoinv(" or ", (char **)words);
    return fail_expecting(parser, expected, word);
}

bool take_flag(Parser *parser, bool *flag)
{
    int choice;
    if (!take_choice(parser, (const char *const[]){"true", "false", NULL}, &choice))
        return false;
    *flag = choice == 0;
    return true;
}

bool take_window(Parser *parser, uint32_t count, const CfgWindow **window)
{
    uint32_t number;
    if (!take_count(parser, &number))
        return false;
    if (number == count + 1 && number == parser->cfg->windows->len)
        return parser_fail(parser, "window %u refers to itself", number);
    if (number < 1 || number > count)
        return parser_fail(parser, "there is no window %u above this line", number);
    *window = parser->cfg->windows->pdata[number - 1];
    return true;
}

bool take_sync_group(Parser *parser, CfgPeriod *period)
{
    uint32_t group;
    if (!take_count(parser, &group))
        return false;
    const CfgPeriod *shared = g_hash_table_lookup(parser->sync_periods, GUINT_TO_POINTER(group));
    if (shared)
        *period = *shared;
    else
        g_hash_table_insert(parser->sync_periods, GUINT_TO_POINTER(group),
                            memcpy(g_new(CfgPeriod, 1), period, sizeof *period));
    return true;
}
