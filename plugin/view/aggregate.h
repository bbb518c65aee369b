/* Aggregate functions: from the series of an object's children to its own. */
#pragma once

#include "view/graph.h"

/* There is at least one child. */
void aggregate_run(Pool *pool, const Operator *op, const Series *const *children, uint32_t count,
                   Series *out);
