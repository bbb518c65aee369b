/* Sums of library calls over groups of their rows. */
#pragma once

#include "analysis/calls.h"

typedef struct {
    char *key;
    const CallUse *first; /* its longest row */
    CallTotal totals[CALLS_VIEW_COUNT];
    double self_ns;
    /* Of the calls that have a formula and returned. */
    double flops, counted_ns;
} CallGroup;

/* The group's key as a new string, or NULL to leave the row out. */
typedef char *(*CallKey)(const CallUse *use);

/* A new array of CallGroup, the longest in `view` first. Groups that it lacks are left out. */
GPtrArray *calls_group(const Calls *calls, CallKey key, CallView view);

/* The calls of a row that returned. */
CallTotal call_use_finished(const CallUse *use);

/* Keys. A GEMM's transposes read as "dgemm NT", whichever its interface. */
char *call_key_blas_kind(const CallUse *use);
char *call_key_gemm_transposes(const CallUse *use);

enum {
    GEMM_M,
    GEMM_N,
    GEMM_K,
    GEMM_SIZES,
    GEMM_CLASS_MAX = 40,
};

/* Class c has the sizes from 2^c to 2^(c+1) - 1; class 0 also has 0. False if it is no GEMM. */
bool call_use_gemm_classes(const CallUse *use, int classes[GEMM_SIZES]);
