/* Paraver's functions that the preloaded library stands in for, and how the engine takes them. */
#pragma once

#include "paraver/module/cxx.h"

#define EXPORTED __attribute__((visibility("default")))

#define MANGLED_STRING "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"

#define SYMBOL_CREATE_SEMANTIC "_Z14createSemanticv"
#define SYMBOL_TRACE_LOAD "_ZN6KTraceC1ERK" MANGLED_STRING "P18ProgressControllerbm"
#define SYMBOL_TRACE_DELETE "_ZN6KTraceD0Ev"
#define SYMBOL_FILTER_PASSES "_ZN7KFilter10passFilterEPN11MemoryTrace8iteratorE"
#define SYMBOL_LIST_INSERT "_ZN11KRecordList6insertEP9KTimelinePN11MemoryTrace8iteratorE"
#define SYMBOL_VALUE_LABEL "_ZN16LabelConstructor13semanticLabelB5cxx11EPK8Timelinedbjb"
#define SYMBOL_WORKSPACES_LIST                                                                     \
    "_ZN16WorkspaceManager19getMergedWorkspacesERKSt3setIjSt4lessIjESaIjEES6_"                     \
    "RSt6vectorI" MANGLED_STRING "SaISD_EERm"

/* Paraver's classes. */
typedef struct KFilter KFilter;
typedef struct KRecord KRecord; /* MemoryTrace::iterator */
typedef struct KTrace KTrace;
typedef struct KWindow KWindow; /* KTimeline */

typedef void CreateSemantic(void);
typedef void TraceLoad(KTrace *trace, const CxxString *path, void *progress, bool on_demand,
                       unsigned long bytes);
typedef void TraceDelete(KTrace *trace);
typedef bool FilterPasses(KFilter *filter, KRecord *record);
typedef void ListInsert(void *list, KWindow *window, KRecord *record);
typedef CxxString ValueLabel(const void *timeline, double value, bool as_text, unsigned decimals,
                             bool in_hex);
typedef void WorkspacesList(void *manager, const void *states, const void *types, CxxStrings *names,
                            size_t *distributed_count);

/* NULL where this Paraver has no such function. */
typedef struct {
    CreateSemantic *create_semantic;
    TraceLoad *trace_load;
    TraceDelete *trace_delete;
    FilterPasses *filter_passes;
    ListInsert *list_insert;
    ValueLabel *value_label;
    WorkspacesList *workspaces_list;
} Calls;

/*
 * The engine library's one entry. `calls` holds Paraver's own functions; the engine adds the CARM
 * functions to Paraver, and replaces the calls that it needs to see.
 */
EXPORTED void prvroof_module_start(Calls *calls);
