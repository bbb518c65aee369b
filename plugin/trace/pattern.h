/*
 * A trace repeats a few sequences of event types, such as an MPI call, a counter set and the
 * callers. A pattern is one such sequence with what to keep of it, so that a line's types are only
 * compared as text, and only its kept values need converting. For batch.c.
 */
#pragma once

#include "trace/digits.h"
#include "trace/trace.h"

enum {
    PATTERN_EVENTS_MAX = 16,
    PATTERN_TYPE_DIGITS_MAX = 8,
    /* Matching may scribble this many events beyond the kept ones. */
    PATTERN_MARGIN_EVENTS = 3,
    SLOT_NOT_KEPT = TRACE_SLOTS_MAX,
};

/* In the masks of a pattern and in the result of a match, each event has a type bit and above it a
 * value bit. */
#define PATTERN_TYPE_BITS 0x55555555U

typedef struct {
    uint32_t shape; /* the count of events and which ends are kept (see batch.c); never 0 */
    uint32_t bits;  /* the type bit of every event, and the value bit of every kept one */
    uint8_t offsets[PATTERN_EVENTS_MAX + 1]; /* the bytes of the kept events before each */
    uint8_t kept_count;
    uint64_t types[PATTERN_EVENTS_MAX]; /* the text, from the lowest byte */
    /* For each two events, the kept ones side by side with their slots but no values... */
    uint8_t events[PATTERN_EVENTS_MAX / 2][16];
    /* ...and for each of those bytes, which byte of the two values goes there, or 0x80. */
    uint8_t shuffles[PATTERN_EVENTS_MAX / 2][16];
} Pattern;

/*
 * Compares the types of `count` events, whose fields follow `ends[0]`, and writes those that the
 * pattern keeps. The result has the type bit where the type is the pattern's, and the value bit
 * where the value is too long and was not converted. Bits outside the pattern's mean nothing.
 */
typedef uint32_t (*PatternMatch)(const Pattern *pattern, const char *text, const int32_t *ends,
                                 size_t count, Event *kept);

/* The text of the field after `ends[0]`, if it has at most 8 digits. */
static inline uint64_t pattern_type_text(const char *text, const int32_t *ends)
{
    return load_word(text + ends[1] - 8) >> ((uint32_t)(8 * (ends[0] + 9 - ends[1])) % 64);
}

static inline bool pattern_can_hold(const int32_t *ends, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ends[2 * i + 1] - ends[2 * i] - 1 > PATTERN_TYPE_DIGITS_MAX)
            return false;
    return true;
}

/* Fills a pattern from the events' text and their slots. */
static inline void pattern_init(Pattern *pattern, uint32_t shape, const char *text,
                                const int32_t *ends, const uint32_t *slots, size_t count)
{
    *pattern = (Pattern){.shape = shape};
    memset(pattern->shuffles, 0x80, sizeof pattern->shuffles);
    for (size_t i = 0; i < PATTERN_EVENTS_MAX; i++, ends += 2) {
        bool is_kept = i < count && slots[i] != SLOT_NOT_KEPT;
        pattern->kept_count += is_kept;
        pattern->offsets[i + 1] = pattern->kept_count * sizeof(Event);
        if (i >= count)
            continue;
        pattern->types[i] = pattern_type_text(text, ends);
        pattern->bits |= (is_kept ? 3U : 1U) << 2 * i;
        if (!is_kept)
            continue;
        size_t at = pattern->offsets[i] - pattern->offsets[i - i % 2];
        memcpy(&pattern->events[i / 2][at], &(Event){.slot = slots[i]}, sizeof(Event));
        for (size_t byte = 0; byte < 4; byte++)
            pattern->shuffles[i / 2][at + offsetof(Event, low) + byte] = i % 2 * 4 + byte;
    }
}

static inline uint32_t pattern_match_plain(const Pattern *pattern, const char *text,
                                           const int32_t *ends, size_t count, Event *kept)
{
    uint32_t result = PATTERN_TYPE_BITS;
    for (size_t i = 0; i < count; i++, ends += 2) {
        if (G_UNLIKELY(pattern_type_text(text, ends) != pattern->types[i] ||
                       ends[1] - ends[0] - 1 > PATTERN_TYPE_DIGITS_MAX))
            return 0;
        if (!(pattern->bits >> 2 * i & 2))
            continue;
        size_t digits = (size_t)(ends[2] - ends[1] - 1);
        memcpy(kept, &pattern->events[i / 2][pattern->offsets[i] - pattern->offsets[i - i % 2]],
               sizeof *kept);
        if (G_LIKELY(digits <= 8))
            kept->low = digits_value_8(text + ends[2], digits);
        else
            result |= 2U << 2 * i;
        kept++;
    }
    return result;
}

#if defined(__x86_64__)
#include <immintrin.h>

TARGET_AVX2 static inline __m256i load_avx2(const void *from)
{
    return _mm256_loadu_si256(from);
}

/* Four events at a time. The 16 bytes around an event's colon hold both its type and its value. */
TARGET_AVX2 static inline uint32_t pattern_match_avx2(const Pattern *pattern, const char *text,
                                                      const int32_t *ends, size_t count,
                                                      Event *kept)
{
    uint32_t result = 0;
    text -= 8;
#pragma GCC unroll 4
    for (size_t i = 0; i < PATTERN_EVENTS_MAX; i += 4, ends += 8) {
        __m256i even = _mm256_loadu2_m128i((const __m128i *)(text + ends[5]),
                                           (const __m128i *)(text + ends[1]));
        __m256i odd = _mm256_loadu2_m128i((const __m128i *)(text + ends[7]),
                                          (const __m128i *)(text + ends[3]));
        /* The bits to shift out of each type and each value; negative if it is too long. */
        __m256i excess = _mm256_add_epi32(
            _mm256_slli_epi32(_mm256_sub_epi32(load_avx2(ends), load_avx2(ends + 1)), 3),
            _mm256_set1_epi64x(64LL << 32 | 72));
        __m256i types = _mm256_srlv_epi64(_mm256_unpacklo_epi64(even, odd),
                                          _mm256_and_si256(excess, _mm256_set1_epi64x(UINT32_MAX)));
        __m256i same = _mm256_cmpeq_epi64(types, load_avx2(pattern->types + i));
        result |= (uint32_t)_mm256_movemask_ps(
                      _mm256_castsi256_ps(_mm256_blend_epi32(same, excess, 0xaa)))
                  << 2 * i;

        __m256i digits = _mm256_sllv_epi64(_mm256_and_si256(_mm256_unpackhi_epi64(even, odd),
                                                            _mm256_set1_epi64x(0x0f0f0f0f0f0f0f00)),
                                           _mm256_srli_epi64(excess, 32));
        __m256i fours =
            _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)),
                              _mm256_set1_epi32(1 << 16 | 100));
        __m256i values = _mm256_madd_epi16(_mm256_packus_epi32(fours, fours),
                                           _mm256_set1_epi32(1 << 16 | 10000));
        __m256i events =
            _mm256_or_si256(_mm256_shuffle_epi8(values, load_avx2(pattern->shuffles[i / 2])),
                            load_avx2(pattern->events[i / 2]));
        _mm256_storeu2_m128i((__m128i *)((char *)kept + pattern->offsets[i + 2]),
                             (__m128i *)((char *)kept + pattern->offsets[i]), events);
        if (i + 4 >= count)
            break;
    }
    return result;
}
#endif
