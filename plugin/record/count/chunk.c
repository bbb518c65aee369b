#include "record/count/chunk.h"

#include "record/count/system.h"

#include <string.h>

enum {
    CODE_BYTES = 320 << 10,
    STUB_BYTES = 160 << 10,
    CODE_MARKS = 24 << 10,
    STUB_MARKS = 6 << 10,
    COUNTERS = 3072,
    /* Counters share a byte that says that one has grown, so a reading passes over all the rest. */
    GROUP = 4,
    /* Setting the byte slows a hot block, so for a time it stops, and every reading looks. */
    HOT_PASSES = 2048,
    HOT_READINGS = 1024,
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
    int hot_readings;  /* how many more will look at it unasked */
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

static void follow_heat(Chunk *chunk, unsigned number, uint64_t passes)
{
    static const uint8_t nop[DIRTYING_BYTES] = {0x0f, 0x1f, 0x80};
    Reading *read = &chunk->read[number];
    if (!read->hot_readings)
        memcpy(read->dirtying, nop, sizeof nop);
    read->hot_readings = passes >= HOT_PASSES ? HOT_READINGS : read->hot_readings - 1;
    if (read->hot_readings)
        chunk->near->dirty[number / GROUP] = 1;
    else
        write_dirtying(chunk, number, read->dirtying);
}

static inline void add_group(uint64_t *restrict totals, Chunk *chunk, unsigned group)
{
    for (unsigned i = group * GROUP; i < (group + 1) * GROUP; i++) {
        Reading *read = &chunk->read[i];
        uint64_t passes = chunk->near->counters[i] - read->passes;
        if (passes >= HOT_PASSES || read->hot_readings)
            follow_heat(chunk, i, passes);
        if (!passes)
            continue;
        read->passes += passes;
        for (int kind = 0; kind < COUNT_KINDS; kind++)
            totals[kind] += passes * read->weights[kind];
    }
}

void chunks_add_passes(Copier *copier)
{
    for (Chunk *chunk = copier->chunks; chunk; chunk = chunk->next)
        for (unsigned first = 0; first * GROUP < chunk->counter_count; first += sizeof(uint64_t)) {
            uint8_t *dirty = &chunk->near->dirty[first];
            uint64_t bytes;
            memcpy(&bytes, dirty, sizeof bytes);
            if (!bytes)
                continue;
            memset(dirty, 0, sizeof bytes);
            for (; bytes; bytes &= bytes - 1)
                add_group(copier->totals, chunk, first + __builtin_ctzll(bytes) / 8);
        }
}
