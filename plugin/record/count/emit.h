/* The few x86-64 instructions that a copy adds to the program's. None changes the flags. */
#pragma once

#include "record/count/chunk.h"

enum {
    RAX,
    RCX,
    R11 = 11,
    NONE = -1,
};

typedef enum {
    OP_STORE = 0x89,
    OP_LOAD = 0x8b,
    OP_LEA = 0x8d,
    OP_LOAD_BYTE = 0x0fb6,
    OP_LOAD_WORD = 0x0fb7,
} Opcode;

typedef struct {
    int base, index, scale;
    int32_t displacement;
    bool is_thread_local;
} Address;

/* Why the dispatcher is called. A request has this in its top byte, and an address below. */
typedef enum {
    REQUEST_LOOK_UP,
    REQUEST_LINK,        /* the end of the jump to point at the target's copy */
    REQUEST_SYSTEM_CALL, /* where the copy makes it */
    REQUEST_DRAIN,
    REQUEST_NATIVE,
    REQUEST_ENTRY, /* from a signal handler, at any instruction */
} RequestKind;

enum {
    REQUEST_KIND_SHIFT = 56
};

typedef struct {
    Area *area;
    Mark mark; /* the program's state at the next byte */
} Emitter;

/* Notes a change to `mark`. The next three do so by themselves. */
void emit_mark(Emitter *emitter);
void emit_position(Emitter *emitter, MarkKind kind, unsigned original);
void emit_borrow(Emitter *emitter, int first, int second);
void emit_give_back(Emitter *emitter);

void emit_bytes(Emitter *emitter, const void *bytes, size_t count);
#define EMIT(emitter, ...)                                                                         \
    emit_bytes(emitter, (const uint8_t[]){__VA_ARGS__}, sizeof(const uint8_t[]){__VA_ARGS__})
/* Ends an instruction with a displacement, and returns its end for emit_patch. */
uint8_t *emit_relative(Emitter *emitter, const void *to);
void emit_patch(uint8_t *end, const void *to);
uint8_t *emit_jump(Emitter *emitter, const void *to);
void emit_align(Emitter *emitter, size_t bytes);

void emit_memory(Emitter *emitter, Opcode opcode, int reg, Address address);
void emit_near_memory(Emitter *emitter, Opcode opcode, int reg, const void *address);
void emit_constant(Emitter *emitter, int reg, uint64_t value);
void emit_jump_through(Emitter *emitter, Address address);
void emit_store_constant(Emitter *emitter, Address address, int32_t value);
/* Stores the vector register that indexes a gather or a scatter. */
void emit_store_vector(Emitter *emitter, ZydisRegister vector, int base, int32_t displacement);

Address address_at(int base, int32_t displacement);
Address address_of_slot(int slot);
/* Not for a RIP-relative operand. A vector index is left out. */
Address address_of_operand(const ZydisDecodedOperand *operand);

/* With %rax and %rcx borrowed: these go on at an original address, which is in %rax for the first.
 */
void emit_look_up(Emitter *emitter);
/* Returns where the request's 8 bytes are. */
uint8_t *emit_request(Emitter *emitter, RequestKind kind, const void *address, uintptr_t target);
/* Jumps to any address, and returns where its 8 bytes are. */
uintptr_t *emit_far_jump(Emitter *emitter, uintptr_t to);
