/*
 * All that the kernels know of an architecture: how it spells a few instructions, and its ISAs.
 *
 * MOVE_bytes is: the bytes, the move instruction, the register's name, and what ends a kernel.
 * EACH_FORM gives: ISA, precision, bytes, whether the CPU has it, and the add, multiply and FMA
 * instructions. In those, register 0 is the operand and \n the number of the accumulator.
 */
#pragma once

// clang-format off
#if defined(__x86_64__)

#define ASM_LOAD(move, reg, n, pointer, offset) move " " offset "(" pointer "), %%" reg n "\n"
#define ASM_STORE(move, reg, n, pointer, offset) move " %%" reg n ", " offset "(" pointer ")\n"
#define ASM_ADD(to, from) "add " from ", " to "\n"
#define ASM_SUBTRACT(to, from) "sub " from ", " to "\n"
#define ASM_COPY(to, from) "mov " from ", " to "\n"
#define ASM_COUNT_DOWN(counter, label) "sub $1, " counter "\njnz " label "\n"
#define ASM_DIVIDE(n) "movaps %%xmm0, %%xmm" n "\ndivsd %%xmm15, %%xmm" n "\n"
#define DIVISOR "15"
#define ASM_SUM(to, from) "lea 1(" from "), " to "\n"
#define ASM_LOAD_WORD(to, pointer) "mov (" pointer "), " to "\n"
#define ASM_VECTOR_LOGIC(n) "pxor %%xmm0, %%xmm" n "\n"

#define ACCUMULATORS "1,2,3,4,5,6,7,8,9,10,11,12,13,14"
#define ACCUMULATOR_COUNT 14
#define VECTOR_CLOBBERS "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", \
    "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

#define MOVE_4 4, "movss", "xmm", ""
#define MOVE_8 8, "movsd", "xmm", ""
#define MOVE_16 16, "movaps", "xmm", ""
#define MOVE_32 32, "vmovaps", "ymm", "vzeroupper\n"
#define MOVE_64 64, "vmovaps", "zmm", "vzeroupper\n"
#define EACH_WIDTH(X) X(4) X(8) X(16) X(32) X(64)

#define THREE(name, reg) name " %%" reg "0, %%" reg "0, %%" reg "\\n\n"
#define VEX(name, reg) name " %%" reg "0, %%" reg "\\n, %%" reg "\\n\n"
#define TWO(name) name " %%xmm0, %%xmm\\n\n"
#define SSE(type) TWO("add" type), TWO("mul" type), THREE("vfmadd231" type, "xmm")
#define AVX(type, reg) VEX("vadd" type, reg), VEX("vmul" type, reg), THREE("vfmadd231" type, reg)

#define HAS_FMA __builtin_cpu_supports("fma")
#define EACH_FORM(X) \
    X(scalar, dp, 8, true, SSE("sd")) \
    X(scalar, sp, 4, true, SSE("ss")) \
    X(sse, dp, 16, true, SSE("pd")) \
    X(sse, sp, 16, true, SSE("ps")) \
    X(avx2, dp, 32, __builtin_cpu_supports("avx2"), AVX("pd", "ymm")) \
    X(avx2, sp, 32, __builtin_cpu_supports("avx2"), AVX("ps", "ymm")) \
    X(avx512, dp, 64, __builtin_cpu_supports("avx512f"), AVX("pd", "zmm")) \
    X(avx512, sp, 64, __builtin_cpu_supports("avx512f"), AVX("ps", "zmm"))

#elif defined(__aarch64__)

#define ASM_LOAD(move, reg, n, pointer, offset) "ldr " reg n ", [" pointer ", " offset "]\n"
#define ASM_STORE(move, reg, n, pointer, offset) "str " reg n ", [" pointer ", " offset "]\n"
#define ASM_ADD(to, from) "add " to ", " to ", " from "\n"
#define ASM_SUBTRACT(to, from) "sub " to ", " to ", " from "\n"
#define ASM_COPY(to, from) "mov " to ", " from "\n"
#define ASM_COUNT_DOWN(counter, label) "subs " counter ", " counter ", 1\nb.ne " label "\n"
#define ASM_DIVIDE(n) "fdiv d" n ", d0, d25\n"
#define DIVISOR "25"
#define ASM_SUM(to, from) "add " to ", " from ", 1\n"
#define ASM_LOAD_WORD(to, pointer) "ldr " to ", [" pointer "]\n"
#define ASM_VECTOR_LOGIC(n) "eor v" n "\\().16b, v0.16b, v25.16b\n"

#define ACCUMULATORS "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24"
#define ACCUMULATOR_COUNT 24
#define VECTOR_CLOBBERS "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", \
    "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", \
    "v25"

#define MOVE_4 4, "", "s", ""
#define MOVE_8 8, "", "d", ""
#define MOVE_16 16, "", "q", ""
#define EACH_WIDTH(X) X(4) X(8) X(16)

#define SCALAR(r) "fadd " r "\\n, " r "\\n, " r "0\n", "fmul " r "\\n, " r "\\n, " r "0\n", \
    "fmadd " r "\\n, " r "0, " r "0, " r "\\n\n"
#define LANES(name, type, first) name " v\\n\\()." type ", v" first "\\()." type ", v0." type "\n"
#define NEON(type) LANES("fadd", type, "\\n"), LANES("fmul", type, "\\n"), LANES("fmla", type, "0")

#define HAS_FMA true
#define EACH_FORM(X) \
    X(scalar, dp, 8, true, SCALAR("d")) \
    X(scalar, sp, 4, true, SCALAR("s")) \
    X(neon, dp, 16, true, NEON("2d")) \
    X(neon, sp, 16, true, NEON("4s"))

#endif
// clang-format on
