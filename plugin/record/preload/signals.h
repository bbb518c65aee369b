/*
 * The program's signal handlers. Each runs behind one of the recorder's, which holds a signal back
 * while the thread is inside the recorder: a handler may fork, exit or never return.
 */
#pragma once

#include <stdint.h>

/* A signal's bit in the kernel's masks. */
static inline uint64_t signal_bit(int number)
{
    return UINT64_C(1) << (number - 1);
}

/* In each process, the child of a fork too. */
void signals_start(void);
/* Lets the signals that were held back arrive. */
void signals_release(void);
