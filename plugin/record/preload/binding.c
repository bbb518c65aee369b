#include "record/preload/binding.h"

#include "record/preload/imports.h"
#include "record/preload/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NAME_BYTES = 96,
    EXIT_UNDEFINED_SYMBOL = 127, /* the loader's */
};

const Binding *bindings[ROUTINES_MAX * FORMS_MAX];

static const char *skip_words(const char *text, unsigned count)
{
    while (count > 0 && *text)
        count -= *text++ == ' ';
    return text;
}

/* Writes `name` into a form such as "scipy_%_64_". */
static void fill_form(char *symbol, const char *form, const char *name)
{
    int before = (int)strcspn(form, "%"), after = (int)strcspn(form + before + 1, " ");
    snprintf(symbol, NAME_BYTES, "%.*s%s%.*s", before, form, name, after, form + before + 1);
}

/* The handle is never closed, so that what was found through it stays loaded. */
static void *open_object(const LoadedObject *object)
{
    return dlopen(*object->path ? object->path : NULL, RTLD_LAZY | RTLD_NOLOAD);
}

/* Searches an object and those it depends on. */
static void *find_from(const LoadedObject *object, const char *symbol)
{
    void *handle = open_object(object);
    void *function = handle ? dlsym(handle, symbol) : NULL;
    if (function && !address_is_recorders((uintptr_t)function))
        return function;
    if (handle)
        dlclose(handle);
    return NULL;
}

/* For a caller that came through dlopen, and has its libraries to itself. */
static Definition find_local_definition(const char *symbol, uintptr_t caller)
{
    LoadedObject object = {caller, caller + 1};
    void *function = object_find(caller, &object) ? find_from(&object, symbol) : NULL;
    Definition definition = {function, object.begin, object.end};
    for (unsigned i = 0; !definition.function && object_find_by_number(i, &object); i++)
        definition.function = find_from(&object, symbol);
    return definition;
}

static _Noreturn void end_program(const char *symbol, const char *reason)
{
    say("the program called ", symbol, reason, NULL);
    _exit(EXIT_UNDEFINED_SYMBOL);
}

Definition definition_find(const char *symbol, uintptr_t caller)
{
    Definition definition = {dlsym(RTLD_NEXT, symbol), 0, UINTPTR_MAX};
    if (!definition.function)
        definition = find_local_definition(symbol, caller);
    if (!definition.function)
        end_program(symbol, ", which none of its libraries has");
    dlerror(); /* the program must not find our failed searches there */
    return definition;
}

static void *find_in_openblas(const Binding *binding, const char *name)
{
    static const char *const forms[] = {"%", "%64_", "scipy_%", "scipy_%64_"};
    void *function = NULL;
    for (size_t i = 0; i < sizeof forms / sizeof *forms && !function; i++) {
        char symbol[NAME_BYTES];
        fill_form(symbol, forms[i], name);
        function = dlsym(binding->library, symbol);
    }
    return function;
}

static void find_thread_count(Binding *binding)
{
    static const char *const others[] = {"MKL_Get_Max_Threads", "flexiblas_get_num_threads",
                                         "armpl_get_num_threads", "bli_thread_get_num_threads"};
    void *function = find_in_openblas(binding, "openblas_get_num_threads");
    LoadedObject openblas;
    if (object_find((uintptr_t)function, &openblas) && object_imports(&openblas, "exec_blas"))
        return;
    for (size_t i = 0; i < sizeof others / sizeof *others && !function; i++)
        function = dlsym(binding->library, others[i]);
    binding->count_threads = (int (*)(void))function;
}

/* When in doubt they are narrow: the low half of a wide integer is right up to 2^31. */
static bool has_wide_integers(const Binding *binding, const char *form, const char *file)
{
    const char *(*get_config)(void) =
        (const char *(*)(void))find_in_openblas(binding, "openblas_get_config");
    return memchr(form, '6', strcspn(form, " ")) || strstr(file, "ilp64") ||
           strstr(file, "blas64") || strstr(file, "lapack64") ||
           (get_config && strstr(get_config(), "USE64BITINT"));
}

static void parse_arguments(Binding *binding, const char *text, int first_word)
{
    for (int word = first_word; *text; text = skip_words(text, 1)) {
        const char *end = text + strcspn(text, " :");
        ArgumentKind kind = *end == ':' ? (ArgumentKind)end[1] : ARGUMENT_INTEGER;
        if (*text != '.')
            binding->arguments[binding->argument_count++] = (Argument){word, kind, end[-1] == '1'};
        word += kind != ARGUMENT_REAL_BY_VALUE;
    }
}

static bool field_is(const char *description, unsigned field, const char *start)
{
    return strncmp(skip_words(description, field), start, strlen(start)) == 0;
}

static void describe(Binding *binding, const char *form, const LoadedObject *library)
{
    const char *description = routines[binding->routine].description;
    const char *file = strrchr(library->path, '/') ? strrchr(library->path, '/') : library->path;
    bool is_complex = strchr("cz", *skip_words(description, ROUTINE_PRECISION));
    binding->by_reference = field_is(description, ROUTINE_LIBRARY, "BLAS") ||
                            field_is(description, ROUTINE_LIBRARY, "LAPACK");
    binding->is_single = strchr("sc", *skip_words(description, ROUTINE_PRECISION));
    binding->makes_plan = field_is(description, ROUTINE_RESULT, "plan");
    binding->starts_team = field_is(description, ROUTINE_LIBRARY, "OpenBLAS");
    if (binding->library &&
        (binding->by_reference || field_is(description, ROUTINE_LIBRARY, "CBLAS"))) {
        binding->has_wide_integers = has_wide_integers(binding, form, file);
        find_thread_count(binding);
    }
    binding->is_left_to_ompt = field_is(routines[binding->routine].name, 0, "GOMP_") &&
                               binding->library && dlsym(binding->library, "__kmpc_fork_call");
    if (field_is(description, ROUTINE_LIBRARY, "MPI"))
        binding->has_wide_integers = form[strcspn(form, " ") - 1] == 'c';
    /* Intel's Fortran returns a complex number through a first argument. */
    bool has_result_word = binding->by_reference && is_complex &&
                           field_is(description, ROUTINE_STEM, "dot") && strstr(file, "libmkl") &&
                           !strstr(file, "_gf_");
    parse_arguments(binding, skip_words(description, ROUTINE_ARGUMENTS), has_result_word);
}

const Binding *binding_make(unsigned entry, uintptr_t caller)
{
    int saved_errno = errno;
    bool has_entered = recorder_enter();
    const Routine *routine = &routines[entry / FORMS_MAX];
    const char *form = skip_words(routine->forms, entry % FORMS_MAX);
    char symbol[NAME_BYTES];
    fill_form(symbol, form, routine->name);
    Binding *binding = calloc(1, sizeof *binding);
    if (!binding)
        end_program(symbol, ", and no memory is left");
    binding->definition = definition_find(symbol, caller);
    binding->routine = (int)(entry / FORMS_MAX);
    LoadedObject library = {.path = ""};
    if (object_find((uintptr_t)binding->definition.function, &library))
        binding->library = open_object(&library);
    describe(binding, form, &library);
    while (!__atomic_compare_exchange_n(&bindings[entry], &binding->next, binding, false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    }
    dlerror();
    errno = saved_errno;
    if (has_entered)
        recorder_leave();
    return binding;
}
