#include "record/count/chunk.h"

#include "record/count/system.h"

#include <immintrin.h>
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
    BATCH_RUNS = HOT_COUNTERS_MAX,
    GROUPS_A_LOOK = 64,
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
    Block *block;
} Reading;

struct Chunk {
    Areas areas;
    Chunk *next;
    Near *near;
    unsigned counter_count;
    Reading read[COUNTERS];
    bool is_hot[COUNTERS];
    uint8_t *dirtying[COUNTERS]; /* the first instruction that sets each one's dirty byte */
    uint64_t visited[COUNTERS];  /* its passes at the last chunks_visit_grown */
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
    STORE(copier->chunks, chunk);
    return chunk;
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
    unsigned number = chunk->counter_count;
    chunk->read[number].block = block;
    STORE(chunk->counter_count, number + 1);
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
    unsigned number = chunk->counter_count - 1;
    write_dirtying(chunk, number, areas->code.at);
    if (!chunk->dirtying[number])
        chunk->dirtying[number] = areas->code.at;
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

void chunks_visit_grown(const Copier *copier, void (*visit)(Block *block, void *data), void *data)
{
    for (Chunk *chunk = LOAD(copier->chunks); chunk; chunk = chunk->next)
        for (unsigned i = 0, count = LOAD(chunk->counter_count); i < count; i++) {
            uint64_t passes = LOAD(chunk->near->counters[i]);
            if (passes == chunk->visited[i])
                continue;
            chunk->visited[i] = passes;
            visit(chunk->read[i].block, data);
        }
}

/* The blocks that have run. They are weighed in a batch, so that their cache misses overlap. */
typedef struct {
    const uint32_t *weights;
    uint64_t passes;
} Run;

__attribute__((target("avx2"))) static void weigh_with_avx2(uint64_t *totals, const Run *run,
                                                            const Run *end)
{
    enum {
        VECTORS = WEIGHTS_PADDED / 4
    };
    __m256i sums[VECTORS] = {0};
    for (; run < end; run++) {
        __m256i passes = _mm256_set1_epi64x((int64_t)run->passes);
#pragma GCC unroll 8
        for (int i = 0; i < VECTORS; i++) {
            __m128i weights = _mm_loadu_si128((const __m128i *)run->weights + i);
            sums[i] += _mm256_mul_epu32(_mm256_cvtepu32_epi64(weights), passes);
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < VECTORS; i++)
        ((__m256i_u *)totals)[i] += sums[i];
}

/* `any_passes` has each bit that any run's passes have. */
static void weigh(uint64_t *totals, const Run *run, const Run *end, uint64_t any_passes)
{
    if (any_passes <= UINT32_MAX && __builtin_cpu_supports("avx2")) {
        weigh_with_avx2(totals, run, end);
        return;
    }
    for (; run < end; run++)
        for (int kind = 0; kind < COUNT_KINDS; kind++)
            totals[kind] += run->weights[kind] * run->passes;
}

static void make_hot(HotCounters *hot, Chunk *chunk, unsigned number)
{
    static const uint8_t nop[DIRTYING_BYTES] = {0x0f, 0x1f, 0x80};
    const Reading *read = &chunk->read[number];
    memcpy(chunk->dirtying[number], nop, sizeof nop);
    chunk->is_hot[number] = true;
    hot->at[hot->count++] = (HotCounter){&chunk->near->counters[number],
                                         read->passes,
                                         read->block->weights,
                                         chunk,
                                         number,
                                         HOT_PASSES};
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
        write_dirtying(counter->chunk, counter->number, counter->chunk->dirtying[counter->number]);
        counter->chunk->is_hot[counter->number] = false;
        *counter = hot->at[--hot->count];
    }
}

typedef struct {
    Run *end;
    uint64_t any_passes;
} Batch;

/* Without a branch, since which blocks have run is hard to predict. */
static inline void add_run(Batch *batch, const uint32_t *weights, uint64_t passes)
{
    *batch->end = (Run){weights, passes};
    batch->end += passes != 0;
    batch->any_passes |= passes;
}

static inline void add_group(Copier *copier, Batch *batch, Chunk *chunk, unsigned group)
{
    const uint64_t *counters = chunk->near->counters;
#pragma GCC unroll 4
    for (size_t i = (size_t)group * GROUP, left = GROUP; left > 0; i++, left--) {
        Reading *read = &chunk->read[i];
        uint64_t passes = (counters[i] - read->passes) & ((uint64_t)chunk->is_hot[i] - 1);
        read->passes += passes;
        add_run(batch, (const uint32_t *)((uintptr_t)read->block + offsetof(Block, weights)),
                passes);
        if (__builtin_expect(passes >= HOT_PASSES, 0) && copier->hot.count < HOT_COUNTERS_MAX)
            make_hot(&copier->hot, chunk, (unsigned)i);
    }
}

/* A bit for each of so many groups, which are then no longer dirty. */
static inline uint64_t take_dirty_groups(uint8_t *dirty)
{
    uint64_t groups = 0;
#pragma GCC unroll 4
    for (int i = 0; i < GROUPS_A_LOOK; i += sizeof(__m128i)) {
        __m128i bytes = _mm_slli_epi16(*(__m128i *)&dirty[i], 7);
        groups |= (uint64_t)_mm_movemask_epi8(bytes) << i;
    }
    if (groups)
        memset(dirty, 0, GROUPS_A_LOOK);
    return groups;
}

void chunks_add_passes(Copier *copier)
{
    Run runs[BATCH_RUNS + GROUP];
    Batch batch = {runs};
    HotCounters *hot = &copier->hot;
    for (HotCounter *counter = hot->at, *end = counter + hot->count; counter < end; counter++) {
        uint64_t passes = *counter->counter;
        add_run(&batch, counter->weights, passes - counter->passes);
        counter->passes = passes;
    }
    if (++hot->readings % READINGS_A_REVIEW == 0)
        review_hot(hot);
    for (Chunk *chunk = copier->chunks; chunk; chunk = chunk->next)
        for (unsigned first = 0; first * GROUP < chunk->counter_count; first += GROUPS_A_LOOK)
            for (uint64_t groups = take_dirty_groups(&chunk->near->dirty[first]); groups;
                 groups &= groups - 1) {
                add_group(copier, &batch, chunk, first + (unsigned)__builtin_ctzll(groups));
                if (batch.end < runs + BATCH_RUNS)
                    continue;
                weigh(copier->totals, runs, batch.end, batch.any_passes);
                batch = (Batch){runs};
            }
    weigh(copier->totals, runs, batch.end, batch.any_passes);
}
