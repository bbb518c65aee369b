#include "web/roof_sets.h"

#include "base/escape.h"
#include "base/print.h"

typedef enum {
    FACET_ISA,
    FACET_PRECISION,
    FACET_THREADS,
    FACET_LOAD_STORE,
    FACET_INTERLEAVED,
    FACET_DRAM_BYTES,
    FACET_FP_INSTRUCTION,
    FACET_DATE,
    FACET_COUNT,
} Facet;

static const char *const facet_options[FACET_COUNT] = {
    "isa",         "precision",  "roof-threads",   "load-store",
    "interleaved", "dram-bytes", "fp-instruction", "roof-date",
};

static bool has_text(const GPtrArray *texts, const char *text)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)texts, text, g_str_equal, NULL);
}

static void add_machine(MachineList *list, const char *path, GPtrArray *whole_paths)
{
    g_autofree char *whole = realpath(path, NULL);
    if (!whole || has_text(whole_paths, whole))
        return;
    g_ptr_array_add(whole_paths, g_steal_pointer(&whole));
    g_autofree char *raw = machine_name_of_path(path);
    g_autofree char *base = g_utf8_make_valid(raw, -1);
    char *name = g_strdup(base);
    for (int copy = 2; has_text(list->names, name); copy++) {
        g_free(name);
        name = g_strdup_printf("%s (%d)", base, copy);
    }
    g_ptr_array_add(list->names, name);
    g_ptr_array_add(list->paths, g_strdup(path));
}

void machine_list_init(MachineList *list, const Machine *own)
{
    *list = (MachineList){g_ptr_array_new_with_free_func(g_free),
                          g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GPtrArray) whole_paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) known = machines_list();
    if (own)
        add_machine(list, own->path, whole_paths);
    for (unsigned i = 0; i < known->len; i++)
        add_machine(list, known->pdata[i], whole_paths);
}

void machine_list_clear(MachineList *list)
{
    g_clear_pointer(&list->names, g_ptr_array_unref);
    g_clear_pointer(&list->paths, g_ptr_array_unref);
}

const char *machine_list_path(const MachineList *list, const char *name, GError **error)
{
    unsigned index;
    if (g_ptr_array_find_with_equal_func(list->names, name, g_str_equal, &index))
        return list->paths->pdata[index];
    fail_usage(error, "there is no machine '%s'; see 'prvroof roofs list'", name);
    return NULL;
}

/* The row's value for each facet, as its option takes it. */
static char **row_values(const RoofRow *row)
{
    static const char *const precisions[PRECISION_COUNT + 1] = {"dp", "sp", "hp", ""};
    GString *ratio = g_string_new(NULL);
    text_print(ratio, print_real, row->loads);
    text_print(g_string_append_c(ratio, ':'), print_real, row->stores);
    char **values = g_new0(char *, FACET_COUNT + 1);
    values[FACET_ISA] = g_strdup(row->isa);
    values[FACET_PRECISION] = g_strdup(precisions[row->precision]);
    values[FACET_THREADS] = g_strdup_printf("%u", row->threads);
    values[FACET_LOAD_STORE] = g_string_free(ratio, FALSE);
    values[FACET_INTERLEAVED] = g_strdup(row->interleaved);
    values[FACET_DRAM_BYTES] = g_strdup(row->dram_bytes);
    values[FACET_FP_INSTRUCTION] = g_strdup(row->fp_instruction);
    values[FACET_DATE] = g_strdup(row->date);
    return values;
}

/* Offers each value of a row that agrees with the chosen row in all other facets that are set. */
static void offer_row(const RoofRow *row, char **chosen, const char *const *set, json_t **offers)
{
    g_auto(GStrv) values = row_values(row);
    unsigned conflicts = 0;
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        if (set[facet] && !g_str_equal(values[facet], chosen[facet]))
            conflicts |= 1U << facet;
    for (Facet facet = 0; facet < FACET_COUNT; facet++) {
        g_autofree char *value = g_utf8_make_valid(values[facet], -1);
        if (!(conflicts & ~(1U << facet)) && *value && !g_str_equal(value, "0:0"))
            json_object_set_new(offers[facet], value, json_true());
    }
}

json_t *roof_facets_json(const Roofs *roofs, const RooflineOptions *options)
{
    const char *const set[FACET_COUNT] = {
        options->isa,         options->precision,  options->roof_threads,   options->load_store,
        options->interleaved, options->dram_bytes, options->fp_instruction, options->roof_date};
    g_auto(GStrv) chosen = row_values(roofs->row);
    json_t *facets = json_object(), *offers[FACET_COUNT];
    for (Facet facet = 0; facet < FACET_COUNT; facet++) {
        offers[facet] = json_object();
        json_object_set_new(facets, facet_options[facet],
                            json_pack("{s:o, s:o}", "chosen", escape_json_text(chosen[facet]),
                                      "offered", offers[facet]));
    }
    const GArray *rows = roofs->machine->rows;
    for (unsigned i = 0; i < rows->len; i++)
        offer_row(&g_array_index(rows, RoofRow, i), chosen, set, offers);
    return facets;
}
