/* The vector instruction sets that are chosen at run time. */
#pragma once

#include "base/error.h"

typedef enum {
    VECTOR_PLAIN,
    VECTOR_NEON,
    VECTOR_AVX2,
    VECTOR_AVX512,
    VECTOR_PATH_COUNT,
} VectorPath;

/* Marks a function for one of the paths. */
#if defined(__x86_64__)
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define TARGET_AVX512 __attribute__((target("avx512bw,avx512vbmi2,bmi,bmi2,popcnt")))
/* Lets a prefetch for writing take the cache line from other cores. Older CPUs ignore it. */
#define TARGET_PREFETCH_WRITE __attribute__((target("prfchw")))
#else
#define TARGET_AVX2
#define TARGET_PREFETCH_WRITE
#endif

bool vector_supported(VectorPath path);
const char *vector_name(VectorPath path);
/* The one that PRVROOF_VECTOR names if this CPU has it, else the fastest. */
VectorPath vector_default(void);
