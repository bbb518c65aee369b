/* What to group by in a trace that has none of the usual regions, such as one of COMPSs or ovni. */
#pragma once

#include "trace/trace.h"

/* After the load: "--by 8000000 (Task) or --by ...", as a new string; NULL if no type would do. */
char *grouping_suggest(const Trace *trace);
