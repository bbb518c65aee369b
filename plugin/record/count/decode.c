#include "record/count/decode.h"

#include <string.h>

enum {
    FLAGS_LOOKAHEAD = 12, /* instructions */
    STUB_BYTES_MAX = 11,
};

int general_register(ZydisRegister reg)
{
    reg = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    return reg >= ZYDIS_REGISTER_RAX && reg <= ZYDIS_REGISTER_R15 ? (int)(reg - ZYDIS_REGISTER_RAX)
                                                                  : -1;
}

static bool is_unusual(const ZydisDecodedInstruction *zydis)
{
    switch (zydis->mnemonic) {
    case ZYDIS_MNEMONIC_XBEGIN:
    case ZYDIS_MNEMONIC_XEND:
    case ZYDIS_MNEMONIC_XABORT:
    case ZYDIS_MNEMONIC_WRFSBASE:
    case ZYDIS_MNEMONIC_POPF: /* it may start single steps */
    case ZYDIS_MNEMONIC_POPFQ:
    case ZYDIS_MNEMONIC_SYSENTER:
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
        return true;
    default:
        return zydis->meta.category == ZYDIS_CATEGORY_INTERRUPT ||
               zydis->meta.category == ZYDIS_CATEGORY_SEGOP ||
               zydis->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
               zydis->attributes & (ZYDIS_ATTRIB_IS_PRIVILEGED | ZYDIS_ATTRIB_HAS_SEGMENT_GS);
    }
}

static Flow find_flow(const ZydisDecodedInstruction *zydis)
{
    if (is_unusual(zydis))
        return FLOW_NATIVE;
    bool is_64_bit = zydis->operand_width == 64 && zydis->address_width == 64;
    switch (zydis->meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        return zydis->operand_width == 64 ? FLOW_BRANCH : FLOW_NATIVE;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return is_64_bit ? FLOW_JUMP : FLOW_NATIVE;
    case ZYDIS_CATEGORY_CALL: /* linkers pad direct calls with an address-size prefix */
        return is_64_bit || zydis->raw.imm[0].size == 32 ? FLOW_CALL : FLOW_NATIVE;
    case ZYDIS_CATEGORY_RET:
        return is_64_bit && zydis->opcode == 0xc3 ? FLOW_RETURN : FLOW_NATIVE;
    case ZYDIS_CATEGORY_SYSCALL:
        return zydis->length == 2 ? FLOW_SYSTEM_CALL : FLOW_NATIVE;
    case ZYDIS_CATEGORY_STRINGOP:
        return zydis->attributes & ZYDIS_ATTRIB_HAS_REP && zydis->address_width == 64 ? FLOW_REPEAT
                                                                                      : FLOW_PLAIN;
    default:
        return zydis->raw.imm[0].is_relative ? FLOW_NATIVE : FLOW_PLAIN;
    }
}

void instruction_decode(Instruction *instruction, uintptr_t address, uintptr_t end)
{
    ZydisDecodedInstruction *zydis = &instruction->zydis;
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    instruction->address = instruction->next = address;
    instruction->target = instruction->data = 0;
    instruction->stub_instructions = 0;
    instruction->flow = FLOW_NATIVE;
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, (const void *)address, end - address, zydis,
                                           instruction->operands)))
        return;
    instruction->next = address + zydis->length;
    instruction->flow = find_flow(zydis);
    if (zydis->raw.imm[0].is_relative)
        instruction->target = instruction->next + zydis->raw.imm[0].value.s;
    else if (zydis->attributes & ZYDIS_ATTRIB_HAS_MODRM && zydis->raw.modrm.mod == 0 &&
             zydis->raw.modrm.rm == 5 && zydis->raw.disp.size == 32)
        instruction->data = instruction->next + zydis->raw.disp.value;
    if (instruction->data && zydis->address_width != 64)
        instruction->flow = FLOW_NATIVE;
}

