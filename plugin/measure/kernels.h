/* The timed loops. They are assembly, so that no compiler or option changes their speed. */
#pragma once

#include "base/error.h"

enum {
    KERNEL_UNIT_BYTES = 1024,
    KERNEL_FORMS_MAX = 8,
    KERNEL_RATIO_COUNT = 8,
};

/* Loads to stores. */
typedef struct {
    int loads, stores;
} Ratio;

extern const Ratio kernel_ratios[KERNEL_RATIO_COUNT];

/*
 * Goes through the data `passes` times. Of every MAX(loads, stores) lines of 64 bytes it reads the
 * first `loads`, and fills the first `stores` with the data's first operand. The data is aligned to
 * a line, and `bytes` is a multiple of MAX(loads, stores) * KERNEL_UNIT_BYTES.
 */
typedef void (*MemoryKernel)(char *data, size_t bytes, size_t passes);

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
/* Runs as many instructions as another kernel, as fast as the core issues. `passes` must be a
 * multiple of 4.
 */
void kernel_issue(void *operand, size_t passes);
/* As many scalar divisions of double precision. The quotient is left after the first double. */
void kernel_divide(void *operand, size_t passes);
