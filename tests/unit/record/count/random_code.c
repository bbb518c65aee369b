#include "record/count/random_code.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum {
    RAX,
    RCX,
    RSP = 4,
    RSI = 6,
    RDI,
    R11 = 11,
    COUNTER = 14, /* of the innermost loop */
    MEMORY = 15,  /* points at the state's */
    DEPTH_MAX = 4,
    ENOUGH_BYTES = RANDOM_CODE_BYTES / 2,
};

typedef struct {
    GRand *random;
    GByteArray *code;
} Writer;

#define PUT(writer, ...)                                                                           \
    g_byte_array_append((writer)->code, (const uint8_t[]){__VA_ARGS__},                            \
                        sizeof(const uint8_t[]){__VA_ARGS__})

static int below(Writer *writer, int count)
{
    return g_rand_int_range(writer->random, 0, count);
}

static int any_register(Writer *writer)
{
    int reg = below(writer, COUNTER - 1);
    return reg + (reg >= RSP);
}

static unsigned put32(Writer *writer, int32_t value)
{
    return g_byte_array_append(writer->code, (const uint8_t *)&value, sizeof value)->len;
}

static void point_at(Writer *writer, unsigned end, unsigned target)
{
    memcpy(&writer->code->data[end - 4], &(int32_t){(int32_t)(target - end)}, 4);
}

static void point_here(Writer *writer, unsigned end)
{
    point_at(writer, end, writer->code->len);
}

static void put_pair(Writer *writer, int opcode, int reg, int other)
{
    PUT(writer, 0x48 | reg >> 3 << 2 | other >> 3, opcode, 0xc0 | (reg & 7) << 3 | (other & 7));
}

static void put_with_memory(Writer *writer, int opcode, int reg)
{
    PUT(writer, 0x49 | reg >> 3 << 2, opcode, 0x87 | (reg & 7) << 3);
    put32(writer, below(writer, 500));
}

/* Returns the instruction's end. */
static unsigned put_relative(Writer *writer, int opcode, int reg)
{
    PUT(writer, 0x48 | reg >> 3 << 2, opcode, 0x05 | (reg & 7) << 3);
    return put32(writer, 0);
}

static void put_with_state(Writer *writer, int opcode, int reg, size_t offset)
{
    point_at(writer, put_relative(writer, opcode, reg), RANDOM_CODE_BYTES + offset);
}

static void put_constant(Writer *writer, int reg, int32_t value)
{
    put_pair(writer, 0xc7, 0, reg);
    put32(writer, value);
}

static void put_plain(Writer *writer)
{
    int reg = any_register(writer), other = any_register(writer), condition = below(writer, 16);
    int arithmetic = 8 * below(writer, 8); /* add, or, adc, sbb, and, sub, xor, cmp */
    switch (below(writer, 12)) {
    case 0:
        return put_pair(writer, arithmetic + 1, reg, other);
    case 1:
        return put_with_memory(writer, arithmetic + 1 + 2 * below(writer, 2), reg);
    case 2:
        return put_with_memory(writer, 0x89 + 2 * below(writer, 3), reg); /* store, load, lea */
    case 3:
        return put_pair(writer, 0xff, below(writer, 2), reg); /* inc, dec: they keep the carry */
    case 4:
        return put_pair(writer, 0xd1, below(writer, 4), reg); /* rotations */
    case 5:
        return put_with_state(writer, 0x8b, reg, offsetof(RandomState, memory[condition]));
    case 6: /* an immediate after a RIP-relative displacement */
        put_with_state(writer, 0x83, arithmetic / 8, offsetof(RandomState, memory[8]) - 1);
        PUT(writer, condition);
        return;
    case 7: /* cmov */
        PUT(writer, 0x48 | reg >> 3 << 2 | other >> 3, 0x0f, 0x40 | condition,
            0xc0 | (reg & 7) << 3 | (other & 7));
        return;
    case 8: /* push, pop */
        PUT(writer, 0x40 | reg >> 3, 0x50 | (reg & 7), 0x40 | other >> 3, 0x58 | (other & 7));
        return;
    case 9: /* through the red zone */
        PUT(writer, 0x48, 0x89, 0x44, 0x24, 0xf8, 0xeb, 0, 0x48, 0x8b, 0x54, 0x24, 0xf8);
        return;
    default:
        PUT(writer, 0xf2, 0x0f, 0x58, 0xc1); /* addsd %xmm1, %xmm0 */
    }
}

static void put_statements(Writer *writer, int depth);

static void put_choice(Writer *writer, int depth)
{
    PUT(writer, 0x0f, 0x80 | below(writer, 16));
    unsigned skip = put32(writer, 0);
    put_statements(writer, depth);
    PUT(writer, 0xe9);
    unsigned join = put32(writer, 0);
    point_here(writer, skip);
    put_statements(writer, depth);
    point_here(writer, join);
}

static void put_loop(Writer *writer, int depth)
{
    PUT(writer, 0x41, 0x56); /* push the outer loop's counter */
    put_constant(writer, COUNTER, 1 + below(writer, 20));
    unsigned top = writer->code->len;
    put_statements(writer, below(writer, 2) ? depth : DEPTH_MAX);
    put_pair(writer, 0xff, 1, COUNTER);
    PUT(writer, 0x0f, 0x85);
    point_at(writer, put32(writer, 0), top);
    PUT(writer, 0x41, 0x5e);
}

