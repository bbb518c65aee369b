#include "measure/kernels.h"

#include "measure/assembly.h"

// clang-format off
#define EACH_RATIO(X, ...) \
    X(1, 0, __VA_ARGS__) X(4, 1, __VA_ARGS__) X(3, 1, __VA_ARGS__) X(2, 1, __VA_ARGS__) \
    X(1, 1, __VA_ARGS__) X(1, 2, __VA_ARGS__) X(1, 3, __VA_ARGS__) X(0, 1, __VA_ARGS__)

#define RATIO(loads, stores, unused) {loads, stores},
const Ratio kernel_ratios[KERNEL_RATIO_COUNT] = {EACH_RATIO(RATIO, 0)};

#ifdef ACCUMULATORS
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-branch-clone): the arguments are assembly text

enum {
    LINE_BYTES = 64,
    MEMORY_UNROLL = 16,
    ARITHMETIC_UNROLL = 4, /* written out below: Clang mangles an .irp inside a .rept */
};

/*
 * Stores go where loads have just been, as in y += a * x, so no line is fetched only to be
 * overwritten; and there is one stream, which suits every prefetcher. Ordinary code with the same
 * ratio should thus go no faster.
 */
#define MEMORY_KERNEL(loads, stores, width, move, reg, leave) \
    static void move_##width##_##loads##_##stores(char *data, size_t bytes, size_t passes) \
    { \
        size_t turn_bytes = (size_t)MAX(loads, stores) * MEMORY_UNROLL * (width), left; \
        __asm__ volatile( \
            ASM_LOAD(move, reg, "0", "%[at]", "0") \
            "1:\n" \
            ASM_COPY("%[left]", "%[turns]") \
            ".p2align 6\n2:\n" \
            ".set .Loffset, 0\n" \
            ".rept %c[lines] * %c[unroll]\n" \
            ".set .Lline, .Loffset / %c[line_bytes] %% %c[lines]\n" \
            ".if .Lline < " #loads "\n" ASM_LOAD(move, reg, "1", "%[at]", ".Loffset") ".endif\n" \
            ".if .Lline < " #stores "\n" ASM_STORE(move, reg, "0", "%[at]", ".Loffset") ".endif\n" \
            ".set .Loffset, .Loffset + " #width "\n" \
            ".endr\n" \
            ASM_ADD("%[at]", "%[turn_bytes]") \
            ASM_COUNT_DOWN("%[left]", "2b") \
            ASM_SUBTRACT("%[at]", "%[bytes]") \
            ASM_COUNT_DOWN("%[passes]", "1b") \
            leave \
            : [at] "+&r"(data), [passes] "+&r"(passes), [left] "=&r"(left) \
            : [bytes] "r"(bytes), [turn_bytes] "r"(turn_bytes), [turns] "r"(bytes / turn_bytes), \
              [lines] "i"(MAX(loads, stores)), [line_bytes] "i"(LINE_BYTES), \
              [unroll] "i"(MEMORY_UNROLL) \
            : "memory", "cc", VECTOR_CLOBBERS); \
    }
