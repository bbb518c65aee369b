/*
 * Paraver's semantic functions. Each is a row in one of the tables below, and a few lines that give
 * one value; the operators of evaluate.c run them over whole series.
 */
#pragma once

#include "view/numbers.h"
#include "view/series.h"

enum {
    PARAMETERS_MAX = 2
};

/* What a value stands for, and so how it is labelled. */
typedef enum {
    MEANS_NUMBER,
    MEANS_SAME, /* as its input */
    MEANS_STATE,
    MEANS_EVENT_TYPE,
    MEANS_EVENT_VALUE,
    MEANS_TIME,
    MEANS_BYTES,
    MEANS_BANDWIDTH,
    MEANS_METRIC,
    MEANS_OBJECT, /* of the window's level */
    MEANS_APPLICATION,
    MEANS_TASK,
    MEANS_THREAD,
    MEANS_NODE,
    MEANS_CPU,
} Meaning;

typedef enum {
    /* Its values depend on all that came before, so a zoom does not move its start. */
    FUNCTION_FROM_START = 1 << 0,
    /* It sees the previous value, but a zoom does move its start. */
    FUNCTION_RESUMES = 1 << 1,
    /* A thread function that also has a value before the first record and after the last. */
    FUNCTION_READS_EDGES = 1 << 2,
    /* A derived function that folds its first input over each step of its second. */
    FUNCTION_CONTROLLED = 1 << 3,
} FunctionFlags;

typedef struct Mark Mark;
typedef struct Reading Reading;
typedef struct Composing Composing;
typedef struct Deriving Deriving;
typedef struct Gathering Gathering;

typedef struct {
    const char *name;
    union {
        double (*read)(Reading *reading, const Mark *mark);
        double (*compose)(Composing *composing, double value);
        double (*derive)(Deriving *deriving, double first, double second);
        void (*gather)(const Gathering *gathering);
    };
    Meaning meaning;
    int parameter_count;
    double defaults[PARAMETERS_MAX];
    FunctionFlags flags;
    /* For a thread function, as sets of MarkKind: where steps begin, and what else it looks at. */
    uint32_t steps_at, looks_at;
    /* For a compose function that moves the steps' edges, in place of `compose`. */
    void (*reshape)(Composing *composing, const Series *in, Series *out);
} Function;

/* A function with its arguments. */
typedef struct {
    const Function *function;
    Numbers parameters[PARAMETERS_MAX];
} Call;

/* Each table ends in a row without a name. */
extern const Function record_functions[], message_functions[], compose_functions[], cpu_functions[],
    derived_functions[], aggregate_functions[];

/* NULL if the table has no such function. */
const Function *function_find(const Function *table, const char *name);

/* Gives `call`, which is zeroed or used, a function and its default arguments. */
void call_set(Call *call, const Function *function);
void call_clear(Call *call);
