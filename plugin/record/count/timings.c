#include "record/count/timings.h"

#include "record/count/system.h"

#include <xmmintrin.h>

enum {
    UNROLLED = 16,
    ROUNDS = 3,
    DEFAULT_MXCSR = 0x1f80,
};

/* Operands with full mantissas, since some dividers finish early on short ones. */
static const double doubles[8] = {[0 ... 7] = 1.0000001234567891};
static const float singles[16] = {[0 ... 15] = 1.0001235F};

typedef void Kernel(long trips);

#define KERNEL(name, operands, before, instruction, after)                                         \
    static void name(long trips)                                                                   \
    {                                                                                              \
        const void *cycle = &cycle;                                                                \
        __asm__ volatile(before "\n1: .rept %c3\n" instruction "\n.endr; dec %0; jnz 1b\n" after   \
                         : "+r"(trips)                                                             \
                         : "r"(operands), "r"(&cycle), "i"(UNROLLED)                               \
                         : "rax", "rdx", "xmm0", "xmm1", "cc", "memory");                          \
    }
#define SSE(name, operands, instruction)                                                           \
    KERNEL(name, operands, "movups (%1), %%xmm0; movups (%1), %%xmm1", instruction, "")
#define AVX(name, operands, reg, instruction)                                                      \
    KERNEL(name, operands, "vmovups (%1), %%" reg "0; vmovups (%1), %%" reg "1", instruction,      \
           "vzeroupper")

KERNEL(add_integer, doubles, "", "add %1, %%rax", "")
KERNEL(multiply_integer, doubles, "", "imul %1, %%rax", "")
KERNEL(divide_integer, doubles, "", "mov $0x7654321, %%eax; xor %%edx, %%edx; divl (%1)", "")
KERNEL(load, doubles, "mov %2, %%rax", "mov (%%rax), %%rax", "")
SSE(add, doubles, "addsd %%xmm1, %%xmm0")
SSE(multiply, doubles, "mulsd %%xmm1, %%xmm0")
AVX(fused, doubles, "xmm", "vfmadd231sd %%xmm1, %%xmm1, %%xmm0")
SSE(divide_double, doubles, "divsd %%xmm1, %%xmm0")
SSE(divide_single, singles, "divss %%xmm1, %%xmm0")
SSE(root_double, doubles, "sqrtsd %%xmm0, %%xmm0")
SSE(root_single, singles, "sqrtss %%xmm0, %%xmm0")

/* For each width: kernels of independent divisions and roots, of one precision. */
#define WIDTHS(name, operands, p)                                                                  \
    SSE(name##_divide_0, operands, "movaps %%xmm1, %%xmm0; divs" p " %%xmm1, %%xmm0")              \
    SSE(name##_divide_1, operands, "movaps %%xmm1, %%xmm0; divp" p " %%xmm1, %%xmm0")              \
    AVX(name##_divide_2, operands, "ymm", "vdivp" p " %%ymm1, %%ymm1, %%ymm0")                     \
    AVX(name##_divide_3, operands, "zmm", "vdivp" p " %%zmm1, %%zmm1, %%zmm0")                     \
    SSE(name##_root_0, operands, "movaps %%xmm1, %%xmm0; sqrts" p " %%xmm0, %%xmm0")               \
    SSE(name##_root_1, operands, "sqrtp" p " %%xmm1, %%xmm0")                                      \
    AVX(name##_root_2, operands, "ymm", "vsqrtp" p " %%ymm1, %%ymm0")                              \
    AVX(name##_root_3, operands, "zmm", "vsqrtp" p " %%zmm1, %%zmm0")
#define FOUR(name)                                                                                 \
    {                                                                                              \
        name##_0, name##_1, name##_2, name##_3                                                     \
    }

WIDTHS(double, doubles, "d")
WIDTHS(single, singles, "s")

static int64_t best_ns(Kernel *kernel, long trips)
{
    int64_t best = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t begin = system_clock_ns(CLOCK_MONOTONIC);
        kernel(trips);
        int64_t took = system_clock_ns(CLOCK_MONOTONIC) - begin;
        best = took < best ? took : best;
    }
    return best;
}

/* The difference of two lengths leaves out the cost of reading the clock. */
static uint32_t each_ps(Kernel *kernel, long trips)
{
    int64_t ns = best_ns(kernel, trips + 1) - best_ns(kernel, 1);
    return ns > 0 ? (uint32_t)(ns * 1000 / (trips * UNROLLED)) : 0;
}

void timings_measure(Timings *timings)
{
    static Kernel *const divides[2][4] = {FOUR(double_divide), FOUR(single_divide)};
    static Kernel *const roots[2][4] = {FOUR(double_root), FOUR(single_root)};
    const long many = 256, few = 64;
    unsigned program_mxcsr = _mm_getcsr();
    _mm_setcsr(DEFAULT_MXCSR);
    __builtin_cpu_init();
    *timings = (Timings){
        .cycle = each_ps(add_integer, many),
        .multiply_integer = each_ps(multiply_integer, many),
        .load = each_ps(load, many),
        .add = each_ps(add, many),
        .multiply = each_ps(multiply, many),
        .fused = __builtin_cpu_supports("fma") ? each_ps(fused, many) : 0,
        .divide = {each_ps(divide_double, few), each_ps(divide_single, few)},
        .root = {each_ps(root_double, few), each_ps(root_single, few)},
        .divide_integer_gap = each_ps(divide_integer, few),
    };
    int widths = __builtin_cpu_supports("avx512f") ? 4 : __builtin_cpu_supports("avx") ? 3 : 2;
    for (int precision = 0; precision < 2; precision++)
        for (int width = 0; width < widths; width++) {
            timings->divide_gap[precision][width] = each_ps(divides[precision][width], few);
            timings->root_gap[precision][width] = each_ps(roots[precision][width], few);
        }
    _mm_setcsr(program_mxcsr);
}
