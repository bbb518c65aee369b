/* Turns a signal's context in a copy into the program's own, and back. module.h has the contract.
 */
#pragma once

#include "record/count/module.h"

uint64_t *place_leave(ucontext_t *context, CountPlace *place);
void place_resume(ucontext_t *context, const CountPlace *place);
CountTick place_tick(CountPlace *place);
