/* Computes a graph's operators, object by object, in buffers that are used again and again. */
#pragma once

#include "roofline/roofline.h"
#include "view/marks.h"

typedef struct Evaluation Evaluation;
/* One worker's part of an evaluation. */
typedef struct Evaluator Evaluator;

/* The trace is loaded. `roofline` is for the CARM functions, and may be NULL. */
Evaluation *evaluation_new(const Trace *trace, const Graph *graph, const Roofline *roofline,
                           bool fill_state_gaps);
void evaluation_free(Evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluation, evaluation_free)

/* How many objects of a level to hold at once: enough to keep all workers busy. */
uint32_t evaluation_batch_size(const Evaluation *evaluation, ObjectLevel level);

/* Calls `work` for each index below `count`, in parallel unless it is called by a worker. */
typedef void (*ObjectWork)(Evaluator *evaluator, uint32_t index, void *data);
void evaluation_share(Evaluation *evaluation, uint32_t count, ObjectWork work, void *data);

/* The series starts with the step that Paraver shows at `from`, in ticks. Release it after use. */
const Series *evaluate(Evaluator *evaluator, const Operator *op, uint32_t object, double from);
/* Call it on the worker that evaluated the series, or while no worker runs. */
void series_release(const Series *series);

MarkLists *evaluator_marker(Evaluator *evaluator);
