/*
 * The memory of every array that grows with the trace. A pool uses huge pages, reuses what is
 * freed, and moves on to disk-backed memory before the process reaches its limit: code that
 * allocates here handles traces larger than memory unchanged. All calls are thread-safe.
 */
#pragma once

#include "base/error.h"

typedef struct Pool Pool;

Pool *pool_new(size_t limit_bytes);
/* Everything allocated from the pool must have been released. */
void pool_free(Pool *pool, int workers);

/* Never NULL. The memory is aligned to 16 bytes and not initialised. */
MUST_CHECK void *pool_alloc(Pool *pool, size_t bytes);
MUST_CHECK void *pool_alloc0(Pool *pool, size_t bytes);
/* Keeps the first `used_bytes` of `memory`, which may be NULL. */
MUST_CHECK void *pool_resize(Pool *pool, void *memory, size_t used_bytes, size_t bytes);
/* Takes NULL too. */
void pool_release(void *memory);

/* Gives back disk-backed pages if that is overdue. For long walks that do not allocate. */
void pool_trim(Pool *pool);
/* The same, for each step of a quick loop. */
static inline void pool_trim_at_step(Pool *pool, size_t step)
{
    if (G_UNLIKELY(step % 1024 == 0))
        pool_trim(pool);
}

/* Fails once the disk has refused to back an allocation. Long loops ask between steps. */
MUST_CHECK bool pool_check(Pool *pool, GError **error);

#define pool_array(pool, Type, count) ((Type *)pool_alloc(pool, sizeof(Type) * (count)))
#define pool_array0(pool, Type, count) ((Type *)pool_alloc0(pool, sizeof(Type) * (count)))

/* Like g_autofree: `pool_auto double *values = pool_array(pool, double, n);` */
#define pool_auto __attribute__((cleanup(pool_release_variable)))
static inline void pool_release_variable(void *variable)
{
    pool_release(*(void **)variable);
}
