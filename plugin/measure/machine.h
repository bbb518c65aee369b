/* The CPUs that this process may use, and their caches. */
#pragma once

#include "base/error.h"

#include <hwloc.h>

enum {
    CACHE_LEVELS = 3,
    MEMORY_LEVELS, /* the caches, then DRAM */
};

typedef struct {
    hwloc_topology_t topology;
    char *model; /* or NULL */
    int core_count, cpu_count;
    size_t cache_bytes[CACHE_LEVELS]; /* of one cache; 0 if there is none. May be overridden. */
    size_t memory_bytes;
} Machine;

/* Where one thread of a team runs, and on how much data. */
typedef struct {
    hwloc_const_cpuset_t cpu;
    size_t cache_bytes;              /* its share of all levels together */
    size_t set_bytes[MEMORY_LEVELS]; /* data that this level must serve; 0 if there is none */
} Seat;

MUST_CHECK Machine *machine_open(GError **error);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

/* A new array. Threads are spread over the cores, and share one only when all are taken. */
Seat *machine_seat_team(const Machine *machine, int threads);

/* Pins the calling thread. A NULL seat frees it again. */
bool machine_pin(const Machine *machine, const Seat *seat);
