/* The roofs of the roofline plot, each labelled along its line. */
#pragma once

#include "report/axes.h"
#include "roofline/roofs.h"

/* Widens the axes to the ridges and the peaks. */
void roof_lines_fit(const Roofs *roofs, uint32_t threads, Axes *axes);
/* Draws the lines, and adds them to the layout. */
void roof_lines_draw(const Roofs *roofs, uint32_t threads, const Axes *axes, Layout *layout,
                     GString *out);
/* Call it once all that the labels should avoid is in the layout. */
void roof_lines_label(const Roofs *roofs, uint32_t threads, const Axes *axes, Layout *layout,
                      GString *out);
