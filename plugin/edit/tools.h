/* paramedir's trace tools. Each reads a trace once or twice, in constant memory, and writes one. */
#pragma once

#include "edit/writer.h"

typedef enum {
    TOOL_CUTTER,
    TOOL_FILTER,
    TOOL_SOFTWARE_COUNTERS,
    TOOL_THREAD_SHIFTER,
    TOOL_TASK_SHIFTER,
    TOOL_APPLICATION_SHIFTER,
    TOOL_WORKLOAD_SHIFTER,
    TOOL_EVENT_CUTTER,
    TOOL_TRANSLATOR,
} ToolKind;

typedef struct {
    ToolKind kind;
    /* The XML options, the file of shifts, the event type or the reference trace. */
    const char *parameter;
} ToolStep;

/*
 * Applies the steps in their order. A NULL `output_path` takes paramedir's default, beside the
 * trace. Returns the path of the result, as a new string.
 */
MUST_CHECK char *tools_run(Job *job, const char *trace_path, const ToolStep *steps, size_t count,
                           const char *output_path, GError **error);

/* The rest is for tools_run. */

typedef struct {
    ToolStep step;
    const Trace *trace;     /* opened, and not yet read */
    const char *first_path; /* of the trace that the first step read */
    const char *output_path;
} ToolCall;

/* Opens the result, and writes the trace's header and comments. */
MUST_CHECK Writer *tool_open_writer(const ToolCall *call, GError **error);
/* The same, with `top` in their place. */
MUST_CHECK Writer *tool_open_writer_with(const ToolCall *call, const GString *top, GError **error);

MUST_CHECK bool cutter_run(const ToolCall *call, GError **error);
MUST_CHECK bool filter_run(const ToolCall *call, GError **error);
MUST_CHECK bool software_counters_run(const ToolCall *call, GError **error);
MUST_CHECK bool shifter_run(const ToolCall *call, GError **error);
MUST_CHECK bool event_cutter_run(const ToolCall *call, GError **error);
MUST_CHECK bool translator_run(const ToolCall *call, GError **error);
