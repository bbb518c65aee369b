#include "record/merge/units.h"

#include "base/sort.h"

#ifdef HAVE_DW
typedef struct {
    int64_t end, begin;
    Dwarf_Addr bias;
    Dwarf_Die unit;
} UnitRange;

static int compare_ends(const void *first, const void *second)
{
    const UnitRange *a = first, *b = second;
    return (a->end > b->end) - (a->end < b->end);
}

GArray *units_list(Dwfl_Module *module)
{
    GArray *units = g_array_new(FALSE, FALSE, sizeof(UnitRange));
    Dwarf_Addr bias, base, begin, end;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));)
        for (ptrdiff_t at = 0; (at = dwarf_ranges(unit, at, &base, &begin, &end)) > 0;) {
            UnitRange range = {(int64_t)(end + bias), (int64_t)(begin + bias), bias, *unit};
            /* Code that the linker has dropped is at 0. */
            if (begin > 0 && end > begin)
                g_array_append_val(units, range);
        }
    g_array_sort(units, compare_ends);
    return units;
}

Dwarf_Die *unit_find(GArray *units, uint64_t address, Dwarf_Addr *bias)
{
    size_t index = search_first(units->data, units->len, sizeof(UnitRange), (int64_t)address + 1);
    UnitRange *range = index < units->len ? &g_array_index(units, UnitRange, index) : NULL;
    if (!range || range->begin > (int64_t)address)
        return NULL;
    *bias = range->bias;
    return &range->unit;
}
#endif
