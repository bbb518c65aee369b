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
    char *model, *cpu_name; /* hwloc's, and that of run/cpu.h; either may be NULL */
    int core_count, cpu_count;
    size_t cache_bytes[CACHE_LEVELS]; /* of one cache; 0 if there is none. May be overridden. */
    size_t memory_bytes;
} Host;

/* Where one thread of a team runs, and on how much data. */
typedef struct {
    hwloc_const_cpuset_t cpu;
    size_t cache_bytes;              /* its share of all levels together */
    size_t set_bytes[MEMORY_LEVELS]; /* data that this level must serve; 0 if there is none */
} Seat;

MUST_CHECK Host *host_open(GError **error);
void host_free(Host *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Host, host_free)

/* A new array. Threads are spread over the cores, and share one only when all are taken. */
Seat *host_seat_team(const Host *host, int threads);

/* Pins the calling thread. A NULL seat frees it again. */
bool host_pin(const Host *host, const Seat *seat);