/* As through a PLT, to the address in `reg`. */
static void put_call_through_stub(Writer *writer, int reg)
{
    put_with_state(writer, 0x89, reg, offsetof(RandomState, stub_target));
    PUT(writer, 0xe9);
    unsigned over = put32(writer, 0);
    if (below(writer, 2))
        PUT(writer, 0xf3, 0x0f, 0x1e, 0xfa, 0xf2); /* endbr64; bnd */
    PUT(writer, 0xff, 0x25);
    point_at(writer, put32(writer, 0), RANDOM_CODE_BYTES + offsetof(RandomState, stub_target));
    point_here(writer, over);
    PUT(writer, 0xe8);
    point_at(writer, put32(writer, 0), over);
}

/* The function that is called lies in line, and reads its return address. */
static void put_call(Writer *writer, int depth)
{
    PUT(writer, 0xe9);
    unsigned over = put32(writer, 0);
    PUT(writer, 0x48, 0x8b, 0x1c, 0x24); /* mov (%rsp), %rbx */
    put_statements(writer, depth);
    PUT(writer, 0xc3);
    point_here(writer, over);
    int reg = any_register(writer), way = below(writer, 4);
    if (way == 0) {
        PUT(writer, 0xe8);
        return point_at(writer, put32(writer, 0), over);
    }
    point_at(writer, put_relative(writer, 0x8d, reg), over);
    if (way == 3)
        return put_call_through_stub(writer, reg);
    if (way == 1)
        return put_pair(writer, 0xff, 2, reg);
    PUT(writer, 0x40 | reg >> 3, 0x50 | (reg & 7), 0xff, 0x14, 0x24, 0x5a); /* call *(%rsp) */
}

static void put_rare(Writer *writer)
{
    switch (below(writer, 4)) {
    case 0:
        put_constant(writer, RCX, below(writer, 60));
        put_with_memory(writer, 0x8d, RSI);
        put_with_memory(writer, 0x8d, RDI);
        PUT(writer, 0xf3, 0x48, below(writer, 2) ? 0xa5 : 0xab); /* rep movsq or stosq */
        return;
    case 1:
        put_constant(writer, RCX, below(writer, 5));
        PUT(writer, 0xe3, 6, 0xf2, 0x0f, 0x58, 0xc1, 0xe2, 0xfa); /* jrcxz; addsd; loop */
        return;
    case 2:
        put_constant(writer, RAX, SYS_getppid);
        PUT(writer, 0x0f, 0x05);
        return put_constant(writer, R11, 0);
    default: {
        int reg = any_register(writer);
        unsigned address = put_relative(writer, 0x8d, reg);
        put_pair(writer, 0xff, 4, reg); /* jmp *reg */
        PUT(writer, 0xcc);
        point_here(writer, address);
    }
    }
}

static void put_statements(Writer *writer, int depth)
{
    for (int count = below(writer, depth ? 9 : 40); count >= 0; count--) {
        int kind = depth < DEPTH_MAX && writer->code->len < ENOUGH_BYTES ? below(writer, 12) : -1;
        if (kind == 0)
            put_choice(writer, depth + 1);
        else if (kind == 1 || kind == 2)
            put_loop(writer, depth + 1);
        else if (kind == 3)
            put_call(writer, depth + 1);
        else if (kind == 4)
            put_rare(writer);
        else
            put_plain(writer);
    }
}

static void put_function(Writer *writer)
{
    PUT(writer, 0x53, 0x55, 0x41, 0x54, 0x41, 0x55, 0x41, 0x56, 0x41, 0x57, 0x50); /* pushes */
    PUT(writer, 0xff, 0xd7);                                                       /* call *%rdi */
    put_constant(writer, RAX, 1);
    PUT(writer, 0xf2, 0x0f, 0x2a, 0xc8, 0x0f, 0x57, 0xc0, 0x39,
        0xc0); /* %xmm1 = 1; %xmm0 = 0; cmp */
    put_with_state(writer, 0x8d, MEMORY, offsetof(RandomState, memory));
    for (int reg = 0; reg < MEMORY; reg++)
        if (reg != RSP)
            put_with_state(writer, 0x8b, reg, offsetof(RandomState, registers[reg]));
    put_statements(writer, 0);
    for (int reg = 0; reg < MEMORY; reg++)
        if (reg != RSP)
            put_with_state(writer, 0x89, reg, offsetof(RandomState, registers[reg]));
    PUT(writer, 0x9c, 0x58); /* pushf; pop %rax */
    put_with_state(writer, 0x89, RAX, offsetof(RandomState, flags));
    PUT(writer, 0x66, 0x48, 0x0f, 0x7e, 0xc0); /* movq %xmm0, %rax */
    put_with_state(writer, 0x89, RAX, offsetof(RandomState, additions));
    PUT(writer, 0x58, 0x41, 0x5f, 0x41, 0x5e, 0x41, 0x5d, 0x41, 0x5c, 0x5d, 0x5b, 0xc3);
}

void random_code_map(uint8_t *place, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GByteArray) code = g_byte_array_new();
    put_function(&(Writer){random, code});
    cr_assert_leq(code->len, RANDOM_CODE_BYTES);
    char path[] = "random-code-XXXXXX"; /* not in /tmp, which may forbid execution */
    int file = g_mkstemp(path);
    g_unlink(path);
    cr_assert_eq(write(file, code->data, code->len), code->len);
    cr_assert_eq(mmap(place, code->len, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, file, 0),
                 place);
    close(file);
}
