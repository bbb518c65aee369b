#include "edit/tools.h"

#include "edit/lines.h"

#include <glib/gstdio.h>

typedef struct {
    bool (*run)(const ToolCall *call, GError **error);
    const char *mark; /* in default names */
} Tool;

static const Tool tools[] = {
    [TOOL_CUTTER] = {cutter_run, "chop"},
    [TOOL_FILTER] = {filter_run, "filter"},
    [TOOL_SOFTWARE_COUNTERS] = {software_counters_run, "sc"},
    [TOOL_THREAD_SHIFTER] = {shifter_run, "shift"},
    [TOOL_TASK_SHIFTER] = {shifter_run, "shift"},
    [TOOL_APPLICATION_SHIFTER] = {shifter_run, "shift"},
    [TOOL_WORKLOAD_SHIFTER] = {shifter_run, "shift"},
    [TOOL_EVENT_CUTTER] = {event_cutter_run, "event_cutter"},
    [TOOL_TRANSLATOR] = {translator_run, "translated"},
};

/* run.chop1.filter1.prv: the last tool's number is the lowest that is free. */
static char *default_path(const char *trace_path, const ToolStep *steps, size_t count)
{
    g_autofree char *stem = trace_sibling_path(trace_path, "");
    const Tool *last = &tools[steps[count - 1].kind];
    for (unsigned number = 1;; number++) {
        g_autoptr(GString) path = g_string_new(stem);
        for (const ToolStep *step = steps; step < steps + count; step++) {
            const Tool *tool = &tools[step->kind];
            g_string_append_printf(path, ".%s%u%s", tool->mark, tool->run == last->run ? number : 1,
                                   step->kind == TOOL_EVENT_CUTTER ? "-part1" : "");
        }
        g_autofree char *compressed = g_strconcat(path->str, ".prv.gz", NULL);
        g_string_append(path, ".prv");
        if (!g_file_test(path->str, G_FILE_TEST_EXISTS) &&
            !g_file_test(compressed, G_FILE_TEST_EXISTS))
            return g_strdup(path->str);
    }
}

static void remove_trace(const char *path)
{
    static const char *const suffixes[] = {".prv", ".pcf", ".row"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *file = trace_sibling_path(path, suffixes[i]);
        g_unlink(file);
    }
}

Writer *tool_open_writer_with(const ToolCall *call, const GString *top, GError **error)
{
    g_autoptr(Writer) writer =
        writer_open(call->trace, call->output_path, REPLACE_SAME_KIND, error);
    return writer && output_write(writer->records, top->str, top->len, error)
               ? g_steal_pointer(&writer)
               : NULL;
}

Writer *tool_open_writer(const ToolCall *call, GError **error)
{
    const Header *header = call->trace->header;
    g_autoptr(GString) top = g_string_new(NULL);
    lines_add_header(top, header, header->end_ns / header->tick_ns);
    lines_add_comments(top, header);
    return tool_open_writer_with(call, top, error);
}

static bool run_step(Job *job, const char *input_path, ToolCall call, GError **error)
{
    g_autoptr(Trace) trace = trace_open(job, input_path, error);
    call.trace = trace;
    return trace && tools[call.step.kind].run(&call, error);
}

/* Traces between steps are in `folder`, each only until the next step is done. */
static bool run_steps(Job *job, const char *trace_path, const ToolStep *steps, size_t count,
                      const char *folder, const char *output_path, GError **error)
{
    g_autofree char *input = g_strdup(trace_path);
    bool ok = true, input_is_temporary = false;
    for (size_t i = 0; ok && i < count; i++) {
        bool is_last = i + 1 == count;
        /* Only the first part goes on to the next step, so the parts are results too. */
        bool is_temporary = !is_last && steps[i].kind != TOOL_EVENT_CUTTER;
        char *output = is_temporary ? g_strdup_printf("%s/step%zu.prv", folder, i + 1)
                       : is_last    ? g_strdup(output_path)
                                    : default_path(trace_path, steps, i + 1);
        ok = run_step(job, input, (ToolCall){steps[i], NULL, trace_path, output}, error);
        if (input_is_temporary)
            remove_trace(input);
        g_free(input);
        input = output;
        input_is_temporary = is_temporary;
    }
    if (input_is_temporary)
        remove_trace(input);
    return ok;
}

char *tools_run(Job *job, const char *trace_path, const ToolStep *steps, size_t count,
                const char *output_path, GError **error)
{
    g_autofree char *path =
        output_path ? g_strdup(output_path) : default_path(trace_path, steps, count);
    /* Beside the result: /tmp is often too small for a trace. */
    g_autofree char *folder = g_strconcat(path, ".XXXXXX.part", NULL);
    if (count > 1 && !g_mkdtemp(folder)) {
        fail_errno(error, path, "write");
        return NULL;
    }
    bool ok = run_steps(job, trace_path, steps, count, folder, path, error);
    if (count > 1)
        g_rmdir(folder);
    return ok ? g_steal_pointer(&path) : NULL;
}
