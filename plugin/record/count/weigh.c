#include "record/count/weigh.h"

#include <stddef.h>

enum {
    LINE_BYTES = 64
};

/* What Intel's FP_ARITH counts, by how a mnemonic begins after its "v", or its x87 "f" or "fi". */
static const struct {
    const char *stem;
    ArithmeticKind kind;
} stems[] = {
    {"add", ARITHMETIC_ADD},      {"sub", ARITHMETIC_ADD},      {"hadd", ARITHMETIC_ADD},
    {"hsub", ARITHMETIC_ADD},     {"min", ARITHMETIC_ADD},      {"max", ARITHMETIC_ADD},
    {"mul", ARITHMETIC_MULTIPLY}, {"rcp", ARITHMETIC_MULTIPLY}, {"rsqrt", ARITHMETIC_MULTIPLY},
    {"div", ARITHMETIC_DIVIDE},   {"sqrt", ARITHMETIC_ROOT},    {"dp", ARITHMETIC_FUSED},
    {"fmadd", ARITHMETIC_FUSED},  {"fmsub", ARITHMETIC_FUSED},  {"fnmadd", ARITHMETIC_FUSED},
    {"fnmsub", ARITHMETIC_FUSED},
};

static ArithmeticKind find_kind(const char *name)
{
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++) {
        const char *stem = stems[i].stem, *at = name;
        while (*stem && *stem == *at)
            stem++, at++;
        if (!*stem)
            return stems[i].kind;
    }
    return ARITHMETIC_NONE;
}

Arithmetic arithmetic_of(const Instruction *instruction)
{
    const ZydisDecodedInstruction *zydis = &instruction->zydis;
    const ZydisShortString *mnemonic = ZydisMnemonicGetStringWrapped(zydis->mnemonic);
    const char *name = mnemonic->data, *suffix = name + mnemonic->size - 2;
    if (zydis->meta.category == ZYDIS_CATEGORY_X87_ALU) {
        ArithmeticKind kind = find_kind(name + 1 + (name[1] == 'i'));
        return (Arithmetic){.kind = kind, .flops = kind != ARITHMETIC_NONE};
    }
    if ((suffix[0] != 's' && suffix[0] != 'p') || (suffix[1] != 'd' && suffix[1] != 's'))
        return (Arithmetic){0};
    Arithmetic work = {.kind = find_kind(name + (name[0] == 'v')), .precision = suffix[1] == 's'};
    work.flops = work.kind == ARITHMETIC_FUSED ? 2 : work.kind != ARITHMETIC_NONE;
    if (suffix[0] == 'p') {
        int bits = zydis->avx.vector_length ? zydis->avx.vector_length : 128;
        work.width = bits == 512 ? 3 : bits / 128;
        work.flops *= bits / (work.precision ? 32 : 64);
    }
    return work;
}

static void weigh_accesses(uint32_t *weights, const Instruction *instruction)
{
    for (int i = 0; i < instruction->zydis.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (!instruction_accesses(instruction, operand))
            continue;
        uint32_t accesses = instruction_lanes(instruction, operand) * COUNT_WEIGHT_ONE;
        uint32_t bytes = accesses * (operand->size / 8);
        if (instruction->flow == FLOW_REPEAT) /* the CPU moves whole lines */
            accesses = bytes / LINE_BYTES;
        bool reads = operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ;
        bool writes = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
        if (writes && instruction->zydis.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX)
            reads = false; /* Zydis takes a masked store to read what it keeps */
        weights[COUNT_LOADS] += reads * accesses;
        weights[COUNT_STORES] += writes * accesses;
        weights[COUNT_BYTES] += (reads + writes) * bytes;
    }
}

static uint32_t divider_ps(const Instruction *instruction, Arithmetic work, const Timings *timings)
{
    ZydisMnemonic mnemonic = instruction->zydis.mnemonic;
    if (mnemonic == ZYDIS_MNEMONIC_DIV || mnemonic == ZYDIS_MNEMONIC_IDIV)
        return timings->divide_integer_gap;
    if (work.kind == ARITHMETIC_DIVIDE)
        return timings->divide_gap[work.precision][work.width];
    return work.kind == ARITHMETIC_ROOT ? timings->root_gap[work.precision][work.width] : 0;
}

void weigh_instruction(uint32_t *weights, const Instruction *instruction, const Timings *timings)
{
    if (instruction->stub_instructions) {
        weights[COUNT_INSTRUCTIONS] += instruction->stub_instructions * COUNT_WEIGHT_ONE;
        weights[COUNT_LOADS] += COUNT_WEIGHT_ONE;
        weights[COUNT_BYTES] += sizeof(uintptr_t) * COUNT_WEIGHT_ONE;
    }
    Arithmetic work = arithmetic_of(instruction);
    int first = work.precision ? COUNT_FLOPS_SINGLE : COUNT_FLOPS_DOUBLE;
    weights[COUNT_INSTRUCTIONS] += instruction->flow == FLOW_REPEAT ? 0 : COUNT_WEIGHT_ONE;
    weights[first + work.width] += work.flops * COUNT_WEIGHT_ONE;
    weights[COUNT_DIVIDER_NS] += weight_of_ps(divider_ps(instruction, work, timings));
    weigh_accesses(weights, instruction);
}
