/* Finds hardware counters in a trace's .pcf by their names. */
#pragma once

#include "trace/trace.h"

/* The event types of PAPI_TOT_INS and PAPI_TOT_CYC; Extrae's numbers if the .pcf lacks them. */
int64_t hardware_instructions_type(const Trace *trace);
int64_t hardware_cycles_type(const Trace *trace);

/* Whether the .pcf declares a counter of FLOPs. */
MUST_CHECK bool hardware_declares_flops(const Trace *trace, bool *declares, GError **error);

typedef struct {
    int64_t type;
    char *name;
} Hardware;

/* Whether the type is one of the software counts or their marks, which are read together. */
bool hardware_is_software(const Trace *trace, int64_t type);

/* Before the load: asks for every counter, whatever it counts. */
void hardware_want_all(Trace *trace);
/* After it: a new array of Hardware, by type, without running totals. No names are equal. */
GArray *hardware_list(const Trace *trace);
