/* The roofline's metrics as thread functions: a step for each burst, whatever the filter. */
#pragma once

#include "roofline/roofline.h"
#include "view/marks.h"

/* Stands for every CARM function. Its parameter is a MetricId. */
extern const Function carm_function;

/* Sets the call if `name` is that of a CARM function. */
bool carm_choose(Call *call, const char *name);

static inline MetricId carm_metric(const Operator *op)
{
    return (MetricId)op->call.parameters[0].at[0];
}

/* Of `options`, only those that choose roofs and read counters count. */
MUST_CHECK bool carm_want(Trace *trace, const RooflineOptions *options, GError **error);
/* Why a function is 0 all over a trace, as a new string; NULL if it has values. */
char *carm_explain_zeros(const Roofline *roofline, MetricId metric);
/*
 * After the load. For a trace without counters, it succeeds with a note and NULL. It notes too if
 * one of the `metrics`, a bit for each, can have no value.
 */
MUST_CHECK bool carm_prepare(const Trace *trace, const RooflineOptions *options, unsigned metrics,
                             Roofline **roofline, GError **error);

/* `roofline` may be NULL. */
void carm_run(const Trace *trace, const Roofline *roofline, MetricId metric, uint32_t thread,
              Series *out);

/* Lets only those events pass at which one of the thread's `steps` begins, as the module does. */
void carm_filter_marks(const Trace *trace, const Series *steps, Marks *marks);
