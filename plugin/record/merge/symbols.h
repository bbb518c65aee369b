/* From addresses in programs and libraries to functions and lines. */
#pragma once

#include "record/merge/names.h"

typedef struct {
    uint32_t function, line; /* values of the two sets of names */
} CodePlace;

/* A zeroed one is empty. */
typedef struct {
    ValueNames functions, lines;
    ValueNames paths; /* private from here on */
    GPtrArray *objects;
    GArray *places;
} Symbols;

/* Returns its number. It is read only when an address is asked for. "" is code in no file. */
uint32_t symbols_add_object(Symbols *symbols, const char *path);
/* `address` is as in the object's file. What cannot be resolved is named after the object. */
CodePlace symbols_resolve(Symbols *symbols, uint32_t number, uint64_t address);
void symbols_clear(Symbols *symbols);
