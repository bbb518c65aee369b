#include "trace/index.h"

#include "trace/primitives.h"

enum {
    /* The primitives write whole batches, beyond the entries that count. */
    SLACK_ENTRIES = INDEX_MARGIN_FIELDS + 80,
    DIGITS_MAX = 19,
};

typedef ByteClasses (*Classify)(const char *text);
typedef void (*ListBits)(int32_t *out, int32_t base, uint64_t bits, const uint64_t *bit_lists);

typedef struct {
    int32_t *field_ends;
    uint32_t *line_ends, *stray_lines;
    const uint64_t *bit_lists;
    size_t fields, lines, strays; /* found so far */
} Progress;

/* How many bits of `mask` are at or below the lowest of `bits`. */
static inline uint32_t count_to_lowest(uint64_t mask, uint64_t bits)
{
    return (uint32_t)__builtin_popcountll(mask & (bits ^ (bits - 1)));
}

/* Adds those of the 64 bytes at `offset` that are `inside` the text. */
static ALWAYS_INLINE void add_bytes(Progress *found, ByteClasses classes, size_t offset,
                                    uint64_t inside, ListBits list_bits)
{
    uint64_t newlines = classes.newlines & inside, ends = classes.ends & inside;
    for (uint64_t strays = classes.strays & inside; G_UNLIKELY(strays); strays &= strays - 1) {
        uint32_t line = (uint32_t)found->lines + count_to_lowest(newlines, strays);
        if (found->strays == 0 || found->stray_lines[found->strays - 1] != line)
            found->stray_lines[found->strays++] = line;
    }

    /* Two at a time, wanted or not: a branch on the count would be mispredicted. */
    uint32_t *line_end = found->line_ends + 1 + found->lines;
    found->lines += (size_t)__builtin_popcountll(newlines);
    do {
        *line_end++ = (uint32_t)found->fields + count_to_lowest(ends, newlines);
        newlines &= newlines - 1;
        *line_end++ = (uint32_t)found->fields + count_to_lowest(ends, newlines);
        newlines &= newlines - 1;
    } while (G_UNLIKELY(newlines));

    list_bits(found->field_ends + 1 + found->fields, (int32_t)offset, ends, found->bit_lists);
    found->fields += (size_t)__builtin_popcountll(ends);
}

/* The field's length less 1, which is huge for an empty field. */
static inline uint32_t extra_digits(const int32_t *field_ends, size_t field)
{
    return (uint32_t)(field_ends[field + 1] - field_ends[field] - 2);
}

/* Marks the lines that have an empty field, or one that may not fit in 64 bits. */
static ALWAYS_INLINE void mark_field_lengths(Index *index, size_t field_count)
{
    enum {
        STEP = 2048
    };
    const int32_t *field_ends = index->field_ends;
    uint32_t *line_end = index->line_ends + 1;
    for (size_t first = 0; first < field_count; first += STEP) {
        size_t end = MIN(first + STEP, field_count);
        uint32_t most = 0;
#pragma omp simd reduction(max : most)
        for (size_t field = first; field < end; field++) {
            uint32_t extra = extra_digits(field_ends, field);
            most = MAX(most, extra);
        }
        for (size_t field = first; G_UNLIKELY(most >= DIGITS_MAX) && field < end; field++) {
            if (extra_digits(field_ends, field) < DIGITS_MAX)
                continue;
            while ((*line_end & ~INDEX_IRREGULAR) <= field)
                line_end++;
            *line_end |= INDEX_IRREGULAR;
        }
    }
}

static ALWAYS_INLINE void index_with(Index *index, const char *text, size_t length,
                                     Classify classify, ListBits list_bits)
{
    Progress found = {index->field_ends, index->line_ends, index->stray_lines, index->bit_lists};
    index->field_ends[0] = -1;
    index->line_ends[0] = 0;
    size_t offset = 0;
    for (; offset + 64 <= length; offset += 64)
        add_bytes(&found, classify(text + offset), offset, UINT64_MAX, list_bits);
    if (offset < length)
        add_bytes(&found, classify(text + offset), offset, ~(UINT64_MAX << (length - offset)),
                  list_bits);
    memset(index->field_ends + 1 + found.fields, 0, INDEX_MARGIN_FIELDS * sizeof(int32_t));
    index->line_count = (uint32_t)found.lines;

    for (size_t i = 0; i < found.strays; i++)
        index->line_ends[1 + index->stray_lines[i]] |= INDEX_IRREGULAR;
    mark_field_lengths(index, found.fields);
}

#if defined(__x86_64__)
TARGET_AVX2 static void index_avx2(Index *index, const char *text, size_t length)
{
    if (!index->bit_lists)
        index->bit_lists = bit_lists_new();
    index_with(index, text, length, classify_avx2, list_bits_avx2);
}

TARGET_AVX512 static void index_avx512(Index *index, const char *text, size_t length)
{
    index_with(index, text, length, classify_avx512, list_bits_avx512);
}
#endif

void index_build(Index *index, const char *text, size_t length, VectorPath path)
{
    if (length + SLACK_ENTRIES > index->capacity) {
        index_clear(index);
        index->capacity = length + length / 8 + SLACK_ENTRIES;
        index->field_ends = g_new(int32_t, index->capacity);
        index->line_ends = g_new(uint32_t, index->capacity);
        index->stray_lines = g_new(uint32_t, index->capacity);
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
        index_with(index, text, length, classify_neon, list_bits_plain);
        break;
#endif
    default:
        index_with(index, text, length, classify_plain, list_bits_plain);
    }
}

void index_clear(Index *index)
{
    g_free(index->field_ends);
    g_free(index->line_ends);
    g_free(index->stray_lines);
    g_free(index->bit_lists);
    *index = (Index){0};
}
