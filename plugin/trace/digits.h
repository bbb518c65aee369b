/* Decimal text to numbers, without a branch on its length. All read up to 16 bytes before `end`. */
#pragma once

#include "base/error.h"

#include <string.h>
#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

static inline uint64_t load_word(const void *from)
{
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* 16 bytes that keep the digits' values in the last `count` of 16 bytes of text, and zero the rest.
 */
static inline const uint8_t *digits_mask(size_t count)
{
    static const uint8_t masks[32] __attribute__((aligned(32))) = {
        [16] = 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15};
    return masks + count;
}

/* The value of the `count` digits before `end`, which are at most 8. */
static inline uint32_t digits_value_8(const char *end, size_t count)
{
    uint64_t word = load_word(end - 8) & load_word(digits_mask(count) + 8);
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ffU;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffffU;
    return (uint32_t)(word * (10000ULL << 32 | 1) >> 32);
}

/* Likewise, of at most 16 digits. */
static inline uint64_t digits_value_16(const char *end, size_t count)
{
#if defined(__x86_64__)
    __m128i digits = _mm_and_si128(_mm_loadu_si128((const __m128i *)(end - 16)),
                                   _mm_loadu_si128((const __m128i *)digits_mask(count)));
    __m128i weights = _mm_set1_epi16(10 << 8 | 1);
    __asm__("" : "+x"(weights)); /* or gcc multiplies by four shifts and additions */
    __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(digits, weights), 8);
    __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    uint64_t eights = (uint64_t)_mm_cvtsi128_si64(
        _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000)));
    return (eights & UINT32_MAX) * 100000000 + (eights >> 32);
#elif defined(__aarch64__) && G_BYTE_ORDER == G_LITTLE_ENDIAN
    uint8x16_t digits = vandq_u8(vld1q_u8((const uint8_t *)end - 16), vld1q_u8(digits_mask(count)));
    uint16x8_t twos = vshrq_n_u16(vmulq_n_u16(vreinterpretq_u16_u8(digits), 10 << 8 | 1), 8);
    uint32x4_t fours = vshrq_n_u32(vmulq_n_u32(vreinterpretq_u32_u16(twos), 100 << 16 | 1), 16);
    uint64x2_t eights = vpaddlq_u32(vmulq_u32(fours, (uint32x4_t){10000, 1, 10000, 1}));
    return vgetq_lane_u64(eights, 0) * 100000000 + vgetq_lane_u64(eights, 1);
#else
    return digits_value_8(end - 8, MAX(count, 8) - 8) * 100000000ULL +
           digits_value_8(end, MIN(count, 8));
#endif
}

/* Likewise, of at most 19 digits. */
static ALWAYS_INLINE uint64_t digits_value(const char *end, size_t count)
{
    if (G_LIKELY(count <= 16))
        return digits_value_16(end, count);
    return digits_value_8(end - 16, count - 16) * 10000000000000000U + digits_value_16(end, 16);
}
