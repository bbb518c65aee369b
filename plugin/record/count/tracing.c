#include "record/count/tracing.h"

/* Constants and spilled registers are many of the accesses, and hardly any of the misses. */
static bool is_at_fixed_place(const ZydisDecodedOperand *operand)
{
    return operand->mem.index == ZYDIS_REGISTER_NONE &&
           (operand->mem.base == ZYDIS_REGISTER_RIP || operand->mem.base == ZYDIS_REGISTER_RSP);
}

static bool is_traced(const Tracing *tracing, const Instruction *instruction, int operand)
{
    return instruction_accesses(instruction, &instruction->operands[operand]) &&
           (tracing->has_fixed_places || !is_at_fixed_place(&instruction->operands[operand]));
}

static int count_accesses(const Tracing *tracing, const Instruction *instruction, int instructions)
{
    int count = 0;
    for (; instructions > 0; instructions--, instruction++)
        for (int i = 0; i < instruction->zydis.operand_count; i++)
            count += is_traced(tracing, instruction, i);
    return count;
}

/* Asks the dispatcher to drain the buffer once the cursor has passed its end. */
static void emit_room_check(Emitter *out, const Copier *copier, const Block *block)
{
    uint16_t full = (uint16_t)((uintptr_t)copier->window.buffer_end / TRACING_SPARE_BYTES);
    emit_borrow(out, RAX, RCX);
    emit_memory(out, OP_LOAD_WORD, RCX, address_of_slot(SLOT_CURSOR + 2));
    emit_memory(out, OP_LEA, RCX, address_at(RCX, -full));
    EMIT(out, 0xe3, 2, 0xeb, 0); /* jrcxz to the request; jmp over it */
    uint8_t *request = out->area->at;
    emit_request(out, REQUEST_DRAIN, NULL, block->address);
    request[-1] = (uint8_t)(out->area->at - request);
    emit_give_back(out);
}

bool tracing_begin(Tracing *tracing, Emitter *out, Copier *copier, Block *block)
{
    *tracing = (Tracing){out, .words = 1};
    /* A block that has no other accesses keeps those, so that the model gets to see it. */
    tracing->has_fixed_places = !count_accesses(tracing, copier->body, block->instruction_count);
    int count = count_accesses(tracing, copier->body, block->instruction_count);
    Traced *traced =
        count ? copier_allocate(copier, sizeof *traced + count * sizeof(Access)) : NULL;
    if (!traced)
        return false;
    traced->block = block;
    traced->access_count = count;
    STORE(block->traced, traced);
    tracing->traced = traced;
    emit_room_check(out, copier, block);
    return true;
}

/* The first register gets each address, and the second the cursor. Both stay free for longest. */
static void borrow_two(Emitter *out, const Instruction *instruction, const Instruction *last)
{
    unsigned unused = 0xffff & ~(1U << NO_REGISTER);
    for (; instruction <= last; instruction++) {
        unsigned still = unused & ~instruction_registers(instruction);
        if (__builtin_popcount(still) < 2)
            break;
        unused = still;
    }
    emit_borrow(out, __builtin_ctz(unused), __builtin_ctz(unused & (unused - 1)));
    emit_memory(out, OP_LOAD, out->mark.second, address_of_slot(SLOT_CURSOR));
}

static void write_word(Tracing *tracing, int reg, int word)
{
    emit_memory(tracing->out, OP_STORE, reg, address_at(tracing->out->mark.second, 8 * word));
}

static void add_access(Tracing *tracing, const Instruction *instruction,
                       const ZydisDecodedOperand *operand)
{
    Emitter *out = tracing->out;
    Access *access = &tracing->traced->accesses[tracing->accesses++];
    *access = (Access){
        .bytes = operand->size < 512 ? operand->size / 8 : 64,
        .writes = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE,
        .bypasses_caches = instruction_bypasses_caches(instruction),
    };
    tracing->traced->is_unusual |= tracing->traced->block->repeats || access->bypasses_caches ||
                                   operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB;
    Address address = address_of_operand(operand);
    address.is_thread_local = false; /* the offset alone tells such variables apart */
    if (operand->mem.base == ZYDIS_REGISTER_RIP)
        emit_constant(out, out->mark.first, instruction->data);
    else
        emit_memory(out, OP_LEA, out->mark.first, address);
    write_word(tracing, out->mark.first, tracing->words++);
    if (operand->mem.type != ZYDIS_MEMOP_TYPE_VSIB)
        return;
    access->lanes = (uint8_t)instruction_lanes(instruction, operand);
    access->index_bytes = (uint8_t)instruction_index_bytes(instruction);
    access->scale = operand->mem.scale;
    emit_store_vector(out, operand->mem.index, out->mark.second, 8 * tracing->words);
    tracing->words += TRACING_INDEX_WORDS;
}

/* Until the cursor moves, a pass that a signal cuts short has left nothing. */
static void finish(Tracing *tracing)
{
    Emitter *out = tracing->out;
    int cursor = out->mark.second;
    emit_constant(out, out->mark.first, (uintptr_t)tracing->traced);
    write_word(tracing, out->mark.first, 0);
    emit_memory(out, OP_LEA, cursor, address_at(cursor, 8 * tracing->words));
    emit_memory(out, OP_STORE, cursor, address_of_slot(SLOT_CURSOR));
    emit_give_back(out);
}

void tracing_add(Tracing *tracing, const Instruction *instruction, const Instruction *last)
{
    Emitter *out = tracing->out;
    unsigned borrowed = (1U << out->mark.first | 1U << out->mark.second) & ~(1U << NO_REGISTER);
    if (instruction_registers(instruction) & borrowed)
        emit_give_back(out);
    if (count_accesses(tracing, instruction, 1) == 0)
        return;
    if (out->mark.first == NO_REGISTER)
        borrow_two(out, instruction, last);
    if (tracing->traced->block->repeats)
        write_word(tracing, RCX, tracing->words++);
    for (int i = 0; i < instruction->zydis.operand_count; i++)
        if (is_traced(tracing, instruction, i))
            add_access(tracing, instruction, &instruction->operands[i]);
    if (tracing->accesses == tracing->traced->access_count)
        finish(tracing);
}
