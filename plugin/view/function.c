#include "view/function.h"

#include <string.h>

const Function *function_find(const Function *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

void call_set(Call *call, const Function *function)
{
    call_clear(call);
    call->function = function;
    for (int i = 0; i < function->parameter_count; i++)
        numbers_add(&call->parameters[i], function->defaults[i]);
}

void call_clear(Call *call)
{
    for (int i = 0; i < PARAMETERS_MAX; i++)
        g_free(call->parameters[i].at);
    *call = (Call){0};
}
