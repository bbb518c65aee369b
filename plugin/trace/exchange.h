/* Under MPI: moves the records that each rank parsed to the ranks that own their threads. */
#pragma once

#include "trace/trace.h"

/* Afterwards each rank has its threads' records in the order of the file, and the whole counts. */
MUST_CHECK bool trace_exchange(Trace *trace, GError **error);
