#include "record/count/block.h"

#include "record/count/chain.h"
#include "record/count/weigh.h"

enum {
    /* A long block ends at a round address if as much again follows, wherever it began. */
    ROUND_BYTES = 1024,
};

/* Near addresses get near buckets, so a small program touches few pages of them. */
static size_t bucket_of(uintptr_t address)
{
    return address / 32 % BLOCK_BUCKETS;
}

Block *block_find(const Copier *copier, uintptr_t address)
{
    Block *block = copier->buckets[bucket_of(address)];
    while (block && block->address != address)
        block = block->next_in_bucket;
    return block && !LOAD(block->range->is_gone) ? block : NULL;
}

static void decode(Instruction *instruction, uintptr_t address, const Mapping *mapping)
{
    instruction_decode(instruction, address, mapping->end);
    instruction_pass_stub(instruction, mapping->begin, mapping->end);
}

/* Decodes from `address`, and returns how many instructions make the block. */
static int find_extent(Instruction *body, uintptr_t address, const Mapping *mapping)
{
    uintptr_t round = (address / ROUND_BYTES + 1) * ROUND_BYTES;
    int before_round = 0;
    for (int count = 0;; address = body[count++].next) {
        const Instruction *last = &body[count];
        if (count == BLOCK_INSTRUCTIONS_MAX || address >= round + ROUND_BYTES)
            return before_round;
        decode(&body[count], address, mapping);
        before_round += address < round;
        if (last->flow == FLOW_NATIVE || (last->flow == FLOW_REPEAT && count > 0))
            return count;
        /* What leads into a loop stays out of the loop's block. */
        for (int i = 1; i <= count && last->flow == FLOW_BRANCH; i++)
            if (body[i].address == last->target)
                return i;
        if (last->flow != FLOW_PLAIN)
            return count + 1;
    }
}

static uint8_t exits_of(const Instruction *last)
{
    switch (last->flow) {
    case FLOW_BRANCH:
        return COUNT_EXIT_NEXT | COUNT_EXIT_TARGET;
    case FLOW_JUMP:
        return last->target ? COUNT_EXIT_TARGET : 0;
    case FLOW_RETURN:
        return 0;
    default:
        return COUNT_EXIT_NEXT;
    }
}

static void describe(Block *block, Instruction *body)
{
    int count = find_extent(body, block->address, &block->range->mapping);
    if (count == 0)
        return;
    const Instruction *last = &body[count - 1];
    block->instruction_count = (uint16_t)count;
    block->bytes = (uint16_t)(last->next - block->address);
    block->target = last->target;
    block->exits = exits_of(last);
    block->repeats = last->flow == FLOW_REPEAT;
    block->calls_system = last->flow == FLOW_SYSTEM_CALL;
    for (int i = 0; i < count; i++)
        weigh_instruction(block->weights, &body[i], &count_process.timings);
    if (block_loops(block))
        block->weights[COUNT_CHAIN_NS] =
            weight_of_ps(chain_ps(body, count, &count_process.timings));
}

Block *block_get(Copier *copier, Range *range, uintptr_t address)
{
    Block *block = block_find(copier, address);
    if (block || !(block = copier_allocate(copier, sizeof *block)))
        return block;
    block->address = address;
    block->range = range;
    if (!mapping_holds(&count_process.module, address)) {
        describe(block, copier->body);
        copier->decoded = block;
    }
    Block **bucket = &copier->buckets[bucket_of(address)];
    for (Block **link = bucket; *link;)
        if (LOAD((*link)->range->is_gone))
            *link = (*link)->next_in_bucket;
        else
            link = &(*link)->next_in_bucket;
    block->next_in_bucket = *bucket;
    *bucket = block;
    return block;
}

void block_decode(Copier *copier, const Block *block)
{
    uintptr_t address = block->address;
    for (int i = 0; i < block->instruction_count && copier->decoded != block; i++) {
        decode(&copier->body[i], address, &block->range->mapping);
        address = copier->body[i].next;
    }
    copier->decoded = block;
}

bool block_is_counted(const Block *block)
{
    return !mapping_holds(&count_process.recorder, block->address);
}
