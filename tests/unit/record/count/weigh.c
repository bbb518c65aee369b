#include "record/count/weigh.h"

#include "record/count/chain.h"

#include <criterion/criterion.h>

#define CODE(text) text, sizeof(text) - 1

static const Timings timings = {
    .cycle = 250,
    .multiply_integer = 750,
    .load = 1000,
    .add = 500,
    .multiply = 750,
    .fused = 1000,
    .divide = {3250, 2500},
    .divide_gap = {{1000, 1000, 2000, 4000}},
};

static int decode_all(Instruction *body, const char *bytes, size_t length)
{
    int count = 0;
    for (uintptr_t at = (uintptr_t)bytes; at < (uintptr_t)bytes + length; at = body[count++].next) {
        instruction_decode(&body[count], at, (uintptr_t)bytes + length);
        cr_assert_neq(body[count].flow, FLOW_NATIVE);
    }
    return count;
}

Test(count_weigh, instructions_have_the_weights_of_the_manuals)
{
    enum {
        D = COUNT_FLOPS_DOUBLE,
        S = COUNT_FLOPS_SINGLE
    };
    static const struct {
        const char *name, *bytes;
        size_t length;
        int kind, flops, loads, stores, moved, divider_ns;
    } cases[] = {
        {"addsd (%rax),%xmm0", CODE("\xf2\x0f\x58\x00"), D, 1, 1, 0, 8},
        {"mulps %xmm1,%xmm0", CODE("\x0f\x59\xc1"), S + 1, 4},
        {"addsubpd %xmm1,%xmm0", CODE("\x66\x0f\xd0\xc1"), D + 1, 2},
        {"vfmadd231pd (%rax),%ymm1,%ymm0", CODE("\xc4\xe2\xf5\xb8\x00"), D + 2, 8, 1, 0, 32},
        {"vfnmsub132ss %xmm2,%xmm1,%xmm0", CODE("\xc4\xe2\x71\x9f\xc2"), S, 2},
        {"vfmadd231ps %zmm2,%zmm1,%zmm0", CODE("\x62\xf2\x75\x48\xb8\xc2"), S + 3, 32},
        {"vaddpd {rn-sae},%zmm2,%zmm1,%zmm0", CODE("\x62\xf1\xf5\x18\x58\xc2"), D + 3, 8},
        {"vaddpd (%rax){1to8},%zmm1,%zmm0", CODE("\x62\xf1\xf5\x58\x58\x00"), D + 3, 8, 1, 0, 8},
        {"vdivpd %zmm2,%zmm1,%zmm0", CODE("\x62\xf1\xf5\x48\x5e\xc2"), D + 3, 8, 0, 0, 0, 4},
        {"vmovupd %zmm0,(%rax){%k1}", CODE("\x62\xf1\xfd\x49\x11\x00"), D, 0, 0, 1, 64},
        {"vmaskmovpd %ymm0,%ymm1,(%rax)", CODE("\xc4\xe2\x75\x2f\x00"), D, 0, 0, 1, 32},
        {"vgatherdpd (%rax,%ymm1,8),%zmm0{%k1}", CODE("\x62\xf2\xfd\x49\x92\x04\xc8"), D, 0, 8, 0,
         64},
        {"vgatherqps %xmm2,(%rax,%ymm1,4),%xmm0", CODE("\xc4\xe2\x6d\x93\x04\x88"), D, 0, 4, 0, 16},
        {"vscatterdps %zmm0,(%rax,%zmm1,4){%k1}", CODE("\x62\xf2\x7d\x49\xa2\x04\x88"), D, 0, 0, 16,
         64},
        {"fmull (%rax)", CODE("\xdc\x08"), D, 1, 1, 0, 8},
        {"fldt (%rax)", CODE("\xdb\x28"), D, 0, 1, 0, 10},
        {"xorpd %xmm1,%xmm0", CODE("\x66\x0f\x57\xc1"), D},
        {"pmaxsd %xmm1,%xmm0", CODE("\x66\x0f\x38\x3d\xc1"), D},
        {"addl $1,(%rax)", CODE("\x83\x00\x01"), D, 0, 1, 1, 8},
        {"push %rax", CODE("\x50"), D, 0, 0, 1, 8},
        {"ret", CODE("\xc3"), D, 0, 1, 0, 8},
        {"lea (%rax),%rax", CODE("\x48\x8d\x00"), D},
        {"nopl (%rax)", CODE("\x0f\x1f\x00"), D},
        {"prefetcht0 (%rax)", CODE("\x0f\x18\x08"), D},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Instruction instruction;
        cr_assert_eq(decode_all(&instruction, cases[i].bytes, cases[i].length), 1);
        uint32_t found[COUNT_KINDS] = {0};
        uint32_t wanted[COUNT_KINDS] = {
            [COUNT_INSTRUCTIONS] = 1,
            [COUNT_LOADS] = cases[i].loads,
            [COUNT_STORES] = cases[i].stores,
            [COUNT_BYTES] = cases[i].moved,
            [COUNT_DIVIDER_NS] = cases[i].divider_ns,
        };
        wanted[cases[i].kind] = cases[i].flops;
        weigh_instruction(found, &instruction, &timings);
        for (int kind = 0; kind < COUNT_KINDS; kind++)
            cr_expect_eq(found[kind], wanted[kind] * COUNT_WEIGHT_ONE, "%s: kind %d is %g",
                         cases[i].name, kind, (double)found[kind] / COUNT_WEIGHT_ONE);
    }
}

static uint64_t chain_of(const char *bytes, size_t length)
{
    static Instruction body[8];
    return chain_ps(body, decode_all(body, bytes, length), &timings);
}

Test(count_chain, is_the_latency_that_one_trip_hands_to_the_next)
{
    /* movsd (%rax),%xmm1; mulsd (%rbx),%xmm1; addsd %xmm1,%xmm0; add $8,%rax */
    cr_expect_eq(chain_of(CODE("\xf2\x0f\x10\x08\xf2\x0f\x59\x0b\xf2\x0f\x58\xc1\x48\x83\xc0\x08")),
                 500);
    /* mulsd %xmm1,%xmm0; addsd %xmm1,%xmm0; addsd %xmm1,%xmm2 */
    cr_expect_eq(chain_of(CODE("\xf2\x0f\x59\xc1\xf2\x0f\x58\xc1\xf2\x0f\x58\xd1")), 1250);
    /* mov (%rax),%rax */
    cr_expect_eq(chain_of(CODE("\x48\x8b\x00")), 1000);
    /* movsd (%rbx),%xmm0; addsd %xmm1,%xmm0; movsd %xmm0,(%rbx) */
    cr_expect_eq(chain_of(CODE("\xf2\x0f\x10\x03\xf2\x0f\x58\xc1\xf2\x0f\x11\x03")), 1500);
}

Test(count_chain, independent_trips_have_none)
{
    /* movsd (%rax),%xmm0; divsd %xmm1,%xmm0; movsd %xmm0,(%rax); add $8,%rax */
    cr_expect_eq(chain_of(CODE("\xf2\x0f\x10\x00\xf2\x0f\x5e\xc1\xf2\x0f\x11\x00\x48\x83\xc0\x08")),
                 0);
    /* pxor %xmm0,%xmm0; addsd %xmm1,%xmm0 */
    cr_expect_eq(chain_of(CODE("\x66\x0f\xef\xc0\xf2\x0f\x58\xc1")), 0);
}
