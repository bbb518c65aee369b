#include "paraver/module/hints.h"

#include "base/paths.h"
#include "paraver/module/traces.h"
#include "roofline/views.h"

#define WORKSPACE_NAME "Roofline"

enum {
    /* The workspaces that come with Paraver, which it never saves among the user's own. */
    SET_DISTRIBUTED = 1,
    /* In a workspace of the other kind, Paraver disables views that filter on no event. */
    KIND_STATES = 1,
};

static bool add_workspace(void *manager)
{
    void *get =
        kernel_symbol("_ZN16WorkspaceManager12getWorkspaceE" MANGLED_STRING "13TWorkspaceSet");
    void *add_hint = kernel_symbol("_ZN9Workspace10addHintCFGERSt4pairI" MANGLED_STRING "S6_E");
    void (*clear_hints)(void *) = kernel_symbol("_ZN9Workspace13clearHintCFGsEv");
    void (*set_kind)(void *, int) = kernel_symbol("_ZN9Workspace7setTypeE13WorkspaceType");
    if (!get || !add_hint || !clear_hints || !set_kind)
        return false;
    /* Asking for a workspace creates it. */
    void *workspace = cxx_call_with_string(get, manager, WORKSPACE_NAME, SET_DISTRIBUTED);
    set_kind(workspace, KIND_STATES);
    clear_hints(workspace);
    g_autofree char *folder = paths_data("cfgs/raw");
    g_autoptr(GPtrArray) views = views_for_functions();
    /* All traces share the workspace. */
    Needs unmet = traces_lack_flops() ? NEEDS_FLOPS : 0;
    for (unsigned i = 0; i < views->len; i++) {
        const BundledView *view = views->pdata[i];
        if (view->needs & unmet)
            continue;
        g_autofree char *path = g_strdup_printf("%s/%s.cfg", folder, view->name);
        cxx_call_with_pair(add_hint, workspace, path, view->title);
    }
    return true;
}

void hints_list_workspaces(void *manager, const void *states, const void *types, CxxStrings *names,
                           size_t *distributed_count)
{
    kernel.original.workspaces_list(manager, states, types, names, distributed_count);
    if (add_workspace(manager))
        cxx_strings_insert(names, (*distributed_count)++, WORKSPACE_NAME);
}
