/* What to fix first among a program's library calls. */
#pragma once

#include "analysis/calls.h"
#include "report/findings_text.h"

/* Of the routine with the most time of its own. Sets `share` to that of the calling threads' time.
 */
FindingText calls_finding(const Calls *calls, double *share);
