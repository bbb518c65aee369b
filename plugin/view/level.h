/* Paraver's two hierarchies of objects, and times in a window's unit. Objects count from 0. */
#pragma once

#include "trace/header.h"
#include "trace/time_unit.h"

/* Within a hierarchy, an object's children are of the next level. */
typedef enum {
    LEVEL_WORKLOAD,
    LEVEL_APPLICATION,
    LEVEL_TASK,
    LEVEL_THREAD,
    LEVEL_SYSTEM,
    LEVEL_NODE,
    LEVEL_CPU,
    OBJECT_LEVEL_COUNT,
} ObjectLevel;

typedef struct {
    uint32_t first, count;
} ObjectRange;

static inline bool level_is_hardware(ObjectLevel level)
{
    return level >= LEVEL_SYSTEM;
}

static inline ObjectLevel level_finest(ObjectLevel level)
{
    return level_is_hardware(level) ? LEVEL_CPU : LEVEL_THREAD;
}

uint32_t level_object_count(const Header *header, ObjectLevel level);
ObjectRange level_children(const Header *header, ObjectLevel level, uint32_t object);
/* The object of level `coarser` that holds `object`; `coarser` may be `level` itself. */
uint32_t level_ancestor(const Header *header, ObjectLevel level, uint32_t object,
                        ObjectLevel coarser);

/* From ticks, the trace file's unit, to a window's. One of the two is 1, so as to round once. */
typedef struct {
    double factor, divisor;
} Conversion;

Conversion conversion_to(const Header *header, const TimeUnit *unit);

static inline double convert(Conversion conversion, double ticks)
{
    return ticks * conversion.factor / conversion.divisor;
}
