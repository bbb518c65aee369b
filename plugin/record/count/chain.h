/* The longest chain of latencies that each trip of a loop hands to the next. */
#pragma once

#include "record/count/decode.h"
#include "record/count/timings.h"

/* The least time of a trip through `body`, in picoseconds. A chain may pass through a variable. */
uint64_t chain_ps(const Instruction *body, int count, const Timings *timings);
