/* The routines of a recording, and each distinct set of arguments that they were called with. */
#pragma once

#include "base/intmap.h"
#include "record/merge/names.h"
#include "record/merge/pieces.h"

typedef struct {
    uint32_t number;  /* its event value */
    uint32_t routine; /* the event value of its routine */
    PieceWork work;
    /* "dgemm transa=N m=4 ... [library=BLAS level=3 precision=d stem=gemm flops=128 bytes=384]" */
    char *label;
    int count;
    int64_t values[]; /* those of the RAW_CALL record, which identify it */
} CallShape;

/* A zeroed one is empty. */
typedef struct {
    ValueNames descriptions, routine_names;
    GPtrArray *routines; /* each description's words */
    GPtrArray *all;      /* of CallShape, by number */
    IntMap by_hash;
} Shapes;

/* Returns the routine's number, or INTMAP_ABSENT if that is no description. */
uint32_t shapes_add_routine(Shapes *shapes, const char *description);
/*
 * The shape of a RAW_CALL record's values, whose routines `numbers` maps to those of `shapes`.
 * NULL if they do not fit the routine.
 */
const CallShape *shapes_find(Shapes *shapes, const IntMap *numbers, const int64_t *values,
                             int count);
void shapes_clear(Shapes *shapes);
