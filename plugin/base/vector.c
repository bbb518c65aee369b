#include "base/vector.h"

bool vector_supported(VectorPath path)
{
#if defined(__x86_64__)
    if (path == VECTOR_AVX512)
        return __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bw");
    if (path == VECTOR_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#elif defined(__aarch64__)
    if (path == VECTOR_NEON)
        return true;
#endif
    return path == VECTOR_PLAIN;
}

const char *vector_name(VectorPath path)
{
    static const char *const names[] = {"plain", "neon", "avx2", "avx512"};
    return names[path];
}

VectorPath vector_default(void)
{
    VectorPath best = VECTOR_PLAIN;
    for (VectorPath path = 0; path < VECTOR_PATH_COUNT; path++) {
        if (!vector_supported(path))
            continue;
        best = path;
        if (g_strcmp0(g_getenv("PRVROOF_VECTOR"), vector_name(path)) == 0)
            break;
    }
    return best;
}
