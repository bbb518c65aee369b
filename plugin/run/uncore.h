/* What the memory controllers counted, in a trace that has their counters. */
#pragma once

#include "run/run.h"
#include "run/scope.h"

/* Summed over all nodes that were read; NaN without such counters. */
typedef struct {
    double read_gbs, written_gbs;
} MemoryTraffic;

/* Over the scope's time, whatever its threads. All MPI ranks must call it. */
MemoryTraffic uncore_traffic(const Run *run, const Scope *scope);
