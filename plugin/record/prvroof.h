/*
 * Names the regions of a program, and counts their work, for `prvroof record`:
 *
 *     prvroof_begin("triad");
 *     for (size_t i = 0; i < n; i++)
 *         a[i] = b[i] + s * c[i];
 *     prvroof_count(2 * n, 0, 24 * n);
 *     prvroof_end();
 *
 * For C and C++. There is no library to link: in a program that is not being recorded these calls
 * do nothing. Any thread may make them, and each thread has its own regions.
 */
#ifndef PRVROOF_H
#define PRVROOF_H

#include <dlfcn.h>
#include <stdint.h>

/* Private. Programs are compiled against it, so it only ever grows at the end. */
struct prvroof_recorder {
    void (*begin)(const char *name);
    void (*end)(void);
    void (*count)(uint64_t flops_dp, uint64_t flops_sp, uint64_t bytes);
};

static inline const struct prvroof_recorder *prvroof_find_recorder(void)
{
    static const struct prvroof_recorder absent = {0, 0, 0};
    static const struct prvroof_recorder *known;
    const struct prvroof_recorder *found = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!found) {
        void *program = dlopen(0, RTLD_LAZY);
        void *symbol = program ? dlsym(program, "prvroof_recorder_1") : 0;
        found = symbol ? (const struct prvroof_recorder *)symbol : &absent;
        __atomic_store_n(&known, found, __ATOMIC_RELAXED);
    }
    return found;
}

/* Opens a region. Regions nest. The name is copied, up to 1024 bytes. */
static inline void prvroof_begin(const char *name)
{
    const struct prvroof_recorder *recorder = prvroof_find_recorder();
    if (recorder->begin)
        recorder->begin(name);
}

/* Closes the thread's innermost region. */
static inline void prvroof_end(void)
{
    const struct prvroof_recorder *recorder = prvroof_find_recorder();
    if (recorder->end)
        recorder->end();
}

/*
 * Adds to the work of the thread's innermost region: FLOPs in double and in single precision, and
 * the bytes of all loads and stores. Leave out what inner regions count, and the work of BLAS,
 * LAPACK and FFTW calls, which the recorder counts.
 */
static inline void prvroof_count(uint64_t flops_dp, uint64_t flops_sp, uint64_t bytes)
{
    const struct prvroof_recorder *recorder = prvroof_find_recorder();
    if (recorder->count)
        recorder->count(flops_dp, flops_sp, bytes);
}

#endif
