#include "record/merge/names.h"

uint32_t value_names_add(ValueNames *names, const char *label)
{
    if (!names->labels) {
        names->labels = g_ptr_array_new_with_free_func(g_free);
        names->values = g_hash_table_new(g_str_hash, g_str_equal);
    }
    uint32_t value = GPOINTER_TO_UINT(g_hash_table_lookup(names->values, label));
    if (value)
        return value;
    char *copy = g_strdup(label);
    g_ptr_array_add(names->labels, copy);
    g_hash_table_insert(names->values, copy, GUINT_TO_POINTER(names->labels->len));
    return names->labels->len;
}

uint32_t value_names_find(const ValueNames *names, const char *label)
{
    return names->values ? GPOINTER_TO_UINT(g_hash_table_lookup(names->values, label)) : 0;
}

void value_names_clear(ValueNames *names)
{
    g_clear_pointer(&names->values, g_hash_table_unref);
    g_clear_pointer(&names->labels, g_ptr_array_unref);
}
