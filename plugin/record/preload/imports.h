/* The functions that a loaded object takes from others. */
#pragma once

#include "record/preload/objects.h"

/* Goes up as objects are loaded. */
extern unsigned objects_started;

/* Whether the object calls a function through the loader, so that the recorder can see it. */
bool object_imports(const LoadedObject *object, const char *name);
/* Makes this one object's calls of `name` go to `function`. */
void object_redirect(const LoadedObject *object, const char *name, void *function);
