#include "base/pool.h"

#include "base/spill.h"

#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    /* Allocations up to this size are cut from slabs; a larger one is a mapping of its own. */
    SLAB_ALLOCATION_BYTES_MAX = 4 << 20,
    SLAB_BYTES = 16 << 20,
    /* Small traces stay within these first bytes, and do not pay for zeroing a huge page. */
    FIRST_SLAB_BYTES = 1 << 20,
    CLASSES_PER_DOUBLING = 8,
    CLASS_COUNT = 23 * CLASSES_PER_DOUBLING,
};

typedef struct Allocation {
    union {
        Pool *pool;
        struct Allocation *next_free;
    };
    size_t bytes : 63; /* with this header */
    size_t spilled : 1;
} Allocation;

typedef struct {
    char *start;
    size_t bytes;
    bool spilled;
} Mapping;

struct Pool {
    pthread_mutex_t lock;
    size_t limit_bytes, anonymous_bytes;
    Allocation *free_lists[CLASS_COUNT];
    GArray *slabs; /* of Mapping */
    char *slab_next, *slab_end;
    Spill *_Atomic spill;
    GError *spill_error;
};

/* Rounds `bytes` up to its size class, and returns the class. */
static unsigned size_class(size_t *bytes)
{
    size_t last = MAX(*bytes, 129) - 1;
    unsigned step_log2 = g_bit_storage(last) - 4;
    size_t steps = last >> step_log2;
    *bytes = (steps + 1) << step_log2;
    return step_log2 * CLASSES_PER_DOUBLING + steps % CLASSES_PER_DOUBLING;
}

static void *map_anonymous(size_t bytes)
{
    char *wide = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (wide == MAP_FAILED)
        g_error("out of address space for %zu bytes", bytes);
    size_t before = -(uintptr_t)wide % HUGE_PAGE_BYTES;
    if (before)
        munmap(wide, before);
    munmap(wide + before + bytes, HUGE_PAGE_BYTES - before);
    madvise(wide + before, bytes, MADV_HUGEPAGE);
    return wide + before;
}

/* The rest of the limit is for the spill's resident pages and for buffers outside the pool. */
static bool fits_in_memory(const Pool *pool, size_t more_bytes)
{
    return pool->anonymous_bytes + more_bytes <= pool->limit_bytes / 8 * 3;
}

static size_t mapping_bytes(size_t content_bytes)
{
    size_t whole = content_bytes + sizeof(Allocation);
    return whole + -whole % HUGE_PAGE_BYTES;
}

static Mapping mapping_new(Pool *pool, size_t bytes)
{
    if (!fits_in_memory(pool, bytes) && !pool->spill_error) {
        if (!pool->spill)
            pool->spill = spill_new(pool->limit_bytes);
        char *start = spill_map(pool->spill, bytes, &pool->spill_error);
        if (start)
            return (Mapping){start, bytes, true};
    }
    pool->anonymous_bytes += bytes;
    return (Mapping){map_anonymous(bytes), bytes};
}

/* Unmapping would do this too, but the kernel lets only one thread unmap at a time. */
static void mapping_drop_pages(Mapping mapping)
{
    if (!mapping.spilled)
        madvise(mapping.start, mapping.bytes, MADV_DONTNEED);
}

static void mapping_free(Pool *pool, Mapping mapping)
{
    ASAN_UNPOISON_MEMORY_REGION(mapping.start, mapping.bytes);
    if (mapping.spilled) {
        spill_unmap(pool->spill, mapping.start);
    } else {
        pool->anonymous_bytes -= mapping.bytes;
        munmap(mapping.start, mapping.bytes);
    }
}

/* Gives a part of a slab, which is at least `bytes` long. */
static Mapping slab_cut(Pool *pool, size_t bytes)
{
    Allocation **list = &pool->free_lists[size_class(&bytes)];
    if (*list) {
        Allocation *reused = *list;
        *list = reused->next_free;
        return (Mapping){(char *)reused, bytes};
    }
    if ((size_t)(pool->slab_end - pool->slab_next) < bytes) {
        bool first = pool->slabs->len == 0 && bytes < FIRST_SLAB_BYTES;
        Mapping slab = mapping_new(pool, first ? FIRST_SLAB_BYTES : SLAB_BYTES);
        g_array_append_val(pool->slabs, slab);
        pool->slab_next = slab.start;
        pool->slab_end = slab.start + slab.bytes;
    }
    pool->slab_next += bytes;
    return (Mapping){pool->slab_next - bytes, bytes};
}

