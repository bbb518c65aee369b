/* What must be known of a trace's hardware counters before any burst is judged. */
#pragma once

#include "run/run.h"

/* For run_of: marks the counters that hold garbage or are rare, and sets `busy_ghz`. Needs the
 * threads. */
void survey_counters(Run *run);
