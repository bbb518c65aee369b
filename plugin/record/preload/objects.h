/* The program and the shared libraries that are loaded. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uintptr_t begin, end;
    uintptr_t bias;   /* an address less the one in the file */
    const char *path; /* the loader's own string; empty for the program */
    const ElfW(Dyn) * dynamic;
} LoadedObject;

bool object_find(uintptr_t address, LoadedObject *object);
/* In the loader's order; false after the last. */
bool object_find_by_number(unsigned number, LoadedObject *object);

/* Whether the object calls a function through the loader, so that the recorder can see it. */
bool object_calls_through_loader(const LoadedObject *object, const char *name);

static inline bool object_holds(const LoadedObject *object, uintptr_t address)
{
    return address - object->begin < object->end - object->begin;
}
