/*
 * Text to numbers. Each convert_* takes CONVERTED_AT_ONCE fields, the first of which lies between
 * the offsets `ends[0]` and `ends[1]`, and reads the 8 bytes before the end of each.
 */
#pragma once

#include "base/vector.h"

#include <string.h>

enum {
    CONVERTED_AT_ONCE = 8
};

/* Set in a field's number if that is only the value of its last 8 digits. */
#define NUMBER_IS_PARTIAL 0x80000000U

/* The value of the `count` digits before `end`, or of the last 8 of them. */
static inline uint32_t digits_value(const char *end, int32_t count)
{
    uint64_t word;
    memcpy(&word, end - 8, sizeof word);
    uint64_t before = count < 8 ? UINT64_MAX >> 8 * count : 0;
    word = GUINT64_FROM_LE(word) & 0x0f0f0f0f0f0f0f0fU & ~before;
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ffU;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffffU;
    return (uint32_t)(word * (10000ULL << 32 | 1) >> 32);
}

static inline void convert_plain(uint32_t *numbers, const char *text, const int32_t *ends)
{
    for (int i = 0; i < CONVERTED_AT_ONCE; i++) {
        int32_t count = ends[i + 1] - ends[i] - 1;
        numbers[i] = digits_value(text + ends[i + 1], count) | (count > 8 ? NUMBER_IS_PARTIAL : 0);
    }
}

#if defined(__x86_64__)
#include <immintrin.h>

TARGET_AVX2 static inline __m256i word_before_avx2(const char *end)
{
    int64_t word;
    memcpy(&word, end - 8, sizeof word);
    return _mm256_set1_epi64x(word);
}

/* The fields that end at `ends` 0, 1, 4 and 5, each as two numbers of four digits. */
TARGET_AVX2 static inline __m256i halves_avx2(const char *text, const int32_t *ends, __m256i bits)
{
    __m256i words = _mm256_blend_epi32(_mm256_blend_epi32(word_before_avx2(text + ends[0]),
                                                          word_before_avx2(text + ends[1]), 0x0c),
                                       _mm256_blend_epi32(word_before_avx2(text + ends[4]),
                                                          word_before_avx2(text + ends[5]), 0xc0),
                                       0xf0);
    __m256i digits = _mm256_andnot_si256(_mm256_srlv_epi64(_mm256_set1_epi8(-1), bits),
                                         _mm256_and_si256(words, _mm256_set1_epi8(0x0f)));
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)),
                             _mm256_set1_epi32(1 << 16 | 100));
}

TARGET_AVX2 static inline void convert_avx2(uint32_t *numbers, const char *text,
                                            const int32_t *ends)
{
    __m256i counts = _mm256_sub_epi32(_mm256_loadu_si256((const __m256i *)(ends + 1)),
                                      _mm256_loadu_si256((const __m256i *)ends));
    __m256i bits = _mm256_slli_epi32(_mm256_sub_epi32(counts, _mm256_set1_epi32(1)), 3);
    __m256i zero = _mm256_setzero_si256();
    __m256i halves =
        _mm256_packus_epi32(halves_avx2(text, ends + 1, _mm256_unpacklo_epi32(bits, zero)),
                            halves_avx2(text, ends + 3, _mm256_unpackhi_epi32(bits, zero)));
    __m256i values = _mm256_madd_epi16(halves, _mm256_set1_epi32(1 << 16 | 10000));
    __m256i partial = _mm256_slli_epi32(_mm256_cmpgt_epi32(bits, _mm256_set1_epi32(64)), 31);
    _mm256_storeu_si256((__m256i *)numbers, _mm256_or_si256(values, partial));
}

#elif defined(__aarch64__)
#include <arm_neon.h>

/* The fields that end at `ends` 0 and 1, each as two numbers of four digits. */
static inline uint32x4_t halves_neon(const char *text, const int32_t *ends, int32x2_t right_shifts)
{
    uint8x16_t words = vcombine_u8(vld1_u8((const uint8_t *)text + ends[0] - 8),
                                   vld1_u8((const uint8_t *)text + ends[1] - 8));
    uint64x2_t before = vshlq_u64(vdupq_n_u64(UINT64_MAX), vmovl_s32(right_shifts));
    uint8x16_t digits = vbicq_u8(vandq_u8(words, vdupq_n_u8(0x0f)), vreinterpretq_u8_u64(before));
    uint16x8_t pairs = vshrq_n_u16(vmulq_n_u16(vreinterpretq_u16_u8(digits), 10 << 8 | 1), 8);
    return vshrq_n_u32(vmulq_n_u32(vreinterpretq_u32_u16(pairs), 100 << 16 | 1), 16);
}

static inline void convert_neon(uint32_t *numbers, const char *text, const int32_t *ends)
{
    for (int i = 0; i < CONVERTED_AT_ONCE; i += 4) {
        int32x4_t eight = vdupq_n_s32(8);
        int32x4_t counts =
            vsubq_s32(vsubq_s32(vld1q_s32(ends + i + 1), vld1q_s32(ends + i)), vdupq_n_s32(1));
        int32x4_t shifts = vmulq_n_s32(vminq_s32(counts, eight), -8);
        uint32x4_t first = halves_neon(text, ends + i + 1, vget_low_s32(shifts));
        uint32x4_t second = halves_neon(text, ends + i + 3, vget_high_s32(shifts));
        uint32x4_t values =
            vmlaq_n_u32(vuzp2q_u32(first, second), vuzp1q_u32(first, second), 10000);
        vst1q_u32(numbers + i, vorrq_u32(values, vshlq_n_u32(vcgtq_s32(counts, eight), 31)));
    }
}
#endif
