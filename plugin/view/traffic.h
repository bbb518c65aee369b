/* The messages that a histogram counts: those that Paraver passes as it steps through a window. */
#pragma once

#include "view/evaluate.h"

typedef struct {
    int64_t step_begin_ns; /* of the step in which it is passed */
    const Message *message;
    bool is_receive;
} CountedMessage;

typedef COLUMN(CountedMessage) Traffic;

/* Appends those within the period, in no order. Each window below `op` adds its own. */
void traffic_collect(Evaluator *evaluator, const Operator *op, uint32_t object, Period period,
                     Traffic *traffic);
