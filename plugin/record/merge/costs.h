/* The FLOPs of a library call and the least bytes that it moves, from its arguments. */
#pragma once

#include "record/merge/pieces.h"

enum {
    CALL_ARGUMENTS_MAX = 48
};

typedef struct {
    const char *name;
    double value; /* a character's is its capital; an array's is the product of its items */
    double last;  /* an array's last item */
} CallArgument;

typedef struct {
    const char *stem; /* "gemm"; for the execution of a plan, its planner's */
    char precision;   /* s, d, c, z, or - for any other */
    bool executes_plan;
    bool has_real_alpha;
    bool is_idle; /* its alpha leaves it nothing to do */
    int count;
    CallArgument at[CALL_ARGUMENTS_MAX];
} CallArguments;

/* Not counted where there is no formula, or the call does no work. */
PieceWork call_cost(const CallArguments *call);
