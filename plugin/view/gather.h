/* Aggregate functions: from the changes of an object's children to its own values. */
#pragma once

#include "base/vector.h"
#include "view/function.h"

typedef struct {
    uint32_t child : 31;
    uint32_t is_last : 1; /* of the changes that make one step of the object */
} ChangeSource;

/* A function replaces the value of each change that `is_last` by the object's. */
struct Gathering {
    Pool *pool;
    VectorPath vector;
    const Numbers *parameter;
    uint32_t child_count;
    double *values; /* one a child, all 0, for the function's use */

    size_t change_count;
    Step *changes; /* a child's new value */
    const ChangeSource *sources;
};

/* The sum from the first child to the last, rounded at each addition as Paraver's is. */
void gather_sum(const Gathering *gathering);
/* Of equally common values, the one that reaches that count first. */
void gather_mode(const Gathering *gathering);
