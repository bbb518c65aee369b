/* The .pcf of a labelled trace. */
#pragma once

#include "roofline/roofline.h"

/* The trace's own .pcf, with the label types in place of any earlier ones. */
MUST_CHECK GString *label_names_new(const Roofline *roofline, GError **error);
