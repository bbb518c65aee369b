/* The slowdown of each thread over time, as a heat map. */
#pragma once

#include "analysis/variance.h"

void variance_plot(const Variance *variance, GString *out);
