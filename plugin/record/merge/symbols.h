/* From addresses in programs and libraries to functions and lines. */
#pragma once

#include "base/job.h"
#include "record/merge/loop_place.h"
#include "record/merge/names.h"

typedef struct {
    uint32_t function, line; /* values of the two sets of names */
} CodePlace;

/* A zeroed one is empty. */
typedef struct {
    ValueNames functions, lines;
    struct {
        ValueNames paths;
        GPtrArray *objects;
        GArray *places;
    } private;
} Symbols;

/* Returns its number. It is read only when an address is asked for. "" is code in no file. */
uint32_t symbols_add_object(Symbols *symbols, const char *path);
/* `address` is as in the object's file. What cannot be resolved is named after the object. */
CodePlace symbols_resolve(Symbols *symbols, uint32_t number, uint64_t address);
/* Where the function that holds the address begins; 0 if none is known. */
uint64_t symbols_find_function(Symbols *symbols, uint32_t number, uint64_t address);
/* New strings: the function, and "function (file:line)" for the loop with this code. */
char *symbols_name_function(Symbols *symbols, uint32_t number, uint64_t address);
char *symbols_name_loop(Symbols *symbols, uint32_t number, const CodeRange *ranges, size_t count);
/* Notes the sampled objects that are gone, or were changed after that time of day. */
void symbols_note_changed(const Symbols *symbols, const Job *job, int64_t wall_ns);
void symbols_clear(Symbols *symbols);
