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
    const uint8_t *frame_index; /* its .eh_frame_hdr, or NULL */
    uint64_t stamp;             /* differs between objects that are loaded at one address in turn */
} LoadedObject;

/* For an address of code. It takes no lock, which a signal or a fork might find held. */
bool object_find(uintptr_t address, LoadedObject *object);
/* In the loader's order; false after the last. Not for a signal handler. */
bool object_find_by_number(unsigned number, LoadedObject *object);
/* A path that holds in any working folder. It may be in `buffer`. */
const char *object_full_path(const LoadedObject *object, char *buffer, size_t bytes);
/* Its first segment of a type such as PT_LOAD, or NULL. */
const ElfW(Phdr) * object_segment(const LoadedObject *object, uint32_t type);

static inline bool object_holds(const LoadedObject *object, uintptr_t address)
{
    return address - object->begin < object->end - object->begin;
}

/* The linker's names for the bounds of this library. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));

static inline bool address_is_recorders(uintptr_t address)
{
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)_end;
}
