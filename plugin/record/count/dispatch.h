/* Decides where a thread goes on when its copy does not know. */
#pragma once

#include "record/count/chunk.h"

/* The code that switch.S ends with. The slots hold the program's state throughout. */
extern Area dispatch_return_area;

/* Once a process. False if the system forbids executable memory. */
bool dispatch_start(void);

/* switch.S calls this on the copier's stack. It sets the slot `next`. */
void count_dispatch(void);
