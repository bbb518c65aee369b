/* Under MPI: each rank evaluates a view for its own objects. See base/ranks.h. */
#pragma once

#include "view/histogram.h"

/* Before the load: keeps together the threads that the view combines. */
void share_want(const View *view, Trace *trace);

/* The objects of a level that this rank evaluates. */
ObjectRange share_of_level(const Trace *trace, ObjectLevel level);
bool share_has(const Trace *trace, ObjectLevel level, uint32_t object);

/* Sends every row's entries to the first rank. An MPI collective. */
void share_gather_rows(Histogram *histogram);
