/* The roofline as a picture: roofs, the total, regions as discs, and bursts as a density. */
#pragma once

#include "analysis/comparison.h"

/* Appends the SVG. With a baseline, which may be NULL, arrows show how the regions moved. */
void roofline_plot(const Roofline *roofline, const Comparison *baseline, GString *out);
