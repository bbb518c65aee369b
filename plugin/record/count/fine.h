/*
 * Fine ticks. The kernel's come every 4 ms or so, which leaves a short run few samples, and a
 * program whose steps keep time with them is always found at one place. So in its first seconds a
 * thread also has a timer with short, random intervals. That one goes by the clock on the wall and
 * would interrupt a wait, so it runs only in the copy, and stops before a system call that may
 * wait.
 */
#pragma once

#include "record/count/copier.h"

/* At a tick: the time that this timer's has taken to arrive, which is long in a virtual machine. */
int64_t fine_take_delivery_ns(Fine *fine);
/* After that: sets the timer anew if the thread goes on in `block`, or else stops it. */
void fine_tick(Copier *copier, const Block *block);
/* Before the thread waits or goes native. */
void fine_stop(Copier *copier);
/* Stops the timer unless this call cannot wait. `operation` is its second argument. */
void fine_before_system_call(Copier *copier, unsigned number, uint64_t operation);
/* When a thread takes the copier, or gives it back. */
void fine_reset(Copier *copier);
