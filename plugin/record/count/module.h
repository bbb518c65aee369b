/*
 * Counting in software, behind a few calls, in a module that is loaded only when it is wanted.
 * A counted thread runs a copy of its own machine code, with a counter in each basic block.
 * The module's own code is never copied: a thread that calls it is native until `enter` or a tick.
 */
#pragma once

#include "record/count/counts.h"

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#define COUNT_MODULE_FILE "libprvroof-record-count.so"
#define COUNT_MODULE_SYMBOL "prvroof_count_module"

/* Where a signal found a thread. Only the module looks inside. */
typedef struct {
    uint64_t words[56];
} CountPlace;

typedef struct {
    CountWhere where;
    int64_t ns;          /* the CPU time that the tick stands for */
    int64_t overhead_ns; /* besides: in windows of the cache model, and in the tick's delivery */
    int64_t kernel_ns;   /* a part of `ns` */
} CountTick;

/* What the cache model has seen of a block. */
typedef struct {
    uint64_t passes, lines[COUNT_TRAFFIC_KINDS];
} Traffic;

typedef struct {
    int tid;
    bool is_new; /* it has not been reported for this thread before */
    uintptr_t address, target;
    unsigned bytes, exits;
    const uint32_t *weights;
    /* Since the last report. The passes include those in windows. */
    uint64_t passes, window_passes;
    Traffic modelled;
} CountedBlock;

typedef void CountReport(const CountedBlock *block, void *data);

typedef struct {
    /*
     * Returns why the process cannot be counted, or NULL. `recorder` is in code not to count.
     * Unless `fine_signal` is 0, a young thread gets more ticks as that signal.
     */
    const char *(*start)(uintptr_t recorder, int fine_signal);
    /* Also in the child of a fork. */
    bool (*start_thread)(void);
    void (*end_thread)(void);
    /* Returns into the copy. Not for a signal handler. */
    void (*enter)(void);

    /*
     * A handler calls these first and last. Between them the context is the program's own, unless
     * `leave` finds the copier at work. Then it returns a mask: a signal that is blocked in the
     * context, and added to that mask, is unblocked when the copier is done.
     */
    uint64_t *(*leave)(ucontext_t *context, CountPlace *place);
    void (*resume)(ucontext_t *context, const CountPlace *place);
    /* Between those two, in the timer's handler. It makes `resume` enter the copy. */
    CountTick (*tick)(CountPlace *place);
    /* Before and after a handler of the program: the code that runs next may wait. */
    void (*stop_fine_ticks)(void);

    /*
     * The thread's COUNT_READING_VALUES since the last reading; false if it has run code that
     * cannot be copied. Nothing may interrupt it.
     */
    bool (*read)(int64_t *counts);
    /* Gives each block that has run since the last report: the caller's, or those of all threads.
     */
    void (*report)(bool all_threads, CountReport *report, void *data);
    /* After a library may have been unloaded. */
    void (*forget_changed)(void);
} CountModule;
