/*
 * The vector code that finds fields.
 *   classify_*   sorts 64 bytes into classes, one bit a byte.
 *   list_bits_*  writes base + the position of each set bit, and may write 16 entries more.
 */
#pragma once

#include "base/vector.h"

#include <string.h>

typedef struct {
    uint64_t digits, colons, newlines;
} ByteClasses;

/* One bit for each of the word's bytes that is below `limit`. */
static inline uint64_t bytes_below(uint64_t word, uint8_t limit)
{
    const uint64_t ones = 0x0101010101010101U, tops = ones * 0x80;
    uint64_t below = ~(((word & ~tops) + ones * (0x80U - limit)) | word) & tops;
    return below * 0x0002040810204081U >> 56;
}

static inline ByteClasses classify_plain(const char *text)
{
    const uint64_t ones = 0x0101010101010101U;
    ByteClasses classes = {0};
    for (int i = 0; i < 64; i += 8) {
        uint64_t word;
        memcpy(&word, text + i, sizeof word);
        word = GUINT64_FROM_LE(word);
        classes.digits |= bytes_below(word ^ ones * '0', 10) << i;
        classes.colons |= bytes_below(word ^ ones * ':', 1) << i;
        classes.newlines |= bytes_below(word ^ ones * '\n', 1) << i;
    }
    return classes;
}

static inline void list_bits_plain(int32_t *out, int32_t base, uint64_t bits)
{
    do {
#pragma GCC unroll 14
        for (int i = 0; i < 14; i++) {
            *out++ = base + __builtin_ctzll(bits | 1ULL << 63);
            bits &= bits - 1;
        }
    } while (G_UNLIKELY(bits));
}

#if defined(__x86_64__)
#include <immintrin.h>

TARGET_AVX2 static inline uint64_t mask_avx2(__m256i bytes)
{
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

TARGET_AVX2 static inline ByteClasses classify_avx2(const char *text)
{
    ByteClasses classes = {0};
#pragma GCC unroll 2
    for (int i = 0; i < 64; i += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(text + i));
        /* Moves the digits to the ten lowest signed values. */
        __m256i moved = _mm256_add_epi8(bytes, _mm256_set1_epi8(128 - '0'));
        classes.digits |= mask_avx2(_mm256_cmpgt_epi8(_mm256_set1_epi8(-118), moved)) << i;
        classes.colons |= mask_avx2(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(':'))) << i;
        classes.newlines |= mask_avx2(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'))) << i;
    }
    return classes;
}

TARGET_AVX512 static inline ByteClasses classify_avx512(const char *text)
{
    __m512i bytes = _mm512_loadu_si512(text);
    __m512i values = _mm512_sub_epi8(bytes, _mm512_set1_epi8('0'));
    return (ByteClasses){_mm512_cmplt_epu8_mask(values, _mm512_set1_epi8(10)),
                         _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(':')),
                         _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n'))};
}

TARGET_AVX512 static inline void list_bits_avx512(int32_t *out, int32_t base, uint64_t bits)
{
    const __m512i positions = _mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i packed = _mm512_mask_compress_epi8(positions, bits, positions);
    const int32_t *end = out + __builtin_popcountll(bits);
    do {
        __m512i batch = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
        _mm512_storeu_si512(out, _mm512_add_epi32(batch, _mm512_set1_epi32(base)));
        packed = _mm512_alignr_epi32(packed, packed, 4);
        out += 16;
    } while (G_UNLIKELY(out < end));
}

#elif defined(__aarch64__)
#include <arm_neon.h>

/* One bit for each byte in [first, first + count). */
static inline uint64_t mask_neon(const char *text, uint8_t first, uint8_t count)
{
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        uint8x16_t moved = vsubq_u8(vld1q_u8((const uint8_t *)text + 16 * i), vdupq_n_u8(first));
        bits[i] = vandq_u8(vcltq_u8(moved, vdupq_n_u8(count)), weights);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

static inline ByteClasses classify_neon(const char *text)
{
    return (ByteClasses){mask_neon(text, '0', 10), mask_neon(text, ':', 1),
                         mask_neon(text, '\n', 1)};
}
#endif
