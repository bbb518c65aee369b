/* Pinned threads, each with memory of its own, that run one kernel at the same moment. */
#pragma once

#include "measure/host.h"
#include "measure/kernels.h"

/* A memory kernel with its ratio and level, or else an arithmetic kernel. */
typedef struct {
    MemoryKernel memory;
    Ratio ratio;
    int level;
    ArithmeticKernel arithmetic;
    int element_bytes;
} Trial;

typedef struct Team Team;

MUST_CHECK Team *team_new(const Host *host, int threads, GError **error);
void team_free(Team *team);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Team, team_free)

/* The data of all threads for a level; 0 if the machine lacks the level. */
size_t team_set_bytes(const Team *team, int level);

/* The best of a few short samples: bytes, or else instructions, a nanosecond over all threads. */
double team_run(Team *team, const Trial *trial);

/* The part of the timed samples in which the threads had their CPUs. */
double team_cpu_share(const Team *team);
