/*
 * Compilers give a loop's closing branch any line of its body. So a loop is placed at the first of
 * its code's lines, leaving out those of the functions that were inlined into it.
 */
#include "record/merge/loop_place.h"

#ifdef HAVE_DW
#include <dwarf.h>
#include <limits.h>
#include <stdbool.h>

typedef struct {
    Dwarf_Addr address;
    Dwarf_Die function;
    bool is_found;
} Search;

typedef struct {
    SourcePlace place;
    int depth; /* of inlining */
} Candidate;

static int check_function(Dwarf_Die *function, void *data)
{
    Search *search = data;
    search->is_found = dwarf_haspc(function, search->address) > 0;
    search->function = *function;
    return search->is_found ? DWARF_CB_ABORT : DWARF_CB_OK;
}

/* Moves `function` to the innermost that is inlined at the address, and returns its depth. */
static int find_inlined(Dwarf_Die *function, Dwarf_Addr address)
{
    int depth = 0;
    Dwarf_Die scope;
    for (int status = dwarf_child(function, &scope); status == 0;) {
        if (dwarf_haspc(&scope, address) <= 0) {
            status = dwarf_siblingof(&scope, &scope);
            continue;
        }
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
            *function = scope;
            depth++;
        }
        status = dwarf_child(&scope, &scope);
    }
    return depth;
}

static void consider(Candidate *best, Dwarf_Line *row, const Search *search, Dwarf_Addr address)
{
    Dwarf_Die function = search->function;
    Candidate own = {.depth = search->is_found ? find_inlined(&function, address) : 0};
    own.place.file =
        dwarf_lineno(row, &own.place.line) == 0 ? dwarf_linesrc(row, NULL, NULL) : NULL;
    own.place.function = own.depth ? dwarf_diename(&function) : NULL;
    /* Moves between registers often have the line of the function's head. */
    int head = 0;
    if (search->is_found)
        dwarf_decl_line(&function, &head);
    own.depth = 2 * own.depth + (own.place.line <= head);
    if (own.place.file && own.place.line > 0 &&
        (own.depth < best->depth ||
         (own.depth == best->depth && own.place.line < best->place.line)))
        *best = own;
}

SourcePlace loop_place_find(GArray *units, const CodeRange *ranges, size_t count)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = unit_find(units, ranges->begin, &bias);
    if (!unit)
        return (SourcePlace){0};
    Search search = {ranges->begin - bias};
    dwarf_getfuncs(unit, check_function, &search, 0);
    Candidate best = {.depth = INT_MAX};
    Dwarf_Line *last = NULL;
    for (const CodeRange *range = ranges; range < ranges + count; range++)
        for (uint64_t address = range->begin; address < range->end; address++) {
            Dwarf_Line *row = dwarf_getsrc_die(unit, address - bias);
            if (row && row != last)
                consider(&best, row, &search, address - bias);
            last = row;
        }
    return best.place;
}
#endif
