/* A view's windows as a graph of operators, in which equal parts exist once. */
#pragma once

#include "view/cfg.h"

typedef enum {
    OPERATOR_THREAD,    /* a thread function over a thread's records */
    OPERATOR_CPU,       /* its first input's value, for the thread that is on the CPU */
    OPERATOR_COMPOSE,   /* one input */
    OPERATOR_SHIFT,     /* one input */
    OPERATOR_DERIVE,    /* two inputs, of its level or coarser */
    OPERATOR_AGGREGATE, /* one input, of the next level */
} OperatorKind;

typedef struct Operator {
    OperatorKind kind;
    ObjectLevel level;
    const struct Operator *inputs[2];
    Call call; /* borrowed */
    Conversion units;
    double amount; /* of a shift, or of a derived window's factor */

    const CfgWindow *window; /* of a thread function, for its filter */

    uint32_t index;
    uint32_t use_count;
    bool serves_finer_level; /* so that one result is wanted again for the next object */
} Operator;

/* A window in a graph. */
typedef struct {
    const CfgWindow *window;
    const Operator *top;
    Meaning meaning;
} Timeline;

typedef struct {
    GPtrArray *operators; /* each after its inputs */

    struct {
        const Header *header;
        GHashTable *by_description;
        Timeline *timelines;
    } private;
} Graph;

/* The cfg must outlive the graph. */
Graph *graph_new(const Cfg *cfg, const Header *header);
void graph_free(Graph *graph);

/* Adds a window and those that it is derived from, as one more use of its top operator. */
Timeline graph_add(Graph *graph, const CfgWindow *window);

/* The thread function at the foot of a chain of first inputs. */
const Operator *operator_source(const Operator *op);
