/* Derived functions: from two series to one. */
#pragma once

#include "view/graph.h"

/* For a controlled function the first is the data, and the second gives the steps. */
void derive_run(Pool *pool, const Operator *op, const Series *first, const Series *second,
                Series *out);
