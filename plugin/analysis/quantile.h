/* Medians and other quantiles, without sorting. */
#pragma once

#include <stddef.h>

/* The value that sorting would put at `rank`, which is below `count`. Reorders the values. */
double quantile_select(double *values, ptrdiff_t count, ptrdiff_t rank);
