#include "trace/pcf_list.h"

int pcf_compare_numbers(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static GArray *list_table(GHashTable *table, bool has_labels)
{
    GArray *labels = g_array_new(FALSE, FALSE, sizeof(PcfLabel));
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, table);
    for (void *number, *label; g_hash_table_iter_next(&entries, &number, &label);)
        g_array_append_vals(labels, &(PcfLabel){(intptr_t)number, has_labels ? label : NULL}, 1);
    g_array_sort(labels, pcf_compare_numbers);
    return labels;
}

GArray *pcf_list_states(const Pcf *pcf)
{
    return list_table(pcf->private.states, true);
}

GArray *pcf_list_colours(const Pcf *pcf)
{
    return list_table(pcf->private.colours, false);
}

GArray *pcf_list_values(const PcfType *type)
{
    g_autoptr(GHashTable) merged = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < type->private.values->len; i++) {
        GHashTableIter entries;
        g_hash_table_iter_init(&entries, type->private.values->pdata[i]);
        for (void *number, *label; g_hash_table_iter_next(&entries, &number, &label);)
            g_hash_table_insert(merged, number, label);
    }
    return list_table(merged, true);
}

bool pcf_has_values(const PcfType *type)
{
    for (unsigned i = 0; i < type->private.values->len; i++)
        if (g_hash_table_size(type->private.values->pdata[i]) > 0)
            return true;
    return false;
}
