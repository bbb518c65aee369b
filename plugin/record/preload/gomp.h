/* GCC's OpenMP runtime, which has no interface for tools: its functions are wrapped. */
#pragma once

#include "record/preload/binding.h"

/* Makes the call of one of the functions in gomp_calls.def. It may change `words`. */
Word gomp_call(const Binding *binding, Word *words);

/*
 * LLVM's and Intel's runtimes have these functions too, and tell the rest through OMPT. While the
 * thread is in one of theirs that starts a region or a task, this is the function to be run.
 */
uintptr_t gomp_passed_function(void);
