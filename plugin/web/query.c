#include "web/query.h"

#include "base/csv.h"
#include "base/escape.h"

/* Keeps every power of ten within a double, and every box wider than a float's rounding. */
#define BOX_DECADES_MAX 100
#define BOX_DECADES_MIN 1e-6

typedef struct {
    const char *name;
    size_t offset;
    bool is_flag;
} PageOption;

#define AT(field) offsetof(RooflineOptions, field)

static const PageOption page_options[] = {
    {"isa", AT(isa)},
    {"precision", AT(precision)},
    {"roof-threads", AT(roof_threads)},
    {"load-store", AT(load_store)},
    {"interleaved", AT(interleaved)},
    {"dram-bytes", AT(dram_bytes)},
    {"fp-instruction", AT(fp_instruction)},
    {"roof-date", AT(roof_date)},
    {"whole-machine", AT(whole_machine), true},
    {"begin", AT(begin)},
    {"end", AT(end)},
    {"threads", AT(threads)},
    {"min-duration", AT(min_duration)},
    {"only-isa", AT(only_isa)},
    {"only-precision", AT(only_precision)},
    {"min-value", AT(min_value)},
    {"all-states", AT(all_states), true},
    {"by", AT(by)},
    {NULL},
};

Query *query_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

const char *query_text(Query *query, const char *name)
{
    const char *text = g_hash_table_lookup(query, name);
    return text && *text ? text : NULL;
}

bool query_number(Query *query, const char *name, double least, double most, double *number,
                  GError **error)
{
    return option_number(name, query_text(query, name), least, most, number, error);
}

bool query_numbers(Query *query, const char *name, double *numbers, size_t count, GError **error)
{
    const char *text = query_text(query, name);
    if (!text)
        return true;
    g_auto(GStrv) cells = g_strsplit(text, ",", -1);
    bool ok = g_strv_length(cells) == count;
    for (size_t i = 0; ok && i < count; i++)
        ok = csv_number(cells[i], &numbers[i]);
    return ok || fail_usage(error, "%s takes %zu numbers between commas", name, count);
}

static bool range_is_sound(LogRange range)
{
    return range.low >= -BOX_DECADES_MAX && range.high <= BOX_DECADES_MAX &&
           range.high - range.low >= BOX_DECADES_MIN;
}

bool query_box(Query *query, const char *name, Box *box, GError **error)
{
    double edges[4];
    if (!query_text(query, name))
        return true;
    if (!query_numbers(query, name, edges, G_N_ELEMENTS(edges), error))
        return false;
    *box = (Box){{edges[0], edges[1]}, {edges[2], edges[3]}};
    return (range_is_sound(box->x) && range_is_sound(box->y)) ||
           fail_usage(error, "%s takes left,right,bottom,top as powers of ten", name);
}

json_t *box_json(Box box)
{
    return json_pack("[f, f, f, f]", box.x.low, box.x.high, box.y.low, box.y.high);
}

void query_take_options(Query *query, const char *prefix, RooflineOptions *options)
{
    for (const PageOption *option = page_options; option->name; option++) {
        g_autofree char *name = g_strconcat(prefix, option->name, NULL);
        const char *value = query_text(query, name);
        /* The field's hint offers this word. */
        if (value && option->offset == AT(threads) && g_ascii_strcasecmp(value, "all") == 0)
            value = NULL;
        if (!options_set(options, option->name, value))
            g_assert_not_reached();
    }
}

void query_describe_options(const RooflineOptions *options, json_t *arguments)
{
    for (const PageOption *option = page_options; option->name; option++) {
        const void *field = (const char *)options + option->offset;
        const char *value = !option->is_flag           ? *(char *const *)field
                            : *(const gboolean *)field ? "1"
                                                       : NULL;
        if (value)
            json_object_set_new(arguments, option->name, escape_json_text(value));
    }
}
