/* The vector instruction sets that the text indexer can use. */
#pragma once

#include "base/error.h"

typedef enum {
    VECTOR_PLAIN,
    VECTOR_NEON,
    VECTOR_AVX2,
    VECTOR_AVX512,
    VECTOR_PATH_COUNT,
} VectorPath;

bool vector_supported(VectorPath path);
const char *vector_name(VectorPath path);
/* The one that PRVROOF_VECTOR names if this CPU has it, else the fastest. */
VectorPath vector_default(void);
