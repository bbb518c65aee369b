/*
 * libprvroof-paraver.so. Every program that Paraver starts inherits it, so it needs only the C
 * library, and passes each call on until Paraver creates its semantic functions.
 */
#include "paraver/module/calls.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define ENGINE_NAME "libprvroof-engine.so"

static Calls calls;

static void *find_original(const char *symbol)
{
    /* RTLD_NEXT misses them in a program that opened Paraver's libraries itself. */
    static const char *const libraries[] = {"libparaver-api.so.0", "libparaver-kernel.so.0", NULL};
    void *original = dlsym(RTLD_NEXT, symbol);
    for (const char *const *name = libraries; !original && *name; name++) {
        void *library = dlopen(*name, RTLD_LAZY | RTLD_NOLOAD);
        original = library ? dlsym(library, symbol) : NULL;
    }
    return original;
}

static const Calls *find_calls(void)
{
    if (!calls.create_semantic)
        calls = (Calls){
            .create_semantic = find_original(SYMBOL_CREATE_SEMANTIC),
            .trace_load = find_original(SYMBOL_TRACE_LOAD),
            .trace_delete = find_original(SYMBOL_TRACE_DELETE),
            .filter_passes = find_original(SYMBOL_FILTER_PASSES),
            .list_insert = find_original(SYMBOL_LIST_INSERT),
            .value_label = find_original(SYMBOL_VALUE_LABEL),
            .workspaces_list = find_original(SYMBOL_WORKSPACES_LIST),
        };
    return &calls;
}

static void give_up(const char *cause)
{
    fprintf(stderr, "prvroof: no CARM functions: %s\n", cause);
}

/* A Paraver that is linked statically would never call us, and so leave its user guessing. */
__attribute__((constructor)) static void check_program(void)
{
    const char *name = program_invocation_short_name;
    if ((strcmp(name, "wxparaver.bin") == 0 || strcmp(name, "paramedir.bin") == 0) &&
        !find_original(SYMBOL_CREATE_SEMANTIC))
        give_up("this Paraver does not use libparaver-kernel.so");
}

/* The engine is in the folder of this library. */
static void start_engine(void)
{
    Dl_info self;
    const char *slash = dladdr(&calls, &self) ? strrchr(self.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s" ENGINE_NAME, slash ? (int)(slash + 1 - self.dli_fname) : 0,
             slash ? self.dli_fname : "");
    void *engine = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    typeof(prvroof_module_start) *start = engine ? dlsym(engine, "prvroof_module_start") : NULL;
    if (start)
        start(&calls);
    else
        give_up(dlerror());
}

EXPORTED CreateSemantic create_semantic __asm__(SYMBOL_CREATE_SEMANTIC);
EXPORTED TraceLoad trace_load __asm__(SYMBOL_TRACE_LOAD);
EXPORTED TraceDelete trace_delete __asm__(SYMBOL_TRACE_DELETE);
EXPORTED FilterPasses filter_passes __asm__(SYMBOL_FILTER_PASSES);
EXPORTED ListInsert list_insert __asm__(SYMBOL_LIST_INSERT);
EXPORTED ValueLabel value_label __asm__(SYMBOL_VALUE_LABEL);
EXPORTED WorkspacesList workspaces_list __asm__(SYMBOL_WORKSPACES_LIST);

void create_semantic(void)
{
    static bool started;
    find_calls()->create_semantic();
    if (!started)
        start_engine();
    started = true;
}

void trace_load(KTrace *trace, const CxxString *path, void *progress, bool on_demand,
                unsigned long bytes)
{
    find_calls()->trace_load(trace, path, progress, on_demand, bytes);
}

void trace_delete(KTrace *trace)
{
    find_calls()->trace_delete(trace);
}

bool filter_passes(KFilter *filter, KRecord *record)
{
    return find_calls()->filter_passes(filter, record);
}

void list_insert(void *list, KWindow *window, KRecord *record)
{
    find_calls()->list_insert(list, window, record);
}

CxxString value_label(const void *timeline, double value, bool as_text, unsigned decimals,
                      bool in_hex)
{
    return find_calls()->value_label(timeline, value, as_text, decimals, in_hex);
}

void workspaces_list(void *manager, const void *states, const void *types, CxxStrings *names,
                     size_t *distributed_count)
{
    find_calls()->workspaces_list(manager, states, types, names, distributed_count);
}
