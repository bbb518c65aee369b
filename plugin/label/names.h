/* The .pcf of a labelled trace. */
#pragma once

#include "roofline/roofline.h"

/* Whether a trace's events of this type are labels of an earlier run, and not the trace's own. */
bool label_is_earlier(const Trace *trace, int64_t type);

/* Fails if the trace has its own use for a type that a label needs. */
MUST_CHECK bool label_check_types(const Roofline *roofline, GError **error);

/* The trace's own .pcf, with the label types in place of any earlier ones. */
MUST_CHECK GString *label_names_new(const Roofline *roofline, GError **error);
