#include "base/pool.h"

#include "base/spill.h"

#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    /* Pieces up to this size are cut from slabs; a larger one is a mapping of its own. */
    PIECE_BYTES_MAX = 4 << 20,
    SLAB_BYTES = 16 << 20,
    /* Small traces stay within these first bytes, and do not pay for zeroing a huge page. */
    FIRST_SLAB_BYTES = 1 << 20,
    CLASSES_PER_DOUBLING = 8,
    CLASS_COUNT = 23 * CLASSES_PER_DOUBLING,
};

typedef struct Piece {
    union {
        Pool *pool;
        struct Piece *next_free;
    };
    size_t bytes : 63; /* with this header */
    size_t spilled : 1;
} Piece;

struct Pool {
    pthread_mutex_t lock;
    size_t limit_bytes, anonymous_bytes;
    Piece *free_pieces[CLASS_COUNT];
    GPtrArray *slabs; /* of Piece */
    char *slab_next, *slab_end;
    Spill *spill;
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
    size_t whole = content_bytes + sizeof(Piece);
    return whole + -whole % HUGE_PAGE_BYTES;
}

static Piece *mapping_new(Pool *pool, size_t bytes)
{
    Piece *piece = NULL;
    if (!fits_in_memory(pool, bytes) && !pool->spill_error) {
        if (!pool->spill)
            pool->spill = spill_new(pool->limit_bytes);
        piece = spill_map(pool->spill, bytes, &pool->spill_error);
    }
    bool spilled = piece != NULL;
    if (!spilled) {
        piece = map_anonymous(bytes);
        pool->anonymous_bytes += bytes;
    }
    *piece = (Piece){.pool = pool, .bytes = bytes, .spilled = spilled};
    return piece;
}

static void mapping_free(void *mapping)
{
    Piece *piece = mapping;
    ASAN_UNPOISON_MEMORY_REGION(piece, piece->bytes);
    if (piece->spilled) {
        spill_unmap(piece->pool->spill, piece);
    } else {
        piece->pool->anonymous_bytes -= piece->bytes;
        munmap(piece, piece->bytes);
    }
}

static Piece *piece_new(Pool *pool, size_t bytes)
{
    Piece **list = &pool->free_pieces[size_class(&bytes)];
    Piece *piece = *list;
    if (piece) {
        *list = piece->next_free;
    } else {
        if ((size_t)(pool->slab_end - pool->slab_next) < bytes) {
            bool first = pool->slabs->len == 0 && bytes < FIRST_SLAB_BYTES;
            Piece *slab = mapping_new(pool, first ? FIRST_SLAB_BYTES : SLAB_BYTES);
            g_ptr_array_add(pool->slabs, slab);
            pool->slab_next = (char *)(slab + 1);
            pool->slab_end = (char *)slab + slab->bytes;
        }
        piece = (Piece *)pool->slab_next;
        pool->slab_next += bytes;
    }
    *piece = (Piece){.pool = pool, .bytes = bytes};
    return piece;
}

Pool *pool_new(size_t limit_bytes)
{
    Pool *pool = g_new0(Pool, 1);
    pthread_mutex_init(&pool->lock, NULL);
    pool->limit_bytes = limit_bytes;
    pool->slabs = g_ptr_array_new_with_free_func(mapping_free);
    return pool;
}

void pool_free(Pool *pool)
{
    g_ptr_array_unref(pool->slabs);
    g_clear_pointer(&pool->spill, spill_free);
    g_clear_error(&pool->spill_error);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool);
}

void *pool_alloc(Pool *pool, size_t bytes)
{
    size_t whole = bytes + sizeof(Piece);
    pthread_mutex_lock(&pool->lock);
    Piece *piece =
        whole <= PIECE_BYTES_MAX ? piece_new(pool, whole) : mapping_new(pool, mapping_bytes(bytes));
    pthread_mutex_unlock(&pool->lock);
    ASAN_POISON_MEMORY_REGION(piece + 1, piece->bytes - sizeof(Piece));
    ASAN_UNPOISON_MEMORY_REGION(piece + 1, bytes);
    return piece + 1;
}

void *pool_alloc0(Pool *pool, size_t bytes)
{
    void *memory = pool_alloc(pool, bytes);
    return bytes > PIECE_BYTES_MAX ? memory : memset(memory, 0, bytes);
}

/* Lets the kernel move a mapping's pages in place of their contents. NULL if it cannot. */
static Piece *mapping_grow(Piece *piece, size_t bytes)
{
    Pool *pool = piece->pool;
    size_t old_bytes = piece->bytes;
    if (old_bytes <= PIECE_BYTES_MAX || old_bytes > bytes || piece->spilled)
        return NULL;
    pthread_mutex_lock(&pool->lock);
    ASAN_UNPOISON_MEMORY_REGION(piece, old_bytes);
    Piece *grown =
        fits_in_memory(pool, bytes - old_bytes)
            ? mremap(piece, old_bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, map_anonymous(bytes))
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
    Piece *grown = memory ? mapping_grow((Piece *)memory - 1, mapping_bytes(bytes)) : NULL;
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
    Piece *piece = (Piece *)memory - 1;
    Pool *pool = piece->pool;
    size_t bytes = piece->bytes;
    pthread_mutex_lock(&pool->lock);
    if (bytes > PIECE_BYTES_MAX) {
        mapping_free(piece);
    } else {
        ASAN_POISON_MEMORY_REGION(memory, bytes - sizeof(Piece));
        Piece **list = &pool->free_pieces[size_class(&bytes)];
        piece->next_free = *list;
        *list = piece;
    }
    pthread_mutex_unlock(&pool->lock);
}

bool pool_check(Pool *pool, GError **error)
{
    pthread_mutex_lock(&pool->lock);
    bool ok = !pool->spill_error || fail(error, "%s", pool->spill_error->message);
    pthread_mutex_unlock(&pool->lock);
    return ok;
}
