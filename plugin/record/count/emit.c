#include "record/count/emit.h"

#include <string.h>

enum {
    REX = 0x40,
    REX_W = 0x48,
    FS_PREFIX = 0x64,
};

void emit_mark(Emitter *emitter)
{
    Area *area = emitter->area;
    emitter->mark.offset = (uint32_t)(area->at - area->begin);
    if (area->mark_count && area->marks[area->mark_count - 1].offset == emitter->mark.offset)
        area->mark_count--;
    area->marks[area->mark_count++] = emitter->mark;
}

void emit_position(Emitter *emitter, MarkKind kind, unsigned original)
{
    emitter->mark.kind = kind;
    emitter->mark.original = (uint16_t)original;
    emit_mark(emitter);
}

static void move_borrowed(Emitter *emitter, Opcode opcode, int first, int second)
{
    if (first != NO_REGISTER)
        emit_memory(emitter, opcode, first, address_of_slot(SLOT_FIRST));
    if (second != NO_REGISTER)
        emit_memory(emitter, opcode, second, address_of_slot(SLOT_SECOND));
    emitter->mark.first = opcode == OP_STORE ? first : NO_REGISTER;
    emitter->mark.second = opcode == OP_STORE ? second : NO_REGISTER;
    emit_mark(emitter);
}

void emit_borrow(Emitter *emitter, int first, int second)
{
    move_borrowed(emitter, OP_STORE, first, second);
}

void emit_give_back(Emitter *emitter)
{
    move_borrowed(emitter, OP_LOAD, emitter->mark.first, emitter->mark.second);
}

void emit_bytes(Emitter *emitter, const void *bytes, size_t count)
{
    memcpy(emitter->area->at, bytes, count);
    emitter->area->at += count;
}

void emit_patch(uint8_t *end, const void *to)
{
    int32_t displacement = (int32_t)((uintptr_t)to - (uintptr_t)end);
    memcpy(end - sizeof displacement, &displacement, sizeof displacement);
}

uint8_t *emit_relative(Emitter *emitter, const void *to)
{
    emit_patch(emitter->area->at += sizeof(int32_t), to);
    return emitter->area->at;
}

uint8_t *emit_jump(Emitter *emitter, const void *to)
{
    EMIT(emitter, 0xe9);
    return emit_relative(emitter, to);
}

void emit_align(Emitter *emitter, size_t bytes)
{
    size_t padding = -(uintptr_t)emitter->area->at % bytes;
    ZydisEncoderNopFill(emitter->area->at, padding);
    emitter->area->at += padding;
}

/* Always with a SIB byte and 32 bits of displacement, which can express every address. */
static void emit_with_address(Emitter *emitter, int rex, unsigned opcode, int reg, Address address)
{
    int index = address.index == NONE ? 4 : address.index;
    int base = address.base == NONE ? 5 : address.base;
    if (address.is_thread_local)
        EMIT(emitter, FS_PREFIX);
    EMIT(emitter, rex | reg >> 3 << 2 | index >> 3 << 1 | base >> 3);
    if (opcode > 0xff)
        EMIT(emitter, opcode >> 8);
    EMIT(emitter, opcode & 0xff, (address.base == NONE ? 0x04 : 0x84) | (reg & 7) << 3,
         (address.index == NONE ? 0 : __builtin_ctz(address.scale)) << 6 | (index & 7) << 3 |
             (base & 7));
    emit_bytes(emitter, &address.displacement, sizeof address.displacement);
}

void emit_memory(Emitter *emitter, Opcode opcode, int reg, Address address)
{
    emit_with_address(emitter, REX_W, opcode, reg, address);
}

void emit_near_memory(Emitter *emitter, Opcode opcode, int reg, const void *address)
{
    EMIT(emitter, REX_W | reg >> 3 << 2, opcode, 0x05 | (reg & 7) << 3);
    emit_relative(emitter, address);
}

void emit_constant(Emitter *emitter, int reg, uint64_t value)
{
    EMIT(emitter, REX_W | reg >> 3, 0xb8 | (reg & 7));
    emit_bytes(emitter, &value, sizeof value);
}

void emit_jump_through(Emitter *emitter, Address address)
{
    emit_with_address(emitter, REX, 0xff, 4, address);
}

void emit_store_constant(Emitter *emitter, Address address, int32_t value)
{
    emit_with_address(emitter, REX_W, 0xc7, 0, address);
    emit_bytes(emitter, &value, sizeof value);
}

void emit_store_vector(Emitter *emitter, ZydisRegister vector, int base, int32_t displacement)
{
    ZydisEncoderRequest request = {
        .machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
        .mnemonic = ZYDIS_MNEMONIC_VMOVUPS,
        .operand_count = 2,
        .operands = {{.type = ZYDIS_OPERAND_TYPE_MEMORY,
                      .mem = {.base = ZYDIS_REGISTER_RAX + base,
                              .displacement = displacement,
                              .size =
                                  ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, vector) / 8}},
                     {.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = vector}},
    };
    if (request.operands[0].mem.size == 64 || ZydisRegisterGetId(vector) >= 16) {
        request.operands[request.operand_count++] = request.operands[1];
        request.operands[1].reg.value = ZYDIS_REGISTER_K0; /* AVX-512 names a mask, or none */
    }
    ZyanUSize length = ZYDIS_MAX_INSTRUCTION_LENGTH;
    if (ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, emitter->area->at, &length)))
        emitter->area->at += length;
}

Address address_at(int base, int32_t displacement)
{
    return (Address){.base = base, .index = NONE, .displacement = displacement};
}

Address address_of_slot(int slot)
{
    uintptr_t thread_pointer;
    __asm__("mov %%fs:0, %0" : "=r"(thread_pointer));
    return (Address){NONE, NONE, 1, (int32_t)((uintptr_t)&count_slots - thread_pointer) + slot,
                     true};
}

Address address_of_operand(const ZydisDecodedOperand *operand)
{
    const ZydisDecodedOperandMem *memory = &operand->mem;
    return (Address){general_register(memory->base), general_register(memory->index),
                     memory->scale ? memory->scale : 1, (int32_t)memory->disp.value,
                     memory->segment == ZYDIS_REGISTER_FS};
}

void emit_look_up(Emitter *emitter)
{
    emit_position(emitter, MARK_IN_RAX, 0);
    emit_memory(emitter, OP_LOAD, RCX, address_of_slot(SLOT_TABLE));
    EMIT(emitter, 0x66, 0x89, 0xc1); /* mov %ax, %cx */
    emit_jump_through(emitter, (Address){NONE, RCX, sizeof(uintptr_t)});
}

uint8_t *emit_request(Emitter *emitter, RequestKind kind, const void *address, uintptr_t target)
{
    emit_constant(emitter, RCX, (uint64_t)kind << REQUEST_KIND_SHIFT | (uintptr_t)address);
    uint8_t *request = emitter->area->at - sizeof(uint64_t);
    emit_memory(emitter, OP_STORE, RCX, address_of_slot(SLOT_REQUEST));
    emit_constant(emitter, RAX, target);
    emit_far_jump(emitter, (uintptr_t)count_miss);
    return request;
}

uintptr_t *emit_far_jump(Emitter *emitter, uintptr_t to)
{
    EMIT(emitter, 0xff, 0x25);
    uint8_t *end = emit_relative(emitter, NULL);
    emitter->area->at += -(uintptr_t)end % sizeof to;
    emit_patch(end, emitter->area->at);
    emit_bytes(emitter, &to, sizeof to);
    return (uintptr_t *)emitter->area->at - 1;
}
