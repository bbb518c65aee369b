/* Thread functions: from a thread's marks to its series. */
#pragma once

#include "view/marks.h"

/* What a thread function may look at. The marks before and after its own are the other steps'. */
struct Reading {
    const Operator *op;
    const Numbers *parameters;
    const Trace *trace;
    uint32_t thread;
    const Mark *messages; /* MarkLists.messages, if the function looks at any */
    double previous;      /* the last step's value */

    /* For the function's own use; 0 at first. */
    size_t cursor;
    uint64_t total;
};

/* One step for each mark. */
void reading_run(const MarkLists *mark_lists, const Operator *op, uint32_t thread,
                 const Marks *marks, Series *out);

/* In the window's unit. */
static inline double reading_time(const Reading *reading, int64_t time_ns)
{
    return convert(reading->op->units, ticks_of(reading->trace, time_ns));
}

/* Defines a thread function that is one expression of `reading` and `mark`. */
#define READ(name, expression)                                                                     \
    static double name(G_GNUC_UNUSED Reading *reading, G_GNUC_UNUSED const Mark *mark)             \
    {                                                                                              \
        return (expression);                                                                       \
    }
