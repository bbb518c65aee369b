/* The names in a .pcf, as people know them from their source code. Each is a new string. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * A function: whole where Extrae wrote "a_lo..name [a_long_name]", with a Fortran module's
 * procedure as "module::procedure", and with C++ demangled.
 */
char *name_of_function(const char *label);
/* "a.c:149", from Extrae's "149 (a.c, app)" or "a.c:149 [a.c:149, app]". Other labels stay. */
char *name_of_line(const char *label);
/* Whether a region's name is only Extrae's word for an address that it could not look up. */
static inline bool name_is_unresolved(const char *name)
{
    return g_str_has_prefix(name, "Unresolved") || g_str_has_prefix(name, "_NOT_Found");
}
/* A symbol of C++ demangled, or any other as it is. */
char *name_demangled(const char *symbol);

/*
 * A name as valid UTF-8 in at most so many characters, from 12 up. Parameters, template arguments,
 * outer scopes and the file go first; the function and its line stay.
 */
char *name_shortened(const char *bytes, int characters);
