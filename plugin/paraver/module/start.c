/* libprvroof-engine.so, as the preloaded library sees it. */
#include "paraver/module/functions.h"
#include "paraver/module/hints.h"
#include "paraver/module/message.h"
#include "paraver/module/traces.h"

void prvroof_module_start(Calls *calls)
{
    g_autoptr(GError) error = NULL;
    if (!kernel_find(calls, &error)) {
        message_show("no CARM functions: %s", error->message);
        return;
    }
    bool with_names = calls->value_label && kernel.timeline_meaning;
    traces_start();
    functions_register(with_names);
    calls->trace_load = traces_load;
    calls->trace_delete = traces_delete;
    calls->filter_passes = functions_filter_passes;
    calls->list_insert = functions_list_insert;
    calls->workspaces_list = hints_list_workspaces;
    if (with_names)
        calls->value_label = functions_label;
}