void instruction_pass_stub(Instruction *instruction, uintptr_t begin, uintptr_t end)
{
    static const uint8_t endbr64[] = {0xf3, 0x0f, 0x1e, 0xfa}, jump[] = {0xff, 0x25};
    const uint8_t bnd_prefix = 0xf2, *at = (const uint8_t *)instruction->target;
    if ((instruction->flow != FLOW_CALL && instruction->flow != FLOW_JUMP) ||
        instruction->target < begin || instruction->target > end - STUB_BYTES_MAX)
        return;
    bool has_endbr = memcmp(at, endbr64, sizeof endbr64) == 0;
    at += has_endbr * sizeof endbr64;
    at += *at == bnd_prefix;
    if (memcmp(at, jump, sizeof jump) != 0)
        return;
    int32_t displacement;
    memcpy(&displacement, at + sizeof jump, sizeof displacement);
    instruction->data = (uintptr_t)at + sizeof jump + sizeof displacement + displacement;
    instruction->target = 0;
    instruction->stub_instructions = 1 + has_endbr;
}

bool instruction_accesses(const Instruction *instruction, const ZydisDecodedOperand *operand)
{
    switch (instruction->zydis.meta.category) {
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_PREFETCH:
    case ZYDIS_CATEGORY_PREFETCHWT1:
        return false;
    default:
        return operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->size > 0 &&
               (operand->mem.type == ZYDIS_MEMOP_TYPE_MEM ||
                operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB);
    }
}

bool instruction_bypasses_caches(const Instruction *instruction)
{
    switch (instruction->zydis.mnemonic) {
    case ZYDIS_MNEMONIC_MOVNTI:
    case ZYDIS_MNEMONIC_MOVNTDQ:
    case ZYDIS_MNEMONIC_MOVNTPD:
    case ZYDIS_MNEMONIC_MOVNTPS:
    case ZYDIS_MNEMONIC_VMOVNTDQ:
    case ZYDIS_MNEMONIC_VMOVNTPD:
    case ZYDIS_MNEMONIC_VMOVNTPS:
        return true;
    default:
        return false;
    }
}

int instruction_index_bytes(const Instruction *instruction)
{
    return instruction->zydis.opcode & 1 ? 8 : 4;
}

int instruction_lanes(const Instruction *instruction, const ZydisDecodedOperand *operand)
{
    if (operand->mem.type != ZYDIS_MEMOP_TYPE_VSIB)
        return 1;
    int index_bits = 8 * instruction_index_bytes(instruction);
    return instruction->zydis.avx.vector_length /
           (operand->size > index_bits ? operand->size : index_bits);
}

static unsigned register_bit(ZydisRegister reg)
{
    int number = general_register(reg);
    return number < 0 ? 0 : 1U << number;
}

unsigned instruction_registers(const Instruction *instruction)
{
    unsigned used = 0;
    for (int i = 0; i < instruction->zydis.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            used |= register_bit(operand->reg.value);
        else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            used |= register_bit(operand->mem.base) | register_bit(operand->mem.index);
    }
    return used;
}

/* Not those that leave a flag "undefined" by keeping it, as imul and shifts do on some CPUs. */
bool instruction_overwrites_flags(const Instruction *instruction)
{
    switch (instruction->zydis.mnemonic) {
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_NEG:
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_OR:
    case ZYDIS_MNEMONIC_XOR:
    case ZYDIS_MNEMONIC_TEST:
    case ZYDIS_MNEMONIC_COMISS:
    case ZYDIS_MNEMONIC_COMISD:
    case ZYDIS_MNEMONIC_UCOMISS:
    case ZYDIS_MNEMONIC_UCOMISD:
    case ZYDIS_MNEMONIC_VCOMISS:
    case ZYDIS_MNEMONIC_VCOMISD:
    case ZYDIS_MNEMONIC_VUCOMISS:
    case ZYDIS_MNEMONIC_VUCOMISD:
        return true;
    default:
        return false;
    }
}

bool flags_are_dead_at(uintptr_t address, uintptr_t begin, uintptr_t end)
{
    for (int i = 0; i < FLAGS_LOOKAHEAD && address >= begin && address < end; i++) {
        Instruction instruction;
        instruction_decode(&instruction, address, end);
        if (instruction.flow == FLOW_JUMP || instruction.flow == FLOW_CALL)
            address = instruction.target;
        else if (instruction.flow != FLOW_PLAIN ||
                 (instruction.zydis.cpu_flags && instruction.zydis.cpu_flags->tested))
            return false;
        else if (instruction_overwrites_flags(&instruction))
            return true;
        else
            address = instruction.next;
    }
    return false;
}
