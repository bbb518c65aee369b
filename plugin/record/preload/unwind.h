/* Walks a call stack. It takes no lock, and reads only memory that it has found to be readable. */
#pragma once

#include "record/preload/machine.h"
#include "record/preload/objects.h"

typedef struct {
    Registers registers;
    bool is_interrupted; /* if not, the pc is a return address */
} StackWalk;

/* Once its registers are set. */
void unwind_begin(const StackWalk *walk);
/* Moves on to the caller of a frame whose pc is in `object`. False if there is none to be found. */
bool unwind_step(StackWalk *walk, const LoadedObject *object);
/* Frees what the thread has cached. */
void unwind_end_thread(void);
