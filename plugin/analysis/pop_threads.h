/* The part of pop_run.c that walks the records of threads. */
#pragma once

#include "analysis/pop_run.h"

void pop_threads_want(Trace *trace);
/* Narrows `roi` to the first restart of tracing and its last stop; false if there is no restart. */
bool pop_find_roi(const Trace *trace, Span *roi);

/* Fills in one PopThread a thread, and one Rank a task. */
void pop_threads_measure(const Trace *trace, Span period, PopThread *threads, Rank *ranks);
