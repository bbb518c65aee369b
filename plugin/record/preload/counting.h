/* Each thread's PAPI counters. They give way to a program that uses PAPI itself. */
#pragma once

#include "record/preload/stream.h"

typedef struct PapiSet PapiSet;

/* Once a process, from the environment. Returns whether counters are wanted. */
bool counting_start(void);
void counting_restart_in_child(void);

/* Starts the calling thread's counters, if it can have any, and records their names. */
void counting_start_thread(Stream *stream);
/* For a thread that has counters. Safe in a signal handler. */
void counting_add_reading(Stream *stream);
void counting_end_thread(void);
