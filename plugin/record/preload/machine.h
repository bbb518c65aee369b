/* What the recorder must know of each kind of CPU: the registers of interrupted code. */
#pragma once

#include <stdint.h>
#include <ucontext.h>

/* Registers have DWARF's numbers, and the one that holds a return address comes after them. */
#if defined(__x86_64__)
enum {
    REGISTER_FRAME = 6,
    REGISTER_STACK = 7,
    REGISTER_RETURN = 16,
};
#elif defined(__aarch64__)
enum {
    REGISTER_FRAME = 29,
    REGISTER_STACK = 31,
    REGISTER_RETURN = 32,
};
#elif defined(__riscv)
enum {
    REGISTER_FRAME = 8,
    REGISTER_STACK = 2,
    REGISTER_RETURN = 32,
};
#else /* POWER */
enum {
    REGISTER_FRAME = 31,
    REGISTER_STACK = 1,
    REGISTER_RETURN = 32,
};
#endif

enum {
    REGISTER_COUNT = REGISTER_RETURN + 1
};

typedef struct {
    uintptr_t pc; /* 0 on a CPU that is not known here */
    uintptr_t at[REGISTER_COUNT];
} Registers;

static inline Registers context_registers(const ucontext_t *context)
{
    Registers registers = {0};
    const mcontext_t *machine = &context->uc_mcontext;
#if defined(__x86_64__)
    static const uint8_t order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                    REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                    REG_R12, REG_R13, REG_R14, REG_R15};
    for (int i = 0; i < REGISTER_RETURN; i++)
        registers.at[i] = (uintptr_t)machine->gregs[order[i]];
    registers.pc = (uintptr_t)machine->gregs[REG_RIP];
#elif defined(__aarch64__)
    for (int i = 0; i < REGISTER_STACK; i++)
        registers.at[i] = machine->regs[i];
    registers.at[REGISTER_STACK] = machine->sp;
    registers.at[REGISTER_RETURN] = machine->regs[30];
    registers.pc = machine->pc;
#elif defined(__riscv)
    for (int i = 1; i < REGISTER_RETURN; i++)
        registers.at[i] = machine->__gregs[i];
    registers.at[REGISTER_RETURN] = machine->__gregs[REG_RA];
    registers.pc = machine->__gregs[REG_PC];
#elif defined(__powerpc64__)
    for (int i = 0; i < REGISTER_RETURN; i++)
        registers.at[i] = machine->regs->gpr[i];
    registers.at[REGISTER_RETURN] = machine->regs->link;
    registers.pc = machine->regs->nip;
#else
    (void)machine;
#endif
    return registers;
}

/* Without the signature that AArch64 may keep in a return address's highest bits. */
static inline uintptr_t plain_return_address(uintptr_t address)
{
#ifdef __aarch64__
    return address & (((uintptr_t)1 << 48) - 1);
#else
    return address;
#endif
}
