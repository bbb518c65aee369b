/* The traces that Paraver has open. We read each one's file again, when it is first needed. */
#pragma once

#include "paraver/module/values.h"
#include "roofline/metrics.h"

void traces_start(void);
/* Stand-ins for Paraver's functions, which they call. */
TraceLoad traces_load;
TraceDelete traces_delete;

/* True if Paraver has loaded traces, and none of their .pcf files has a counter of FLOPs. */
bool traces_lack_flops(void);

/* Valid until Paraver deletes the trace. Whatever makes values 0 is said once for a trace. */
Values traces_values(const KTrace *trace, MetricId metric);
