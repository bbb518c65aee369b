#include "record/count/copier.h"

#include "record/count/system.h"

/* An older kernel refuses it, and faults the pages in one by one. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum {
    STACK_BYTES = 256 << 10, /* signal handlers may run on it too */
    BUSY_NS = 50000000,
    CODE_MAPPINGS_MAX = 8192,
    SPARE_BYTES = 256 << 10,
    COPIER_BYTES_MAX = 256 << 20,
    TABLE_BYTES = TABLE_ENTRIES * sizeof(uintptr_t),
};

__thread Slots count_slots;
CountProcess count_process;
bool count_is_stopped;

bool copier_may_grow(Copier *copier, size_t bytes)
{
    return copier->allocated_bytes < COPIER_BYTES_MAX && (copier->allocated_bytes += bytes);
}

void *copier_allocate(Copier *copier, size_t bytes)
{
    bytes = (bytes + 15) & ~(size_t)15;
    if ((size_t)(copier->spare_end - copier->spare) < bytes) {
        uint8_t *more = copier_may_grow(copier, SPARE_BYTES) ? system_allocate(SPARE_BYTES) : NULL;
        if (!more)
            return NULL;
        system_call(SYS_madvise, (long)more, SPARE_BYTES, MADV_POPULATE_WRITE, 0);
        copier->spare = more;
        copier->spare_end = more + SPARE_BYTES;
    }
    return (copier->spare += bytes) - bytes;
}

static void clear_table(uintptr_t *table)
{
    for (int i = 0; table && i < TABLE_ENTRIES; i++)
        __atomic_store_n(&table[i], (uintptr_t)count_miss, __ATOMIC_RELAXED);
}

/* It is aligned to its size, so that writing 16 bits of a register indexes it. */
static uintptr_t *new_table(void)
{
    uintptr_t memory = (uintptr_t)system_allocate(2 * TABLE_BYTES);
    uintptr_t *table = (uintptr_t *)((memory + TABLE_BYTES - 1) & ~(uintptr_t)(TABLE_BYTES - 1));
    system_call(SYS_madvise, (long)table, TABLE_BYTES, MADV_POPULATE_WRITE, 0);
    clear_table(table);
    return table;
}

bool copier_switch(Copier *copier, CopyKind kind)
{
    if (!copier->tables[kind])
        STORE(copier->tables[kind], new_table());
    if (!copier->tables[kind])
        return false;
    copier->kind = kind;
    copier->switches++;
    count_slots.table = (uintptr_t)copier->tables[kind] / sizeof(uintptr_t);
    return true;
}

void copier_publish(Copier *copier, const Block *block)
{
    uintptr_t *table = copier->tables[copier->kind], *head = &table[block->address % TABLE_ENTRIES];
    const Copy *copy = &block->copies[copier->kind];
    *copy->next_entry = LOAD(*head);
    __atomic_store_n(head, (uintptr_t)copy->entry, __ATOMIC_SEQ_CST);
    if (copier->forgotten_seen != LOAD(copier->forgotten)) {
        copier->forgotten_seen = LOAD(copier->forgotten);
        clear_table(table); /* another thread may have been clearing it meanwhile */
    }
}

static Copier *new_copier(void)
{
    uint8_t *memory = system_allocate(STACK_BYTES + SAVED_STATE_BYTES + sizeof(Copier));
    if (!memory)
        return NULL;
    Copier *copier = (Copier *)(memory + STACK_BYTES + SAVED_STATE_BYTES);
    copier->stack = (uintptr_t)memory + STACK_BYTES;
    copier->is_taken = true;
    copier->next = LOAD(count_process.copiers);
    while (!__atomic_compare_exchange_n(&count_process.copiers, &copier->next, copier, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        ;
    return copier;
}

bool copier_take(void)
{
    Copier *copier = LOAD(count_process.copiers);
    while (copier && __atomic_exchange_n(&copier->is_taken, true, __ATOMIC_ACQUIRE))
        copier = copier->next;
    copier = copier ? copier : new_copier();
    if (!copier || !copier_switch(copier, COPY_PLAIN))
        return false;
    count_slots.stack = copier->stack;
    STORE(count_slots.copier, copier);
    return true;
}

void copier_give_back(void)
{
    Copier *copier = count_slots.copier;
    STORE(count_slots.copier, NULL);
    STORE(copier->is_taken, false);
}

unsigned copiers_count_busy(int64_t now_ns)
{
    unsigned threads = 0;
    for (Copier *copier = LOAD(count_process.copiers); copier; copier = copier->next)
        threads += now_ns - LOAD(copier->tick_ns) < BUSY_NS;
    return threads * count_process.node_processes;
}

Range *copier_find_range(Copier *copier, uintptr_t address)
{
    /* Another thread that is on a range which has gone still finds the rest from there. */
    for (Range **link = &copier->ranges, *range; (range = *link);) {
        if (LOAD(range->is_gone))
            STORE(*link, range->next);
        else if (mapping_holds(&range->mapping, address))
            return range;
        else
            link = &range->next;
    }
    Mapping mapping;
    Range *range = maps_find(address, &mapping) ? copier_allocate(copier, sizeof *range) : NULL;
    if (range) {
        *range = (Range){copier->ranges, mapping};
        STORE(copier->ranges, range);
    }
    return range;
}

/* Only look-ups lead from one range to another, so without them a range's copies are out of reach.
 */
static void forget_range(Copier *copier, Range *range)
{
    STORE(range->is_gone, true);
    if (range->mapping.kind != MAPPING_FIXED_CODE)
        return;
    __atomic_add_fetch(&copier->forgotten, 1, __ATOMIC_SEQ_CST);
    for (int kind = 0; kind < COPY_KINDS; kind++)
        clear_table(LOAD(copier->tables[kind]));
}

void copiers_forget(uintptr_t begin, uintptr_t end)
{
    for (Copier *copier = LOAD(count_process.copiers); copier; copier = copier->next)
        for (Range *range = LOAD(copier->ranges); range; range = LOAD(range->next))
            if (begin < range->mapping.end && end > range->mapping.begin && !LOAD(range->is_gone))
                forget_range(copier, range);
}

/* A range of code must still be listed, and no other may have become code. */
static bool has_changed(const Mapping *known, const Mapping *code, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code[i].begin < known->end && code[i].end > known->begin)
            return code[i].begin != known->begin || code[i].end != known->end ||
                   code[i].identity != known->identity || known->kind == MAPPING_OTHER;
    return known->kind == MAPPING_FIXED_CODE;
}

void copiers_forget_changed(void)
{
    const size_t bytes = CODE_MAPPINGS_MAX * sizeof(Mapping);
    Mapping *code = system_allocate(bytes);
    size_t count = code ? maps_list_code(code, CODE_MAPPINGS_MAX) : 0;
    for (Copier *copier = LOAD(count_process.copiers); copier; copier = copier->next)
        for (Range *range = LOAD(copier->ranges); range; range = LOAD(range->next))
            if (!LOAD(range->is_gone) && has_changed(&range->mapping, code, count))
                forget_range(copier, range);
    if (code)
        system_free(code, bytes);
}
