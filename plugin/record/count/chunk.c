#include "record/count/chunk.h"

#include "record/count/system.h"

#include <emmintrin.h>
#include <string.h>

enum {
    CODE_BYTES = 320 << 10,
    STUB_BYTES = 160 << 10,
    CODE_MARKS = 24 << 10,
    STUB_MARKS = 6 << 10,
    COUNTERS = 3072,
    /* Counters share a byte that says that one has grown, so a reading passes over all the rest. */
    GROUP = 4,
    /*
     * Setting the byte slows a hot block. So it stops, and every reading looks at its counter, for
     * as long as its passes pay for those looks.
     */
    HOT_PASSES = 2048,
    PASSES_A_LOOK = 4,
    CREDIT_MAX = 1 << 16,
    READINGS_A_REVIEW = 256,
    BATCH_MAX = 32,
    DIRTYING_BYTES = 7,
    STUB_BYTES_A_BLOCK = 256,
    STUB_MARKS_A_BLOCK = 8,
    PLACING_TRIES = 4,
    NEAR_BYTES = 1792 << 20, /* of the 2 GiB, some is left for the data beside the code */
};

/* Writes near running code are slow, so the counters have their own pages. */
typedef struct {
    uint8_t code[CODE_BYTES], stubs[STUB_BYTES];
    uint64_t counters[COUNTERS];
    uint8_t dirty[COUNTERS / GROUP];
} __attribute__((aligned(4096))) Near;

/* What the last reading left of a counter. */
typedef struct {
    uint64_t passes;
    const uint32_t *weights;
    uint8_t *dirtying; /* the first instruction that sets its dirty byte */
    bool is_hot;
} Reading;

struct Chunk {
    Areas areas;
    Chunk *next;
    Near *near;
    unsigned counter_count;
    Reading read[COUNTERS];
    Mark code_marks[CODE_MARKS], stub_marks[STUB_MARKS];
};

static bool is_within(const void *from, uintptr_t to, uintptr_t bytes)
{
    return (uintptr_t)from - to + bytes < 2 * bytes;
}

bool chunk_reaches(const void *from, uintptr_t to)
{
    return is_within(from, to, INT32_MAX - sizeof(Near));
}

static Near *map_near(uintptr_t address)
{
    /* Another thread may take the gap first. */
    for (int try = 0; try < PLACING_TRIES; try++) {
        Near *near = system_map(maps_find_gap(address, sizeof *near), sizeof *near,
                                PROT_READ | PROT_WRITE | PROT_EXEC);
        if (!near || is_within(near, address, NEAR_BYTES))
            return near;
        system_free(near, sizeof *near);
    }
    return NULL;
}

static Chunk *new_chunk(Copier *copier, uintptr_t address)
{
    Near *near = copier_may_grow(copier, sizeof(Near) + sizeof(Chunk)) ? map_near(address) : NULL;
    Chunk *chunk = near ? system_allocate(sizeof *chunk) : NULL;
    if (!chunk)
        return NULL;
    chunk->areas = (Areas){
        {near->code, near->code, near->code + CODE_BYTES, chunk->code_marks, 0, CODE_MARKS},
        {near->stubs, near->stubs, near->stubs + STUB_BYTES, chunk->stub_marks, 0, STUB_MARKS},
    };
    chunk->near = near;
    chunk->next = copier->chunks;
    return copier->chunks = chunk;
}

static bool area_has_room(const Area *area, size_t bytes, size_t marks)
{
    return (size_t)(area->end - area->at) >= bytes && area->mark_max - area->mark_count >= marks;
}

bool chunk_has_room(const Areas *areas, size_t bytes, size_t marks)
{
    return area_has_room(&areas->code, bytes, marks) &&
           area_has_room(&areas->stubs, STUB_BYTES_A_BLOCK, STUB_MARKS_A_BLOCK) &&
           ((const Chunk *)areas)->counter_count < COUNTERS;
}

Areas *chunk_find_room(Copier *copier, uintptr_t address, size_t bytes, size_t marks)
{
    for (Chunk *chunk = copier->chunks; chunk; chunk = chunk->next)
        if (is_within(chunk->near, address, NEAR_BYTES) &&
            chunk_has_room(&chunk->areas, bytes, marks))
            return &chunk->areas;
    return (Areas *)new_chunk(copier, address);
}

void chunk_add_counter(Areas *areas, Block *block, Copy *copy)
{
    Chunk *chunk = (Chunk *)areas;
    unsigned number = chunk->counter_count++;
    chunk->read[number].weights = block->weights;
    copy->dirty = &chunk->near->dirty[number / GROUP];
    STORE(copy->counter, &chunk->near->counters[number]);
}

static void write_dirtying(const Chunk *chunk, unsigned number, uint8_t *at)
{
    int32_t displacement = (int32_t)(&chunk->near->dirty[number / GROUP] - (at + DIRTYING_BYTES));
    uint8_t bytes[DIRTYING_BYTES] = {0xc6, 0x05, [6] = 1}; /* movb $1, dirty(%rip) */
    memcpy(&bytes[2], &displacement, sizeof displacement);
    memcpy(at, bytes, sizeof bytes);
}

void chunk_write_dirtying(Areas *areas)
{
    Chunk *chunk = (Chunk *)areas;
    Reading *read = &chunk->read[chunk->counter_count - 1];
    write_dirtying(chunk, chunk->counter_count - 1, areas->code.at);
    read->dirtying = read->dirtying ? read->dirtying : areas->code.at;
    areas->code.at += DIRTYING_BYTES;
}

