/* The process's address space, from /proc/self/maps. Safe in a signal handler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    MAPPING_OTHER,
    MAPPING_FIXED_CODE, /* a private, read-only mapping of a file, or the kernel's vDSO */
    MAPPING_RUNTIME,    /* the same, of Go's or Java's runtime: these look at their own addresses */
} MappingKind;

typedef struct {
    uintptr_t begin, end;
    MappingKind kind;
    uint64_t identity; /* a hash of its file and its place there */
} Mapping;

/* False if nothing is mapped at the address. */
bool maps_find(uintptr_t address, Mapping *mapping);
/* Gives the first `most` of kind MAPPING_FIXED_CODE, and returns how many. */
size_t maps_list_code(Mapping *mappings, size_t most);
/* The start of the free range of `bytes` that is nearest to `address`, or 0. */
uintptr_t maps_find_gap(uintptr_t address, size_t bytes);
