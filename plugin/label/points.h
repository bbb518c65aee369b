/* The bursts to label, for a caller that has no further use for the trace's records. */
#pragma once

#include "roofline/points.h"

/*
 * roofline_finish and points_new in one walk, for a roofline from roofline_prepare. The trace loses
 * its records, but for their origins.
 */
MUST_CHECK Points *label_take_points(Roofline *roofline, Trace *trace,
                                     const RooflineOptions *options, GError **error);
