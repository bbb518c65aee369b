/* The timed loops. They are assembly, so that no compiler or option changes their speed. */
#pragma once

#include "base/error.h"

enum {
    KERNEL_STREAM_UNIT_BYTES = 4096,
    KERNEL_FORMS_MAX = 8,
    KERNEL_RATIO_COUNT = 8,
};

/* Loads to stores. */
typedef struct {
    int loads, stores;
} Ratio;

extern const Ratio kernel_ratios[KERNEL_RATIO_COUNT];

/*
 * Walks MAX(loads, stores) streams side by side, `passes` times. It reads all of the first `loads`
 * streams and writes all of the first `stores`. They start `stride_bytes` apart and are `bytes`
 * long; both, and the address, are multiples of KERNEL_STREAM_UNIT_BYTES.
 */
typedef void (*MemoryKernel)(char *first, size_t stride_bytes, size_t bytes, size_t passes);

/*
 * Runs `passes` times kernel_instructions_per_pass() independent instructions. Each accumulator
 * starts as the vector at `operand`, 64-byte aligned; the first is left in the vector after it.
 */
typedef void (*ArithmeticKernel)(void *operand, size_t passes);

/* One ISA in one precision. */
typedef struct {
    const char *isa, *precision; /* as the CARM Tool names them */
    int operand_bytes, element_bytes;
    const MemoryKernel *memory; /* one for each of kernel_ratios */
    ArithmeticKernel add;
    ArithmeticKernel peak; /* FMA; on a CPU without it, adds and multiplies in turn */
    int peak_flops_per_element;
} Form;

/* Fills in the forms that this CPU runs, narrowest first, and returns how many. */
size_t kernel_list_forms(Form forms[KERNEL_FORMS_MAX]);
int kernel_instructions_per_pass(void);

/* Takes as many cycles, `passes` times, as another kernel has instructions. */
void kernel_count_cycles(void *unused, size_t passes);
