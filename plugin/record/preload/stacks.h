/* Records call stacks, and the objects that their addresses are in. Safe in a signal handler. */
#pragma once

#include "record/preload/objects.h"
#include "record/preload/stream.h"

#include <ucontext.h>

/* Set by --backtrace. */
extern bool stacks_wanted;

/* Once a process, from the environment. */
void stacks_start(void);

/* Records the object that holds `address`, unless the stream already has it. */
void stack_describe_address(Stream *stream, uintptr_t address);
/* The same, and it finds the object, unless `object` is that one already. False if there is none.
 */
bool stack_describe_object(Stream *stream, uintptr_t address, LoadedObject *object);
/* Records where the thread was interrupted, and with --backtrace its callers. */
void stack_add_sample(Stream *stream, const ucontext_t *context);
/* For the call that the next record begins. `caller` is its return address. */
void stack_add_callers(Stream *stream, uintptr_t caller);
