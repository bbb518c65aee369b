#include "edit/legend.h"

#include "base/textfile.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    int64_t type;
    char *label;
    int precision;
    GArray *values;
} Entry;

static void entry_clear(void *data)
{
    Entry *entry = data;
    g_free(entry->label);
    g_array_unref(entry->values);
}

GArray *legend_new(void)
{
    GArray *legend = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(legend, entry_clear);
    return legend;
}

void legend_add(GArray *legend, int64_t type, const char *label, int precision, GArray *values)
{
    Entry entry = {type, g_strdup(label), precision,
                   values ? values : g_array_new(FALSE, FALSE, sizeof(PcfLabel))};
    g_array_append_val(legend, entry);
}

static void add_label(GString *text, const char *label)
{
    g_string_append_c(g_string_append(text, label), '\n');
}

/* Copies an option from the text of the original. */
static void add_option(GString *text, const char *original, const char *key)
{
    g_autofree char *pattern = g_strdup_printf("^[ \\t]*%s[ \\t]+([^\\r\\n]*)", key);
    g_auto(GStrv) parts =
        g_regex_split_simple(pattern, original, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
    g_string_append_printf(text, "%-20s", key);
    add_label(text, parts[0] && parts[1] ? g_strchomp(parts[1]) : "");
}

static void add_options(GString *text, const char *original, unsigned colour_count)
{
    static const char *const keys[] = {"LEVEL", "UNITS", "LOOK_BACK", "SPEED", "FLAG_ICONS"};
    g_string_append(text, "DEFAULT_OPTIONS\n");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        add_option(text, original, keys[i]);
    g_string_append_printf(text, "NUM_OF_STATE_COLORS %u\n", colour_count);
    add_option(text, original, "YMAX_SCALE");
    g_string_append(text, "\nDEFAULT_SEMANTIC\n");
    add_option(text, original, "THREAD_FUNC");
}

static void add_labels(GString *text, const GArray *labels, const char *gap)
{
    for (unsigned i = 0; i < labels->len; i++) {
        const PcfLabel *item = &g_array_index(labels, PcfLabel, i);
        g_string_append_printf(text, "%" PRId64 "%s", item->number, gap);
        add_label(text, item->label);
    }
}

static void add_states(GString *text, const Pcf *pcf, const GArray *colours)
{
    g_autoptr(GArray) states = pcf_list_states(pcf);
    add_labels(g_string_append(text, "\nSTATES\n"), states, "\t");
    g_string_append(text, "\nSTATES_COLOR\n");
    for (unsigned i = 0; i < colours->len; i++) {
        int64_t number = g_array_index(colours, PcfLabel, i).number;
        int32_t colour = pcf_colour(pcf, number);
        g_string_append_printf(text, "%" PRId64 "\t{%d,%d,%d}\n", number, colour >> 16,
                               colour >> 8 & 0xff, colour & 0xff);
    }
    g_string_append_c(text, '\n');
}

/* Neighbouring types that have the same values and precision share them. */
static void add_types(GString *text, const GArray *legend)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    g_autoptr(GString) own = g_string_new(NULL);
    for (unsigned i = 0; i < legend->len; i++) {
        const Entry *entry = &g_array_index(legend, Entry, i);
        if (i + 1 < legend->len && entry[1].type == entry->type)
            continue;
        add_labels(g_string_assign(own, entry->values->len ? "VALUES\n" : ""), entry->values, "  ");
        if (entry->precision)
            g_string_append_printf(own, "PRECISION %d\n", entry->precision);
        if (!g_string_equal(g_string_append_c(own, '\n'), shared)) {
            g_string_append(g_string_append(text, shared->str), "EVENT_TYPE\n");
            g_string_assign(shared, own->str);
        }
        g_string_append_printf(text, "0   %" PRId64 "    ", entry->type);
        add_label(text, entry->label);
    }
    g_string_append(text, shared->str);
}

bool legend_write(GArray *legend, const Trace *original, Writer *writer, GError **error)
{
    const Pcf *pcf = original->pcf;
    g_autoptr(TextFile) file = pcf->exists ? textfile_open(original->job, pcf->path, error) : NULL;
    if (pcf->exists && !file)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) colours = pcf_list_colours(pcf);
    add_options(text, file ? file->next : "", colours->len);
    add_states(text, pcf, colours);
    g_array_sort(legend, pcf_compare_numbers);
    add_types(text, legend);
    return writer_add_file(writer, ".pcf", text, error);
}
