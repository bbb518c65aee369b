/* Records OpenMP's constructs, for gomp.c and ompt.c. */
#pragma once

#include "record/openmp_constructs.h"

#include <stdint.h>

/* Begins a span, or records a mark. */
void openmp_begin(OpenMpConstruct construct);
void openmp_begin_function(OpenMpConstruct construct, uintptr_t function);
/* For code that is known only by the return address of the call that handed it to the runtime. */
void openmp_begin_call_site(OpenMpConstruct construct, uintptr_t return_address);
void openmp_end(OpenMpConstruct construct);

/*
 * For what a program may do millions of times a second: taking a lock, or a part of a loop. After
 * a thread's first ten thousand, those in which it did not wait are left out. Give the second
 * function what the first returns, and the lock's address or 0.
 */
int64_t openmp_begin_brief(OpenMpConstruct construct);
void openmp_end_brief(OpenMpConstruct construct, int64_t begin_ns, uintptr_t lock);
/* Records a lock's release, if its taking was recorded. */
void openmp_release(OpenMpConstruct mark);
