/*
 * Finds the compilation unit that holds an address. libdw's own search needs .debug_aranges, which
 * clang does not write.
 */
#pragma once

#ifdef HAVE_DW
#include <elfutils/libdwfl.h>
#include <glib.h>

/* A new array, for unit_find. */
GArray *units_list(Dwfl_Module *module);
/* NULL if there is none. The unit's own addresses are `bias` less than the module's. */
Dwarf_Die *unit_find(GArray *units, uint64_t address, Dwarf_Addr *bias);
#endif
