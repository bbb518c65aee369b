/* Our views in wxparaver's Hints menu. */
#pragma once

#include "paraver/module/calls.h"

/* Stands in for Paraver's function, and adds our workspace to what that lists. */
WorkspacesList hints_list_workspaces;
