/* Which thread is on each CPU, and with what value: the records of all threads, by CPU. */
#pragma once

#include "view/marks.h"

typedef struct Visits Visits;

/* For an OPERATOR_CPU. */
Visits *visits_new(const SharedRecords *records, const Operator *op);
void visits_free(Visits *visits);

/* `values` is the operator's input for the thread, from time 0. Workers may add at once. */
void visits_add_thread(Visits *visits, MarkLists *mark_lists, uint32_t thread,
                       const Series *values);
/* Call it after the last thread is added. */
void visits_finish(Visits *visits);

/* One CPU's series, from time 0. */
void visits_run(const Visits *visits, uint32_t cpu, Series *out);