static const Mark *find_mark(const Area *area, uintptr_t address, size_t *bytes_past)
{
    size_t offset = address - (uintptr_t)area->begin;
    if (offset >= (size_t)(area->at - area->begin))
        return NULL;
    const Mark *mark = area->marks;
    for (uint32_t count = area->mark_count; count > 1; count -= count / 2)
        mark += mark[count / 2].offset <= offset ? count / 2 : 0;
    *bytes_past = offset - mark->offset;
    return mark;
}

const Mark *chunks_find_mark(const Copier *copier, uintptr_t address, size_t *bytes_past)
{
    const Mark *mark = NULL;
    for (const Chunk *chunk = copier->chunks; chunk && !mark; chunk = chunk->next)
        mark = find_mark(address < (uintptr_t)chunk->near->stubs ? &chunk->areas.code
                                                                 : &chunk->areas.stubs,
                         address, bytes_past);
    return mark;
}

/* The blocks that have run. They are weighed in a batch, so that their cache misses overlap. */
typedef struct {
    uint64_t *totals;
    unsigned count;
    struct {
        const uint32_t *weights;
        uint64_t passes; /* below 2^32 */
    } at[BATCH_MAX];
} Batch;

static void weigh_batch(Batch *batch)
{
    enum {
        VECTORS = WEIGHTS_PADDED / 4
    };
    __m128i even[VECTORS] = {0}, odd[VECTORS] = {0};
    for (unsigned i = 0; i < batch->count; i++) {
        __m128i passes = _mm_set1_epi64x((int64_t)batch->at[i].passes);
#pragma GCC unroll 8
        for (int j = 0; j < VECTORS; j++) {
            __m128i weights = _mm_loadu_si128((const __m128i *)batch->at[i].weights + j);
            even[j] += _mm_mul_epu32(weights, passes);
            odd[j] += _mm_mul_epu32(_mm_srli_epi64(weights, 32), passes);
        }
    }
    __m128i_u *totals = (__m128i_u *)batch->totals;
#pragma GCC unroll 8
    for (int j = 0; j < VECTORS; j++) {
        totals[2 * j] += _mm_unpacklo_epi64(even[j], odd[j]);
        totals[2 * j + 1] += _mm_unpackhi_epi64(even[j], odd[j]);
    }
    batch->count = 0;
}

static inline void add_passes(Batch *batch, const uint32_t *weights, uint64_t passes)
{
    for (uint64_t part; passes > 0; passes -= part) {
        part = passes < UINT32_MAX ? passes : UINT32_MAX;
        batch->at[batch->count++] = (typeof(*batch->at)){weights, part};
        if (batch->count == BATCH_MAX)
            weigh_batch(batch);
    }
}

static void make_hot(HotCounters *hot, Chunk *chunk, unsigned number)
{
    static const uint8_t nop[DIRTYING_BYTES] = {0x0f, 0x1f, 0x80};
    Reading *read = &chunk->read[number];
    memcpy(read->dirtying, nop, sizeof nop);
    read->is_hot = true;
    hot->at[hot->count++] = (HotCounter){
        &chunk->near->counters[number], read->passes, read->weights, chunk, number, HOT_PASSES};
}

static void review_hot(HotCounters *hot)
{
    for (unsigned i = hot->count; i-- > 0;) {
        HotCounter *counter = &hot->at[i];
        Reading *read = &counter->chunk->read[counter->number];
        int64_t credit = counter->credit + (int64_t)(counter->passes - read->passes) -
                         READINGS_A_REVIEW * PASSES_A_LOOK;
        read->passes = counter->passes;
        counter->credit = credit < CREDIT_MAX ? (int)credit : CREDIT_MAX;
        if (credit > 0)
            continue;
        write_dirtying(counter->chunk, counter->number, read->dirtying);
        read->is_hot = false;
        *counter = hot->at[--hot->count];
    }
}

static inline void add_group(Copier *copier, Batch *batch, Chunk *chunk, unsigned group)
{
    for (unsigned i = group * GROUP; i < (group + 1) * GROUP; i++) {
        Reading *read = &chunk->read[i];
        uint64_t passes = chunk->near->counters[i] - read->passes;
        if (!passes || read->is_hot)
            continue;
        read->passes += passes;
        add_passes(batch, read->weights, passes);
        if (passes >= HOT_PASSES && copier->hot.count < HOT_COUNTERS_MAX)
            make_hot(&copier->hot, chunk, i);
    }
}

static inline void add_dirty_groups(Copier *copier, Batch *batch, Chunk *chunk)
{
    const unsigned step = sizeof(__m128i), end = chunk->counter_count;
    for (unsigned first = 0; first * GROUP < end; first += step) {
        __m128i *dirty = (__m128i *)&chunk->near->dirty[first];
        unsigned groups = _mm_movemask_epi8(_mm_cmpgt_epi8(*dirty, _mm_setzero_si128()));
        if (groups)
            *dirty = _mm_setzero_si128();
        for (; groups; groups &= groups - 1)
            add_group(copier, batch, chunk, first + __builtin_ctz(groups));
    }
}

void chunks_add_passes(Copier *copier)
{
    Batch batch;
    batch.totals = copier->totals;
    batch.count = 0;
    HotCounters *hot = &copier->hot;
    for (HotCounter *counter = hot->at, *end = counter + hot->count; counter < end; counter++) {
        uint64_t passes = *counter->counter - counter->passes;
        if (__builtin_expect(passes == 0, 1))
            continue;
        counter->passes += passes;
        add_passes(&batch, counter->weights, passes);
    }
    if (++hot->readings % READINGS_A_REVIEW == 0)
        review_hot(hot);
    for (Chunk *chunk = copier->chunks; chunk; chunk = chunk->next)
        add_dirty_groups(copier, &batch, chunk);
    weigh_batch(&batch);
}
