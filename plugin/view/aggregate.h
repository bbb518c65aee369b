/* Aggregate functions: from the series of an object's children to its own. */
#pragma once

#include "view/graph.h"

/* A node may have no CPUs, and then has the value 0. `trace_end` is in ticks. */
void aggregate_run(Pool *pool, const Operator *op, const Series *const *children, uint32_t count,
                   double trace_end, Series *out);
