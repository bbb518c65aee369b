/* The CARM functions, as objects of Paraver's own kind. */
#pragma once

#include "paraver/module/kernel.h"

/* Adds one for each metric. `with_names` needs functions_label in Paraver's place. */
void functions_register(bool with_names);

/* Stand-ins for Paraver's functions, which they call. */

/* In a CARM window, a counter reading passes whatever the event filter says. */
FilterPasses functions_filter_passes;
/* Keeps such a reading out of the window's event flags. */
ListInsert functions_list_insert;
/* Names the codes of CARM Roof and CARM Bound. */
ValueLabel functions_label;
