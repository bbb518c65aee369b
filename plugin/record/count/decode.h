/* One x86-64 instruction, and what the copier must know of it. */
#pragma once

#include <Zydis/Zydis.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FLOW_PLAIN,
    FLOW_BRANCH, /* conditional */
    FLOW_JUMP,
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_SYSTEM_CALL,
    FLOW_REPEAT, /* rep movs or rep stos */
    FLOW_NATIVE, /* unknown or unusual, so it is never copied */
} Flow;

typedef struct {
    uintptr_t address, next;
    Flow flow;
    uintptr_t target;      /* of a direct branch, jump or call; else 0 */
    uintptr_t data;        /* what a RIP-relative operand points at; else 0 */
    int stub_instructions; /* see instruction_pass_stub */
    ZydisDecodedInstruction zydis;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Instruction;

/* Reads no byte from `end` on. */
void instruction_decode(Instruction *instruction, uintptr_t address, uintptr_t end);

/*
 * Makes a direct call or jump to a stub that only jumps through memory, as a PLT's do, go through
 * that memory itself. The stub must lie from `begin` to `end`.
 */
void instruction_pass_stub(Instruction *instruction, uintptr_t begin, uintptr_t end);

/* Whether the operand is memory that is read or written, unlike that of lea, nop or prefetch. */
bool instruction_accesses(const Instruction *instruction, const ZydisDecodedOperand *operand);
bool instruction_bypasses_caches(const Instruction *instruction);
/* The elements that an access gathers or scatters; 1 for any other. */
int instruction_lanes(const Instruction *instruction, const ZydisDecodedOperand *operand);
/* The size of each index of a gather or a scatter. */
int instruction_index_bytes(const Instruction *instruction);
/* The general registers that it reads or writes, a bit for each. */
unsigned instruction_registers(const Instruction *instruction);
/* Whether it sets all six arithmetic flags, and reads none. */
bool instruction_overwrites_flags(const Instruction *instruction);

/* Whether the code at `address` is sure to overwrite the flags before it can read them. */
bool flags_are_dead_at(uintptr_t address, uintptr_t begin, uintptr_t end);

/* The processor's number for the general register that holds `reg`, or -1. */
int general_register(ZydisRegister reg);