Pool *pool_new(size_t limit_bytes)
{
    Pool *pool = g_new0(Pool, 1);
    pthread_mutex_init(&pool->lock, NULL);
    pool->limit_bytes = limit_bytes;
    pool->slabs = g_array_new(FALSE, FALSE, sizeof(Mapping));
    return pool;
}

void pool_free(Pool *pool, int workers)
{
#pragma omp parallel for num_threads(CLAMP((int)pool->slabs->len - 1, 1, workers))
    for (unsigned i = 0; i < pool->slabs->len; i++)
        mapping_drop_pages(g_array_index(pool->slabs, Mapping, i));
    for (unsigned i = 0; i < pool->slabs->len; i++)
        mapping_free(pool, g_array_index(pool->slabs, Mapping, i));
    g_array_unref(pool->slabs);
    if (pool->spill)
        spill_free(pool->spill);
    g_clear_error(&pool->spill_error);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool);
}

void pool_trim(Pool *pool)
{
    if (G_UNLIKELY(pool->spill))
        spill_trim(pool->spill);
}

void *pool_alloc(Pool *pool, size_t bytes)
{
    pool_trim(pool);
    size_t whole = bytes + sizeof(Allocation);
    pthread_mutex_lock(&pool->lock);
    Mapping room = whole <= SLAB_ALLOCATION_BYTES_MAX ? slab_cut(pool, whole)
                                                      : mapping_new(pool, mapping_bytes(bytes));
    pthread_mutex_unlock(&pool->lock);
    /* Outside the lock, since the kernel may zero a huge page for it. */
    Allocation *allocation = (Allocation *)room.start;
    *allocation = (Allocation){.pool = pool, .bytes = room.bytes, .spilled = room.spilled};
    ASAN_POISON_MEMORY_REGION(allocation + 1, allocation->bytes - sizeof(Allocation));
    ASAN_UNPOISON_MEMORY_REGION(allocation + 1, bytes);
    return allocation + 1;
}

void *pool_alloc0(Pool *pool, size_t bytes)
{
    void *memory = pool_alloc(pool, bytes);
    return bytes > SLAB_ALLOCATION_BYTES_MAX ? memory : memset(memory, 0, bytes);
}

/* Lets the kernel move a mapping's pages in place of their contents. NULL if it cannot. */
static Allocation *mapping_grow(Allocation *allocation, size_t bytes)
{
    Pool *pool = allocation->pool;
    size_t old_bytes = allocation->bytes;
    if (old_bytes <= SLAB_ALLOCATION_BYTES_MAX || old_bytes > bytes || allocation->spilled)
        return NULL;
    pthread_mutex_lock(&pool->lock);
    ASAN_UNPOISON_MEMORY_REGION(allocation, old_bytes);
    Allocation *grown = fits_in_memory(pool, bytes - old_bytes)
                            ? mremap(allocation, old_bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
                                     map_anonymous(bytes))
                            : MAP_FAILED;
    if (grown != MAP_FAILED) {
        grown->bytes = bytes;
        pool->anonymous_bytes += bytes - old_bytes;
    }
    pthread_mutex_unlock(&pool->lock);
    return grown == MAP_FAILED ? NULL : grown;
}

void *pool_resize(Pool *pool, void *memory, size_t used_bytes, size_t bytes)
{
    Allocation *grown =
        memory ? mapping_grow((Allocation *)memory - 1, mapping_bytes(bytes)) : NULL;
    if (grown)
        return grown + 1;
    void *moved = pool_alloc(pool, bytes);
    if (memory)
        memcpy(moved, memory, MIN(used_bytes, bytes));
    pool_release(memory);
    return moved;
}

void pool_release(void *memory)
{
    if (!memory)
        return;
    Allocation *allocation = (Allocation *)memory - 1;
    Pool *pool = allocation->pool;
    size_t bytes = allocation->bytes;
    Mapping own = {(char *)allocation, bytes, allocation->spilled};
    if (bytes > SLAB_ALLOCATION_BYTES_MAX)
        mapping_drop_pages(own);
    pthread_mutex_lock(&pool->lock);
    if (bytes > SLAB_ALLOCATION_BYTES_MAX) {
        mapping_free(pool, own);
    } else {
        ASAN_POISON_MEMORY_REGION(memory, bytes - sizeof(Allocation));
        Allocation **list = &pool->free_lists[size_class(&bytes)];
        allocation->next_free = *list;
        *list = allocation;
    }
    pthread_mutex_unlock(&pool->lock);
}

bool pool_check(Pool *pool, GError **error)
{
    pool_trim(pool);
    pthread_mutex_lock(&pool->lock);
    bool ok = !pool->spill_error || fail(error, "%s", pool->spill_error->message);
    pthread_mutex_unlock(&pool->lock);
    return ok;
}
