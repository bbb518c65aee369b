/* A .cfg is lines of a key and its value. Unknown keys, and those for drawing, are ignored. */
#include "view/cfg_parser.h"

#include <string.h>

static const Key *key_find(const Key *keys, const char *name)
{
    for (; keys->name; keys++)
        if (strcmp(keys->name, name) == 0)
            return keys;
    return NULL;
}

static bool key_parse(Parser *parser, const Key *key, void *target)
{
    if (key->parse)
        return key->parse(parser);
    return key->flag ? take_flag(parser, G_STRUCT_MEMBER_P(target, key->flag))
                     : take_number(parser, G_STRUCT_MEMBER_P(target, key->number));
}

static bool parse_window_line(Parser *parser)
{
    if (strcmp(parser->key, "window_name") == 0) {
        parser->next_name = take_text(parser, "");
        return true;
    }
    if (strcmp(parser->key, "window_type") == 0)
        return window_finish(parser) && window_start(parser);
    const Key *key = key_find(window_keys, parser->key);
    key = key ? key : key_find(function_keys, parser->key);
    key = key ? key : key_find(filter_keys, parser->key);
    if (key && !parser->window)
        return parser_fail(parser, "no window_type comes before it");
    return !key || key_parse(parser, key, parser->window);
}

static bool parse_line(Parser *parser, char *line)
{
    if (strcmp(line, "< NEW ANALYZER2D >") == 0) {
        histogram_start(parser);
        return true;
    }
    parser->rest = line;
    parser->key = take_text(parser, " \t");
    if (g_str_has_prefix(parser->key, "window_"))
        return parse_window_line(parser);
    const Key *key = key_find(histogram_keys, parser->key);
    if (key && !parser->cfg->histogram)
        return parser_fail(parser, "no < NEW ANALYZER2D > comes before it");
    return !key || key_parse(parser, key, parser->cfg->histogram);
}

static bool parse_file(Parser *parser)
{
    for (char *line; !parser->has_stopped && (line = textfile_next_line(parser->file));)
        if (!parse_line(parser, g_strstrip(line)))
            return false;
    if (!parser->window)
        return fail_at(parser->error, parser->file->path, MAX(parser->file->line, 1),
                       "not a Paraver view: the file ends without a window_type line");
    return window_finish(parser) && (!parser->cfg->histogram || histogram_finish(parser));
}

Cfg *cfg_read(Job *job, const char *path, const Trace *trace, const Preferences *preferences,
              GError **error)
{
    g_autoptr(TextFile) file = textfile_open_within(job, path, CFG_BYTES_MAX, error);
    if (!file)
        return NULL;
    g_autoptr(Cfg) cfg = g_new(Cfg, 1);
    *cfg = (Cfg){g_strdup(path), g_ptr_array_new_with_free_func(window_release)};
    g_autoptr(GHashTable) sync_periods = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) type_labels = g_ptr_array_new();
    g_autoptr(GPtrArray) value_labels = g_ptr_array_new();
    Parser parser = {cfg,
                     trace,
                     preferences,
                     file,
                     error,
                     .next_name = "",
                     .sync_periods = sync_periods,
                     .type_labels = type_labels,
                     .value_labels = value_labels};
    bool ok = parse_file(&parser);
    g_clear_pointer(&parser.earlier_histogram, histogram_release);
    return ok ? g_steal_pointer(&cfg) : NULL;
}

void cfg_free(Cfg *cfg)
{
    g_clear_pointer(&cfg->histogram, histogram_release);
    g_ptr_array_unref(cfg->windows);
    g_free(cfg->path);
    g_free(cfg);
}

Period cfg_resolve(CfgPeriod period, double trace_end)
{
    double begin = period.begin.value * (period.begin.relative ? trace_end : 1);
    double end = period.end.value * (period.end.relative ? trace_end : 1);
    /* Paraver takes a begin beyond the trace as 0. */
    if (!period.begin.relative && begin >= trace_end)
        begin = 0;
    return (Period){CLAMP(begin, 0, trace_end), MIN(end, trace_end)};
}
