/* What one pass through some instructions counts. docs/counting.md gives the rules. */
#pragma once

#include "record/count/counts.h"
#include "record/count/decode.h"
#include "record/count/timings.h"

typedef enum {
    ARITHMETIC_NONE,
    ARITHMETIC_ADD,
    ARITHMETIC_MULTIPLY,
    ARITHMETIC_FUSED,
    ARITHMETIC_DIVIDE,
    ARITHMETIC_ROOT,
} ArithmeticKind;

/* The floating-point work of one instruction. */
typedef struct {
    ArithmeticKind kind;
    int precision; /* 0 for double, 1 for single */
    int width;     /* 0 for a scalar, then 128, 256 and 512 bits */
    int flops;
} Arithmetic;

Arithmetic arithmetic_of(const Instruction *instruction);

/* Adds to COUNT_KINDS weights. For FLOW_REPEAT, a pass is one element. */
void weigh_instruction(uint32_t *weights, const Instruction *instruction, const Timings *timings);

static inline uint32_t weight_of_ps(uint64_t ps)
{
    return (uint32_t)(ps * COUNT_WEIGHT_ONE / 1000);
}
