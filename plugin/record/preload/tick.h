/*
 * A signal to each thread after so much of its CPU time, which the program cannot notice. A timer
 * on the wall clock would interrupt its sleeps and waits.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    /*
     * glibc keeps this signal for setuid and its like, and hides it: its functions neither block
     * it, nor put it in a set to wait for, nor change its handler.
     */
    TICK_SIGNAL = 33,
    CANCEL_SIGNAL = 32, /* its other hidden one, for pthread_cancel */
};

/* It runs on the thread's tick stack, and no handler of the program's interrupts it. */
typedef void (*TickHandler)(ucontext_t *context);

/* Zeroed memory for a thread's tick stack, or NULL. */
void *tick_stack_new(void);
/* Takes NULL too. */
void tick_stack_free(void *stack);

/* Takes the stack over. All threads must give one handler. Sets errno if it fails. */
bool tick_start_thread(void *stack, int64_t interval_ns, TickHandler handler);
void tick_stop_timer(void);
void tick_end_thread(void);
/* Timers are not inherited, and the stack is. Returns it, to start again with. */
void *tick_restart_in_child(void);
/* For a signal handler: whether it has interrupted a tick. The end of that restores the mask. */
bool tick_is_interrupted(const ucontext_t *context);
/* glibc sets its own handler for the signal when it makes its first thread. */
void tick_reclaim_signal(void);
