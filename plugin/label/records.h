/* The .prv of a labelled trace. */
#pragma once

#include "roofline/points.h"

/* Reads the trace's file again; under MPI it needs the trace's origins. */
MUST_CHECK bool label_write_records(const Points *points, Output *output, bool only_labels,
                                    GError **error);
