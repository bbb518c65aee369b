/* Counting in software: the recorder's side of count/module.h. Each call does nothing without it.
 */
#pragma once

#include "record/count/module.h"
#include "record/preload/stream.h"

/* Once a process, from the environment. */
void copying_start(void);

/* Inside the recorder; also in the child of a fork. The thread stays native until it enters. */
void copying_start_thread(void);
void copying_end_thread(void);
/* Returns into the copy, unless it is called from a tick. */
void copying_enter(void);

/* Inside a moment. */
void copying_describe(Stream *stream);
void copying_add_reading(Stream *stream);
void copying_add_blocks(Stream *stream, bool of_all_threads);

/* Whether the thread has worked enough to deserve a file, though no tick has found it. */
bool copying_has_work(void);

/* Around a signal handler, which then sees the program's own addresses: see count/module.h. */
uint64_t *copying_leave(ucontext_t *context, CountPlace *place);
void copying_resume(ucontext_t *context, const CountPlace *place);

/* Records a tick, as part of `sample`, and lets the thread go on in the copy. */
void copying_take_tick(ucontext_t *context, void (*sample)(ucontext_t *context));
/* For `sample`, between the start of its moment and its reading. */
void copying_add_tick(Stream *stream, const ucontext_t *context);
