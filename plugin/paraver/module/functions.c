#include "paraver/module/functions.h"

#include "paraver/module/message.h"
#include "paraver/module/traces.h"

#include <malloc.h>
#include <math.h>

enum {
    /* Paraver's meanings of a value. Ours are far past its last, and pass through its composes. */
    MEANS_NUMBER = 0,
    MEANS_FIRST_METRIC = 1000,
    /* The thread level is among the first so many of a window's. */
    LEVELS_TO_TRY = 8,
};

/* Each object has a vtable of its own, which gives it a place for our members. */
typedef struct {
    MetricId metric;
    int meaning;
    Values values;
    void *head[VTABLE_HEAD_WORDS];
    void *methods[];
} Function;

/* The way from a filter to its window's thread function, as the first CARM window shows it. */
static struct {
    void **window_methods; /* NULL until then */
    size_t window_word;    /* in a filter */
    int thread_level;
} route;

static Function *function_of(const KFunction *object)
{
    return (Function *)((char *)object_methods(object) - offsetof(Function, methods));
}

static bool function_takes_record(KFunction *object, KRecord *record)
{
    unsigned type = record_type(record);
    /* The empty records at a thread's two ends have this bit among others. */
    return type == RECORD_EVENT ? values_change_at(&function_of(object)->values, record)
                                : type & RECORD_EVENT;
}

/* Paraver's SemanticThreadInfo. */
typedef struct {
    void *interval;
    KRecord *begin;
} Interval;

static double function_execute(KFunction *object, const Interval *interval)
{
    return values_at(&function_of(object)->values, interval->begin);
}

/*
 * No method gives a filter's window, so see where a clone keeps it. The clone gets a mark for a
 * window, because members that are never set may hold any address of the heap.
 */
static bool find_window_word(KFilter *filter, size_t *word)
{
    void *mark = &route;
    void **words = (void **)kernel.filter_clone(filter, mark);
    size_t count = malloc_usable_size(words) / sizeof *words;
    for (*word = 0; *word < count && words[*word] != mark;)
        ++*word;
    kernel.filter_delete((KFilter *)words);
    return *word < count;
}

static bool find_route(const KFunction *object, KWindow *window)
{
    size_t word;
    int level = 0;
    while (level < LEVELS_TO_TRY && kernel.window_function(window, level) != object)
        level++;
    if (level == LEVELS_TO_TRY || !find_window_word(kernel.window_filter(window), &word))
        return false;
    route = (typeof(route)){object_methods(window), word, level};
    return true;
}

static void function_init(KFunction *object, KWindow *window)
{
    static bool has_complained;
    Function *function = function_of(object);
    if (route.window_methods || find_route(object, window)) {
        function->values = traces_values(kernel.window_trace(window), function->metric);
    } else if (!has_complained) {
        message_show("the CARM functions are 0: they work only as the function of threads, in a "
                     "known build of Paraver");
        has_complained = true;
    }
}

static CxxString function_name(KFunction *object)
{
    return cxx_string_new(metric_get(function_of(object)->metric)->function);
}

static int function_meaning(KFunction *object)
{
    return function_of(object)->meaning;
}

static void function_destroy(KFunction *object)
{
    g_free(function_of(object));
    *(void ***)object = kernel.model_vtable.methods;
    object_call(void, object, kernel.function.destroy);
}

static KFunction *function_new(MetricId metric, int meaning, Values values);

/* Paraver's OpenMP build runs clones of a window without a call of their init. */
static KFunction *function_clone(KFunction *object)
{
    const Function *function = function_of(object);
    return function_new(function->metric, function->meaning, function->values);
}

static KFunction *function_new(MetricId metric, int meaning, Values values)
{
    const Vtable *model = &kernel.model_vtable;
    size_t method_bytes = (size_t)model->count * sizeof *model->methods;
    Function *function = g_malloc(sizeof *function + method_bytes);
    *function = (Function){metric, meaning, values};
    memcpy(function->head, model->methods - VTABLE_HEAD_WORDS, sizeof function->head);
    memcpy(function->methods, model->methods, method_bytes);
    function->methods[kernel.function.destroy] = function_destroy;
    function->methods[kernel.function.clone] = function_clone;
    function->methods[kernel.function.name] = function_name;
    function->methods[kernel.function.init] = function_init;
    function->methods[kernel.function.execute] = function_execute;
    function->methods[kernel.function.takes_record] = function_takes_record;
    function->methods[kernel.function.meaning] = function_meaning;
    KFunction *object = object_call(KFunction *, kernel.model, kernel.function.clone);
    *(void ***)object = function->methods;
    return object;
}

void functions_register(bool with_names)
{
    for (MetricId id = 0; id < METRIC_LABEL_COUNT; id++) {
        const Metric *metric = metric_get(id);
        int meaning = with_names && metric->codes ? MEANS_FIRST_METRIC + (int)id : MEANS_NUMBER;
        registry_add(kernel.registry, metric->function, function_new(id, meaning, (Values){0}),
                     kernel.model);
    }
}

/* NULL unless the window's thread function is ours. */
static KFunction *carm_function_of(KWindow *window)
{
    if (object_methods(window) != route.window_methods)
        return NULL;
    KFunction *object = kernel.window_function(window, route.thread_level);
    bool is_ours = object && object_methods(object)[kernel.function.execute] == function_execute;
    return is_ours ? object : NULL;
}

bool functions_filter_passes(KFilter *filter, KRecord *record)
{
    if (kernel.original.filter_passes(filter, record))
        return true;
    KFunction *object =
        route.window_methods ? carm_function_of(((KWindow **)filter)[route.window_word]) : NULL;
    return object && function_takes_record(object, record);
}

void functions_list_insert(void *list, KWindow *window, KRecord *record)
{
    if (!carm_function_of(window) ||
        kernel.original.filter_passes(kernel.window_filter(window), record))
        kernel.original.list_insert(list, window, record);
}

CxxString functions_label(const void *timeline, double value, bool as_text, unsigned decimals,
                          bool in_hex)
{
    int id = kernel.timeline_meaning(timeline) - MEANS_FIRST_METRIC;
    const Metric *metric = id >= 0 && id < METRIC_LABEL_COUNT ? metric_get((MetricId)id) : NULL;
    if (metric && as_text && !in_hex && value >= 0 && value < metric->code_count &&
        value == trunc(value))
        return cxx_string_new(metric->codes[(unsigned)value].name);
    return kernel.original.value_label(timeline, value, as_text && !metric, decimals, in_hex);
}
