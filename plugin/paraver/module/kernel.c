#include "paraver/module/kernel.h"

#include <dlfcn.h>
#include <link.h>

Kernel kernel;

void *kernel_symbol(const char *name)
{
    return dlsym(RTLD_DEFAULT, name);
}

/* Each of these notes in `missing` the first name that it cannot find. */

static void note_missing(const char **missing, const char *name)
{
    *missing = *missing ? *missing : name;
}

static void *need_symbol(const char *name, const char **missing)
{
    void *address = kernel_symbol(name);
    if (!address)
        note_missing(missing, name);
    return address;
}

static Vtable need_vtable(const char *name, const char **missing)
{
    void **words = kernel_symbol(name);
    const ElfW(Sym) *symbol = NULL;
    Dl_info info;
    if (words && dladdr1(words, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol)
        return (Vtable){words + VTABLE_HEAD_WORDS,
                        (int)(symbol->st_size / sizeof *words) - VTABLE_HEAD_WORDS};
    note_missing(missing, name);
    return (Vtable){0};
}

/* A compiler may give methods with equal code one address, and then neither can be placed. */
static int need_slot(Vtable vtable, const char *name, const char **missing)
{
    void *method = kernel_symbol(name);
    int slot = 0, matches = 0;
    for (int i = 0; method && i < vtable.count; i++)
        if (vtable.methods[i] == method) {
            slot = i;
            matches++;
        }
    if (matches != 1)
        note_missing(missing, name);
    return slot;
}

static FunctionSlots need_function_slots(Vtable vtable, const char **missing)
{
    return (FunctionSlots){
        need_slot(vtable, "_ZN14NextEventValueD0Ev", missing),
        need_slot(vtable, "_ZN14NextEventValue5cloneEv", missing),
        need_slot(vtable, "_ZN14NextEventValue7getNameB5cxx11Ev", missing),
        need_slot(vtable, "_ZN14NextEventValue4initEP9KTimeline", missing),
        need_slot(vtable, "_ZN14NextEventValue7executeEPK12SemanticInfo", missing),
        need_slot(vtable, "_ZN14SemanticThread11validRecordEPN11MemoryTrace8iteratorE", missing),
        need_slot(vtable, "_ZNK14NextEventValue19getSemanticInfoTypeEv", missing),
    };
}

#define TREE "9bplustree9BPlusTree"
#define SYMBOL_TREE_VTABLE "_ZTVN" TREE "11CPUIteratorE"
#define SYMBOL_VECTOR_VTABLE "_ZTVN11VectorTrace11CPUIteratorE"

/* Paraver 4.10 keeps its records in a tree. */
static RecordSlots need_tree_slots(const char **missing)
{
    Vtable vtable = need_vtable(SYMBOL_TREE_VTABLE, missing);
    return (RecordSlots){
        need_slot(vtable, "_ZN" TREE "11CPUIteratorD0Ev", missing),
        need_slot(vtable, "_ZNK" TREE "11CPUIterator5cloneEv", missing),
        need_slot(vtable, "_ZN" TREE "11CPUIteratormmEv", missing),
        need_slot(vtable, "_ZNK11MemoryTrace8iterator6isNullEv", missing),
        need_slot(vtable, "_ZNK" TREE "8iterator7getTypeEv", missing),
        need_slot(vtable, "_ZNK" TREE "8iterator7getTimeEv", missing),
        need_slot(vtable, "_ZNK" TREE "8iterator9getThreadEv", missing),
        need_slot(vtable, "_ZNK" TREE "8iterator17getEventValueAsIsEv", missing),
    };
}

/* All kinds of iterator have one layout. In these, no method that we need equals another. */
static RecordSlots need_record_slots(const char **missing)
{
    if (!kernel_symbol(SYMBOL_VECTOR_VTABLE) && kernel_symbol(SYMBOL_TREE_VTABLE))
        return need_tree_slots(missing);
    Vtable vtable = need_vtable(SYMBOL_VECTOR_VTABLE, missing);
    return (RecordSlots){
        need_slot(vtable, "_ZN11VectorTrace11CPUIteratorD0Ev", missing),
        need_slot(vtable, "_ZNK11VectorTrace11CPUIterator5cloneEv", missing),
        need_slot(vtable, "_ZN11VectorTrace11CPUIteratormmEv", missing),
        need_slot(vtable, "_ZNK11VectorTrace11CPUIterator6isNullEv", missing),
        need_slot(vtable, "_ZNK11VectorTrace11CPUIterator13getRecordTypeEv", missing),
        need_slot(vtable, "_ZNK11VectorTrace11CPUIterator7getTimeEv", missing),
        need_slot(vtable, "_ZNK11VectorTrace11CPUIterator9getThreadEv", missing),
        need_slot(vtable, "_ZNK11VectorTrace11CPUIterator17getEventValueAsIsEv", missing),
    };
}

static void need_methods(const char **missing)
{
    kernel.window_trace = need_symbol("_ZNK9KTimeline8getTraceEv", missing);
    kernel.window_filter = need_symbol("_ZNK13KSingleWindow9getFilterEv", missing);
    kernel.window_function =
        need_symbol("_ZN13KSingleWindow19getSemanticFunctionE12TWindowLevel", missing);
    kernel.filter_clone = need_symbol("_ZN7KFilter5cloneEP9KTimeline", missing);
    kernel.filter_delete = need_symbol("_ZN7KFilterD0Ev", missing);
    kernel.trace_path = need_symbol("_ZNK6KTrace11getFileNameB5cxx11Ev", missing);
    kernel.has_wide_threads = kernel_symbol("_ZNK6KTrace11threadBeginEj") != NULL;
    if (!kernel.has_wide_threads)
        need_symbol("_ZNK6KTrace11threadBeginEt", missing);
    if (!kernel.original.filter_passes)
        note_missing(missing, SYMBOL_FILTER_PASSES);
    kernel.progress_was_stopped = kernel_symbol("_ZNK19KProgressController7getStopEv");
    kernel.timeline_meaning = kernel_symbol("_ZNK13TimelineProxy19getSemanticInfoTypeEv");
}

bool kernel_find(const Calls *original, GError **error)
{
    const char *missing = NULL, *bound = NULL;
    kernel.original = *original;
    void **registry = need_symbol("_ZN18FunctionManagementI16SemanticFunctionE4instE", &missing);
    kernel.model_vtable = need_vtable("_ZTV14NextEventValue", &missing);
    kernel.function = need_function_slots(kernel.model_vtable, &missing);
    kernel.record = need_record_slots(&missing);
    need_methods(&missing);
    Vtable trace_vtable = need_vtable("_ZTV6KTrace", &missing);
    if (missing)
        return fail(error, "this build of Paraver is unknown (it lacks %s)", missing);

    /* The name means our stand-in: unless the vtable holds that, the kernel never calls us. */
    need_slot(trace_vtable, SYMBOL_TRACE_DELETE, &bound);
    if (bound)
        return fail(error, "this Paraver's kernel was linked with -Bsymbolic");

    kernel.registry = *registry;
    kernel.model = kernel.registry ? registry_find(kernel.registry, "Next Evt Val") : NULL;
    return (kernel.model && object_methods(kernel.model) == kernel.model_vtable.methods) ||
           fail(error, "this build of Paraver is unknown (it lacks Next Evt Val)");
}
