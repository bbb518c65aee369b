/* The name of a kind of CPU, by which a recording finds the roofs that were measured on it. */
#pragma once

#include "trace/trace.h"

enum {
    /* In a recording's .pcf, its values from 1 on are the names of the CPUs that it ran on. */
    EVENT_CPU_NAME = 96100900
};

/* Such as "AMD EPYC (family 26 model 2)", as a new string; NULL if the system does not tell. */
char *cpu_name_here(void);
/* The same from the text of /proc/cpuinfo. */
char *cpu_name_from_info(const char *info);
/* NULL unless the trace names exactly one. */
const char *cpu_name_of_trace(const Trace *trace);
