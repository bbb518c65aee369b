/* Instruction sets by operand width, and precisions, under the names that files and users give. */
#pragma once

#include "base/error.h"

typedef enum {
    ISA_SCALAR,
    ISA_128,
    ISA_256,
    ISA_512,
    ISA_COUNT, /* also: unknown */
} Isa;

typedef enum {
    PRECISION_DOUBLE,
    PRECISION_SINGLE,
    PRECISION_HALF,
    PRECISION_COUNT, /* also: unknown */
} Precision;

/* scalar, sse, neon, avx2, avx512, with or without a prefix such as x86_. */
Isa isa_from_name(const char *name);

static inline Isa isa_from_width(double width_bytes)
{
    return (Isa)((width_bytes >= 16) + (width_bytes >= 32) + (width_bytes >= 64));
}

/* "scalar", "128-bit" and so on; isa_from_name takes these too. */
const char *isa_name(Isa isa);

/* dp, double, f64; sp, single, f32; hp, half, f16. */
Precision precision_from_name(const char *name);
const char *precision_name(Precision precision);
/* 8 if unknown. */
double precision_bytes(Precision precision);
double isa_width_bytes(Isa isa, Precision precision);
