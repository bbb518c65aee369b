/* What to tell people and programs about a trace's counters. */
#pragma once

#include "base/facts.h"
#include "run/counters.h"

/* New strings. How the bytes follow from the counts; and what is counted, in a few words. */
char *counters_describe_width(const Counters *counters);
char *counters_describe(const Counters *counters);
/* Which FP and memory counters a full count lacks; NULL if none. */
char *counters_describe_missing(const Counters *counters);

/* Lines on what is counted and what is missing. All MPI ranks must call it. */
void counters_add_facts(Facts *facts, const Counters *counters);
/* A line that names the counters that hold garbage, if any do. */
void counters_add_garbage_fact(Facts *facts, const Run *run);

/* A new object. */
json_t *counters_to_json(const Counters *counters);
