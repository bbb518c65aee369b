/* From the series of an object's children to its own. */
#pragma once

#include "view/graph.h"

/* One worker's buffers. */
typedef struct Aggregator Aggregator;

Aggregator *aggregator_new(const Job *job);
void aggregator_free(Aggregator *aggregator);

/* A node may have no CPUs, and then has the value 0. `trace_end` is in ticks. */
void aggregate_run(Aggregator *aggregator, const Operator *op, const Series *const *children,
                   uint32_t count, double trace_end, Series *out);
