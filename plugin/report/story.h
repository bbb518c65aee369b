/* The sections that `report --html` adds to the roofline: the POP summary and the profile. */
#pragma once

#include "trace/trace.h"

/* Before the load. */
MUST_CHECK bool story_want(Trace *trace, GError **error);
/* After it. Both are of the whole trace. A section that the trace cannot give says why. */
MUST_CHECK bool story_append(const Trace *trace, GString *page, GError **error);
