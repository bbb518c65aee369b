/* A new .pcf: the original's options, states and colours, with other event types. */
#pragma once

#include "edit/writer.h"
#include "trace/pcf_list.h"

/* Returns an empty list of event types. Free it with g_array_unref. */
GArray *legend_new(void);
/* Takes `values`, a sorted array of PcfLabel or NULL. A later entry for a type wins. */
void legend_add(GArray *legend, int64_t type, const char *label, int precision, GArray *values);
/* Adds the file to the trace, laid out as Paraver does. */
MUST_CHECK bool legend_write(GArray *legend, const Trace *original, Writer *writer, GError **error);
