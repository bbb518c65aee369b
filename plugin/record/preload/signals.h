/*
 * The program's signal handlers. Each runs behind one of the recorder's, which holds a signal back
 * while the thread is inside the recorder: a handler may fork, exit or never return.
 */
#pragma once

#include <signal.h>
#include <stdint.h>

/* A handler of one argument can be called with three. */
typedef void (*SignalHandler)(int number, siginfo_t *info, void *context);

/* The kernel's form of struct sigaction. */
typedef struct {
    SignalHandler handler;
    unsigned long flags;
#ifndef __riscv
    void (*restorer)(void);
#endif
    uint64_t mask;
} KernelAction;

/* A signal's bit in the kernel's masks. */
static inline uint64_t signal_bit(int number)
{
    return UINT64_C(1) << (number - 1);
}

/* In each process, the child of a fork too. */
void signals_start(void);
/* Lets the signals that were held back arrive. */
void signals_release(void);
/* Treats glibc's handler for pthread_cancel, once it is set, as one of the program's. */
void signals_wrap_cancelling(void);
