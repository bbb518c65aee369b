/* Finds the function that a call would have reached without the recorder. */
#pragma once

#include "record/preload/objects.h"
#include "record/preload/routines.h"

#include <stddef.h>

typedef intptr_t Word;

typedef struct {
    uint8_t word; /* its place among the call's words */
    uint8_t kind; /* an ArgumentKind */
    uint8_t idle_value;
} Argument;

typedef struct {
    void *function;
    /* A process may hold several libraries of one kind, as NumPy's and SciPy's wheels bring. */
    uintptr_t callers_begin, callers_end;
} Definition;

/* Like the loader, it ends the process if no library has the function. */
Definition definition_find(const char *symbol, uintptr_t caller);

typedef struct Binding {
    Definition definition;
    const struct Binding *next;
    void *library; /* a handle for dlsym */
    int routine;

    bool by_reference, has_wide_integers, is_single;
    bool makes_plan;
    bool starts_team;     /* OpenBLAS's exec_blas */
    bool is_left_to_ompt; /* one of GCC's OpenMP functions, in another runtime */
    /* How many threads the library may use; NULL where each team that it starts is seen. */
    int (*count_threads)(void);
    int argument_count;
    Argument arguments[MANY_WORDS];
} Binding;

extern const Binding *bindings[ROUTINES_MAX * FORMS_MAX];

/* Never NULL. */
const Binding *binding_make(unsigned entry, uintptr_t caller);

static inline const Binding *binding_find(unsigned entry, uintptr_t caller)
{
    const Binding *binding = __atomic_load_n(&bindings[entry], __ATOMIC_ACQUIRE);
    while (binding && (caller < binding->definition.callers_begin ||
                       caller >= binding->definition.callers_end))
        binding = binding->next;
    return binding ? binding : binding_make(entry, caller);
}
