/*
 * Runs the body a few times on a CPU with no limit but latency, and sees how fast its clock grows.
 * Where a latency is not known, the least that it can be is taken.
 */
#include "record/count/chain.h"

#include "record/count/weigh.h"

enum {
    FIRST_VECTOR = 16,
    FIRST_MASK = FIRST_VECTOR + 32,
    FLAGS = FIRST_MASK + 8,
    FIRST_VARIABLE,
    VARIABLES_MAX = 16,
    PLACES = FIRST_VARIABLE + VARIABLES_MAX,
    SETTLING_TRIPS = 4,
    TIMED_TRIPS = 4,
};

typedef struct {
    const Timings *timings;
    uint64_t ready_ps[PLACES];
    unsigned written; /* the general registers that the body changes */
    int variable_count;
    ZydisDecodedOperandMem variables[VARIABLES_MAX]; /* stored to, at an address that stays */
} Model;

static int register_place(ZydisRegister reg)
{
    switch (ZydisRegisterGetClass(reg)) {
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM:
        return FIRST_VECTOR + ZydisRegisterGetId(reg);
    case ZYDIS_REGCLASS_MASK:
        return FIRST_MASK + ZydisRegisterGetId(reg);
    case ZYDIS_REGCLASS_FLAGS:
        return FLAGS;
    default:
        return general_register(reg);
    }
}

static bool changes(const Model *model, ZydisRegister reg)
{
    int number = general_register(reg);
    return number >= 0 && model->written >> number & 1;
}

static int variable_place(Model *model, const Instruction *instruction,
                          const ZydisDecodedOperand *operand, bool is_store)
{
    ZydisDecodedOperandMem address = operand->mem;
    if (address.type != ZYDIS_MEMOP_TYPE_MEM || changes(model, address.base) ||
        changes(model, address.index))
        return -1;
    if (instruction->data)
        address.disp.value = (int64_t)instruction->data;
    for (int i = 0; i < model->variable_count; i++) {
        const ZydisDecodedOperandMem *known = &model->variables[i];
        if (known->base == address.base && known->index == address.index &&
            known->disp.value == address.disp.value)
            return FIRST_VARIABLE + i;
    }
    if (!is_store || model->variable_count == VARIABLES_MAX)
        return -1;
    model->variables[model->variable_count] = address;
    return FIRST_VARIABLE + model->variable_count++;
}

static uint32_t latency_ps(const Instruction *instruction, const Timings *timings)
{
    Arithmetic work = arithmetic_of(instruction);
    const uint32_t of_kind[] = {
        [ARITHMETIC_ADD] = timings->add,
        [ARITHMETIC_MULTIPLY] = timings->multiply,
        [ARITHMETIC_FUSED] = timings->fused,
        [ARITHMETIC_DIVIDE] = timings->divide[work.precision],
        [ARITHMETIC_ROOT] = timings->root[work.precision],
    };
    if (work.kind)
        return of_kind[work.kind];
    switch (instruction->zydis.mnemonic) {
    case ZYDIS_MNEMONIC_MUL:
    case ZYDIS_MNEMONIC_IMUL:
    case ZYDIS_MNEMONIC_MULX:
        return timings->multiply_integer;
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
        return timings->divide_integer_gap;
    default:
        return instruction->zydis.meta.category == ZYDIS_CATEGORY_DATAXFER ? 0 : timings->cycle;
    }
}

/* Such as xor of a register with itself, which waits for nothing. */
static bool makes_zero(const Instruction *instruction)
{
    switch (instruction->zydis.mnemonic) {
    case ZYDIS_MNEMONIC_XOR:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_PXOR:
    case ZYDIS_MNEMONIC_XORPS:
    case ZYDIS_MNEMONIC_XORPD:
    case ZYDIS_MNEMONIC_VPXOR:
    case ZYDIS_MNEMONIC_VPXORD:
    case ZYDIS_MNEMONIC_VPXORQ:
    case ZYDIS_MNEMONIC_VXORPS:
    case ZYDIS_MNEMONIC_VXORPD: {
        const ZydisDecodedOperand *last =
            &instruction->operands[instruction->zydis.operand_count_visible - 1];
        return last[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
               last[-1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
               last[0].reg.value == last[-1].reg.value;
    }
    default:
        return false;
    }
}

static uint64_t later(const Model *model, uint64_t ps, int place, uint32_t delay_ps)
{
    return place >= 0 && model->ready_ps[place] + delay_ps > ps ? model->ready_ps[place] + delay_ps
                                                                : ps;
}

static uint64_t inputs_ready_ps(Model *model, const Instruction *instruction)
{
    uint64_t ps = 0;
    for (int i = 0; i < instruction->zydis.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        bool reads = operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ;
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            (reads || operand->actions & ZYDIS_OPERAND_ACTION_CONDWRITE))
            ps = later(model, ps, register_place(operand->reg.value), 0);
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
            continue;
        uint32_t load_ps =
            reads && instruction_accesses(instruction, operand) ? model->timings->load : 0;
        ps = later(model, ps, register_place(operand->mem.base), load_ps);
        ps = later(model, ps, register_place(operand->mem.index), load_ps);
        /* Some CPUs hand a stored integer to a load at once. */
        if (load_ps)
            ps = later(model, ps, variable_place(model, instruction, operand, false),
                       operand->element_type >= ZYDIS_ELEMENT_TYPE_FLOAT16 ? load_ps : 0);
    }
    return ps;
}

static void run(Model *model, const Instruction *instruction)
{
    uint64_t ps = makes_zero(instruction) ? 0
                                          : inputs_ready_ps(model, instruction) +
                                                latency_ps(instruction, model->timings);
    for (int i = 0; i < instruction->zydis.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        int place = operand->type == ZYDIS_OPERAND_TYPE_REGISTER
                        ? register_place(operand->reg.value)
                        : variable_place(model, instruction, operand, true);
        if (place >= 0)
            model->ready_ps[place] = ps;
        if (place >= 0 && place < FIRST_VECTOR)
            model->written |= 1U << place;
    }
}

static void run_trips(Model *model, const Instruction *body, int count, int trips)
{
    for (int i = 0; i < trips * count; i++)
        run(model, &body[i % count]);
}

uint64_t chain_ps(const Instruction *body, int count, const Timings *timings)
{
    Model model = {.timings = timings};
    run_trips(&model, body, count, 1); /* finds the registers that change */
    model.variable_count = 0;
    run_trips(&model, body, count, SETTLING_TRIPS);
    Model settled = model;
    run_trips(&model, body, count, TIMED_TRIPS);
    uint64_t growth_ps = 0;
    for (int place = 0; place < PLACES; place++)
        if (model.ready_ps[place] > settled.ready_ps[place] + growth_ps)
            growth_ps = model.ready_ps[place] - settled.ready_ps[place];
    /* One step a trip is the loop's own counter, which no change to the program can shorten. */
    return growth_ps > TIMED_TRIPS * timings->cycle * 3 / 2 ? growth_ps / TIMED_TRIPS : 0;
}
