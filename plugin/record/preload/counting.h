/* Each thread's PAPI counters. */
#pragma once

#include "record/preload/stream.h"

typedef struct PapiSet PapiSet;

/* Once a process, from the environment. Returns whether counters are wanted. */
bool counting_start(void);
void counting_restart_in_child(void);

/* Starts the calling thread's counters, and records their names. NULL if it has none. */
PapiSet *counting_start_thread(Stream *stream);
void counting_add_reading(Stream *stream, PapiSet *set);
/* Takes NULL too. */
void counting_end_thread(PapiSet *set);
