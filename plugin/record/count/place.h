/* Turns a signal's context in a copy into the program's own, and back. module.h has the contract.
 */
#pragma once

#include "record/count/copier.h"

uint64_t *place_leave(ucontext_t *context, CountPlace *place);
void place_resume(ucontext_t *context, const CountPlace *opaque);
/* Sets the clocks from which the first tick is measured. */
void place_start_thread(Copier *copier);
CountTick place_tick(CountPlace *opaque);
