/* Call stacks, and the objects that their addresses are in. */
#pragma once

#include "record/preload/stream.h"

extern bool stacks_wanted;

/* Once a process, from the environment. */
void stacks_start(void);
/* After this, the thread may call the rest in a signal handler. */
void stacks_start_thread(void);
/* Records the stack from `first` outward, or only `first` without --backtrace. */
void stack_add(Stream *stream, RawKind kind, uintptr_t first);

/* For the call that the next record begins. `caller` is its return address. */
static inline void stack_add_callers(Stream *stream, uintptr_t caller)
{
    stack_add(stream, RAW_CALLERS, caller);
}
