/* Samples of each thread, and its time off the CPU. */
#pragma once

#include "record/preload/stream.h"

enum {
    /* Reading the CPU's clock is a system call, so it is done at most this often. */
    SAMPLER_CHECK_NS = 100000
};

/* Once a process, from the environment. Returns whether samples are wanted. */
bool sampler_start(void);
int64_t sampler_interval_ns(void);
/* Takes over a stack of tick_stack_new's. */
void sampler_start_thread(void *stack);
/* Says in a new stream that its thread is sampled, if it is. */
void sampler_describe(Stream *stream);
/* Records how much of the time since the stream's last moment was off the CPU. */
void sampler_note_gap(Stream *stream, int64_t now_ns);
/* In place of that, for a stretch in the past that the thread spent on the CPU. */
void sampler_note_work(int64_t ns);
