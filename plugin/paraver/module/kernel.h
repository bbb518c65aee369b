/*
 * The Paraver that we run in. Its headers are not installed and its releases differ, so every
 * function and every place in a vtable is found by its symbol's name.
 */
#pragma once

#include "base/error.h"
#include "paraver/module/calls.h"

typedef struct KFunction KFunction; /* SemanticFunction */

/* Places in the vtable of a semantic function. */
typedef struct {
    int destroy, clone, name, init, execute, takes_record, meaning;
} FunctionSlots;

/* Places in the vtable of a record. */
typedef struct {
    int destroy, clone, step_back, is_null, type, time, thread, value;
} RecordSlots;

/* A vtable. The two words before `methods` belong to it too. */
typedef struct {
    void **methods;
    int count;
} Vtable;

enum {
    VTABLE_HEAD_WORDS = 2
};

typedef struct {
    Calls original;
    void *registry;
    KFunction *model; /* Next Evt Val, of which the CARM functions are patched copies */
    Vtable model_vtable;
    FunctionSlots function;
    RecordSlots record;
    bool has_wide_threads; /* 32 bits, not 16 */

    KTrace *(*window_trace)(const KWindow *window);
    KFilter *(*window_filter)(const KWindow *window);
    KFunction *(*window_function)(KWindow *window, int level);
    KFilter *(*filter_clone)(KFilter *filter, KWindow *window);
    void (*filter_delete)(KFilter *filter);
    CxxString (*trace_path)(const void *trace);

    /* These two may be NULL. */
    bool (*progress_was_stopped)(const void *progress);
    int (*timeline_meaning)(const void *timeline);
} Kernel;

/* Constant once kernel_find has succeeded. */
extern Kernel kernel;

/* The error names the first thing that this build lacks. */
MUST_CHECK bool kernel_find(const Calls *original, GError **error);
/* NULL if Paraver has no such symbol. */
void *kernel_symbol(const char *name);

static inline void **object_methods(const void *object)
{
    return *(void **const *)object;
}

/* Calls a virtual method that has no arguments. */
#define object_call(Result, object, slot)                                                          \
    (((Result(*)(void *))object_methods(object)[slot])(object))

typedef enum {
    RECORD_EVENT = 0x8,
} RecordType;

static inline unsigned record_type(KRecord *record)
{
    return object_call(uint16_t, record, kernel.record.type);
}

static inline double record_ticks(KRecord *record)
{
    return object_call(double, record, kernel.record.time);
}

static inline int64_t record_event_value(KRecord *record)
{
    return object_call(int64_t, record, kernel.record.value);
}

static inline uint32_t record_thread(KRecord *record)
{
    return kernel.has_wide_threads ? object_call(uint32_t, record, kernel.record.thread)
                                   : object_call(uint16_t, record, kernel.record.thread);
}