#define MEMORY_KERNEL_NAME(loads, stores, width) move_##width##_##loads##_##stores,
#define MEMORY_KERNELS(width) \
    EACH_RATIO(MEMORY_KERNEL, MOVE_##width) \
    static const MemoryKernel move_##width[] = {EACH_RATIO(MEMORY_KERNEL_NAME, width)};
EACH_WIDTH(MEMORY_KERNELS)

#define ARITHMETIC_KERNEL(name, odd, even, width, move, reg, leave) \
    static void name(void *operand, size_t passes) \
    { \
        __asm__ volatile( \
            ".irp n,0," ACCUMULATORS "\n" \
            ASM_LOAD(move, reg, "\\n", "%[operand]", "0") \
            ".endr\n" \
            ".p2align 6\n1:\n" \
            ".irp n," ACCUMULATORS "," ACCUMULATORS "," ACCUMULATORS "," ACCUMULATORS "\n" \
            ".if \\n & 1\n" odd ".else\n" even ".endif\n" \
            ".endr\n" \
            ASM_COUNT_DOWN("%[passes]", "1b") \
            ASM_STORE(move, reg, "1", "%[operand]", #width) \
            leave \
            : [passes] "+&r"(passes) \
            : [operand] "r"(operand) \
            : "memory", "cc", VECTOR_CLOBBERS); \
    }
#define THREE_KERNELS(form, add, multiply, fma, ...) \
    ARITHMETIC_KERNEL(form##_add, add, add, __VA_ARGS__) \
    ARITHMETIC_KERNEL(form##_unfused, add, multiply, __VA_ARGS__) \
    ARITHMETIC_KERNEL(form##_fma, fma, fma, __VA_ARGS__)
#define EXPANDED(MACRO, ...) MACRO(__VA_ARGS__)
#define ARITHMETIC_KERNELS(isa, precision, width, present, ...) \
    EXPANDED(THREE_KERNELS, isa##_##precision, __VA_ARGS__, MOVE_##width)
EACH_FORM(ARITHMETIC_KERNELS)

int kernel_instructions_per_pass(void)
{
    return ARITHMETIC_UNROLL * ACCUMULATOR_COUNT;
}

/* Each add waits one cycle for the last. Some cores fold a constant away, but not a register. */
void kernel_count_cycles(G_GNUC_UNUSED void *unused, size_t passes)
{
    size_t sum = 1;
    __asm__ volatile(
        "1:\n.rept %c[count]\n" ASM_ADD("%[sum]", "%[sum]") ".endr\n"
        ASM_COUNT_DOWN("%[passes]", "1b")
        : [passes] "+&r"(passes), [sum] "+&r"(sum)
        : [count] "i"(ARITHMETIC_UNROLL * ACCUMULATOR_COUNT)
        : "cc");
}

/*
 * Two integer additions, a load and a vector instruction in turn, none of which waits for another.
 * NOPs would overstate the width, as some cores fuse them. A turn is four passes, so that the jump
 * costs little.
 */
void kernel_issue(void *operand, size_t passes)
{
    size_t first, second, loaded, turns = passes / ARITHMETIC_UNROLL;
    __asm__ volatile(
        ".p2align 6\n1:\n"
        ".irp n," ACCUMULATORS "," ACCUMULATORS "," ACCUMULATORS "," ACCUMULATORS "\n"
        ASM_SUM("%[first]", "%[operand]") ASM_LOAD_WORD("%[loaded]", "%[operand]")
        ASM_SUM("%[second]", "%[operand]") ASM_VECTOR_LOGIC("\\n")
        ".endr\n"
        ASM_COUNT_DOWN("%[turns]", "1b")
        : [turns] "+&r"(turns), [first] "=&r"(first), [second] "=&r"(second),
          [loaded] "=&r"(loaded)
        : [operand] "r"(operand)
        : "memory", "cc", VECTOR_CLOBBERS);
}

/* Some dividers finish early on round numbers, so these are not. */
#define DIVISION_KERNEL(width, move, reg, leave) \
    void kernel_divide(void *operand, size_t passes) \
    { \
        static const double numbers[] = {G_PI, G_E}; \
        __asm__ volatile( \
            ASM_LOAD(move, reg, "0", "%[numbers]", "0") \
            ASM_LOAD(move, reg, DIVISOR, "%[numbers]", "8") \
            "1:\n.irp n," ACCUMULATORS "," ACCUMULATORS "," ACCUMULATORS "," ACCUMULATORS "\n" \
            ASM_DIVIDE("\\n") \
            ".endr\n" \
            ASM_COUNT_DOWN("%[passes]", "1b") \
            ASM_STORE(move, reg, "1", "%[operand]", #width) \
            : [passes] "+&r"(passes) \
            : [operand] "r"(operand), [numbers] "r"(numbers) \
            : "memory", "cc", VECTOR_CLOBBERS); \
    }
EXPANDED(DIVISION_KERNEL, MOVE_8)

#define ELEMENT_BYTES_dp 8
#define ELEMENT_BYTES_sp 4
#define LIST_FORM(isa, precision, width, present, ...) \
    if (present) \
        forms[count++] = (Form){#isa, #precision, width, ELEMENT_BYTES_##precision, move_##width, \
                                isa##_##precision##_add, \
                                has_fma ? isa##_##precision##_fma : isa##_##precision##_unfused, \
                                has_fma ? 2 : 1};
// NOLINTEND(bugprone-macro-parentheses,bugprone-branch-clone)
// clang-format on

size_t kernel_list_forms(Form forms[KERNEL_FORMS_MAX])
{
    bool has_fma = HAS_FMA;
    size_t count = 0;
    EACH_FORM(LIST_FORM)
    return count;
}

#else /* an architecture without kernels */

size_t kernel_list_forms(G_GNUC_UNUSED Form forms[KERNEL_FORMS_MAX])
{
    return 0;
}

int kernel_instructions_per_pass(void)
{
    return 0;
}

void kernel_count_cycles(G_GNUC_UNUSED void *unused, G_GNUC_UNUSED size_t passes)
{
}

void kernel_issue(G_GNUC_UNUSED void *operand, G_GNUC_UNUSED size_t passes)
{
}

void kernel_divide(G_GNUC_UNUSED void *operand, G_GNUC_UNUSED size_t passes)
{
}

#endif
