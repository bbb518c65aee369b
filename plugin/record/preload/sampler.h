/* Timer samples of each thread. */
#pragma once

#include <stdbool.h>

/* Once a process, from the environment. Returns whether samples are wanted. */
bool sampler_start(void);
void sampler_start_thread(void);
void sampler_end_thread(void);
