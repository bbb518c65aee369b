#include "trace/index.h"

#include "trace/digits.h"
#include "trace/primitives.h"

enum {
    /* The primitives write whole batches, beyond the entries that count. */
    SLACK_ENTRIES = 80
};

/* `mask` moved on by `bits` bytes of text, taking in the end of the previous 64. */
static inline uint64_t follow(uint64_t mask, uint64_t *previous, int bits)
{
    uint64_t moved = mask << bits | *previous >> (64 - bits);
    *previous = mask;
    return moved;
}

/* Marks each digit that is at least the 20th in a row. */
static inline uint64_t long_runs(uint64_t digits, uint64_t previous[5])
{
    uint64_t two = digits & follow(digits, &previous[0], 1);
    uint64_t four = two & follow(two, &previous[1], 2);
    uint64_t five = four & follow(four, &previous[2], 1);
    uint64_t ten = five & follow(five, &previous[3], 5);
    return ten & follow(ten, &previous[4], 10);
}

static inline uint32_t count_below_lowest(uint64_t mask, uint64_t bits)
{
    return (uint32_t)__builtin_popcountll(mask & ~bits & (bits - 1));
}

static ALWAYS_INLINE void index_with(Index *index, const char *text, size_t length,
                                     ByteClasses (*classify)(const char *),
                                     void (*list_bits)(int32_t *, int32_t, uint64_t),
                                     void (*convert)(uint32_t *, const char *, const int32_t *))
{
    int32_t *field_ends = index->field_ends;
    uint32_t *line_ends = index->line_ends;
    uint32_t fields = 1, lines = 0, odd_count = 0;
    uint64_t previous_ends = UINT64_MAX, previous_runs[5] = {0};
    field_ends[0] = -1;
    for (size_t offset = 0; offset < length; offset += 64) {
        ByteClasses classes = classify(text + offset);
        uint64_t inside =
            G_LIKELY(length - offset >= 64) ? UINT64_MAX : ~(UINT64_MAX << (length - offset));
        uint64_t newlines = classes.newlines & inside;
        uint64_t ends = (classes.colons & inside) | newlines;

        uint64_t odd = ~(classes.digits | ends) | (ends & follow(ends, &previous_ends, 1)) |
                       long_runs(classes.digits, previous_runs);
        for (odd &= inside; G_UNLIKELY(odd); odd &= odd - 1) {
            uint32_t line = lines + count_below_lowest(newlines, odd);
            if (odd_count == 0 || index->odd_lines[odd_count - 1] != line)
                index->odd_lines[odd_count++] = line;
        }

        /* Two at a time, wanted or not: a branch on the count would be mispredicted. */
        uint32_t *line_end = line_ends + lines;
        lines += (uint32_t)__builtin_popcountll(newlines);
        do {
            *line_end++ = fields + count_below_lowest(ends, newlines);
            newlines &= newlines - 1;
            *line_end++ = fields + count_below_lowest(ends, newlines);
            newlines &= newlines - 1;
        } while (G_UNLIKELY(newlines));

        list_bits(field_ends + fields, (int32_t)offset, ends);
        fields += (uint32_t)__builtin_popcountll(ends);
    }
    index->odd_lines[odd_count] = UINT32_MAX;
    index->line_count = lines;

    for (uint32_t i = 0; i < CONVERTED_AT_ONCE; i++)
        field_ends[fields + i] = field_ends[fields + i - 1] + 1;
    uint32_t *numbers = index->numbers;
    for (uint32_t field = 0; field + 1 < fields; field += CONVERTED_AT_ONCE)
        convert(numbers + field, text, field_ends + field);
}

#if defined(__x86_64__)
TARGET_AVX2 static void index_avx2(Index *index, const char *text, size_t length)
{
    index_with(index, text, length, classify_avx2, list_bits_plain, convert_avx2);
}

TARGET_AVX512 static void index_avx512(Index *index, const char *text, size_t length)
{
    index_with(index, text, length, classify_avx512, list_bits_avx512, convert_avx2);
}
#endif

void index_build(Index *index, const char *text, size_t length, VectorPath path)
{
    if (length + SLACK_ENTRIES > index->capacity) {
        index_clear(index);
        index->capacity = length + length / 8 + SLACK_ENTRIES;
        index->field_ends = g_new(int32_t, index->capacity);
        index->numbers = g_new(uint32_t, index->capacity);
        index->line_ends = g_new(uint32_t, index->capacity);
        index->odd_lines = g_new(uint32_t, index->capacity);
    }
    switch (path) {
#if defined(__x86_64__)
    case VECTOR_AVX512:
        index_avx512(index, text, length);
        break;
    case VECTOR_AVX2:
        index_avx2(index, text, length);
        break;
#elif defined(__aarch64__)
    case VECTOR_NEON:
        index_with(index, text, length, classify_neon, list_bits_plain, convert_neon);
        break;
#endif
    default:
        index_with(index, text, length, classify_plain, list_bits_plain, convert_plain);
    }
}

void index_clear(Index *index)
{
    g_free(index->field_ends);
    g_free(index->numbers);
    g_free(index->line_ends);
    g_free(index->odd_lines);
    *index = (Index){0};
}
