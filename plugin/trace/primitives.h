/*
 * The vector code that finds fields.
 *   classify_*   sorts 64 bytes into classes, one bit a byte.
 *   list_bits_*  writes base + the position of each set bit, and may write 16 entries more.
 */
#pragma once

#include "base/vector.h"
#include "trace/digits.h"

typedef struct {
    uint64_t newlines;
    uint64_t ends;   /* of fields: colons and newlines */
    uint64_t strays; /* neither those nor digits */
} ByteClasses;

static inline ByteClasses byte_classes(uint64_t newlines, uint64_t ends, uint64_t digits)
{
    return (ByteClasses){newlines, ends, ~(digits | ends)};
}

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
    uint64_t newlines = 0, colons = 0, digits = 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t word = load_word(text + i);
        newlines |= bytes_below(word ^ ones * '\n', 1) << i;
        colons |= bytes_below(word ^ ones * ':', 1) << i;
        digits |= bytes_below(word ^ ones * '0', 10) << i;
    }
    return byte_classes(newlines, newlines | colons, digits);
}

static inline void list_bits_plain(int32_t *out, int32_t base, uint64_t bits,
                                   G_GNUC_UNUSED const uint64_t *bit_lists)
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

TARGET_AVX2 static inline uint64_t mask_avx2(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

TARGET_AVX2 static inline ByteClasses classify_avx2(const char *text)
{
    __m256i newlines[2], ends[2], strays[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)text + i);
        newlines[i] = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));
        ends[i] = _mm256_or_si256(newlines[i], _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(':')));
        /* Sets the top bit of all but the digits. */
        __m256i others = _mm256_adds_epu8(_mm256_sub_epi8(bytes, _mm256_set1_epi8('0')),
                                          _mm256_set1_epi8(128 - 10));
        strays[i] = _mm256_andnot_si256(ends[i], others);
    }
    bool any_stray = _mm256_movemask_epi8(_mm256_or_si256(strays[0], strays[1]));
    return (ByteClasses){mask_avx2(newlines[0], newlines[1]), mask_avx2(ends[0], ends[1]),
                         G_UNLIKELY(any_stray) ? mask_avx2(strays[0], strays[1]) : 0};
}

/*
 * For each 16 bits, the positions of those that are set, one a byte. Only an empty field sets two
 * in a row, so only the 2,584 other entries are filled, and most of the pages are never touched.
 */
static inline uint64_t *bit_lists_new(void)
{
    uint64_t *lists = g_new(uint64_t, 1 << 16);
    lists[0] = 0;
    for (uint32_t bits = 1; bits < 1 << 16; bits++) {
        uint32_t neighbours = bits & bits >> 1;
        if (neighbours)
            bits |= (neighbours & -neighbours) - 1;
        else
            lists[bits] = lists[bits & (bits - 1)] << 8 | (uint64_t)__builtin_ctz(bits);
    }
    return lists;
}

TARGET_AVX2 static inline void list_bits_avx2(int32_t *out, int32_t base, uint64_t bits,
                                              const uint64_t *bit_lists)
{
    if (G_UNLIKELY(bits & bits >> 1)) {
        list_bits_plain(out, base, bits, NULL);
        return;
    }
    __m256i bases = _mm256_set1_epi32(base);
#pragma GCC unroll 4
    for (int i = 0; i < 64; i += 16) {
        uint64_t part = bits >> i & 0xffff;
        __m256i list = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&bit_lists[part]));
        _mm256_storeu_si256((__m256i *)out, _mm256_add_epi32(list, bases));
        bases = _mm256_add_epi32(bases, _mm256_set1_epi32(16));
        out += __builtin_popcountll(part);
    }
}

TARGET_AVX512 static inline ByteClasses classify_avx512(const char *text)
{
    __m512i bytes = _mm512_loadu_si512(text);
    __m512i values = _mm512_sub_epi8(bytes, _mm512_set1_epi8('0'));
    uint64_t newlines = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n'));
    return byte_classes(newlines, newlines | _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(':')),
                        _mm512_cmplt_epu8_mask(values, _mm512_set1_epi8(10)));
}

TARGET_AVX512 static inline void list_bits_avx512(int32_t *out, int32_t base, uint64_t bits,
                                                  G_GNUC_UNUSED const uint64_t *bit_lists)
{
    const __m512i positions = _mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i packed = _mm512_mask_compress_epi8(positions, bits, positions);
    __m512i bases = _mm512_set1_epi32(base);
    _mm512_storeu_si512(
        out, _mm512_add_epi32(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed)), bases));
    for (int done = 16; G_UNLIKELY(done < __builtin_popcountll(bits)); done += 16) {
        packed = _mm512_alignr_epi32(packed, packed, 4);
        _mm512_storeu_si512(
            out + done,
            _mm512_add_epi32(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed)), bases));
    }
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
    uint64_t newlines = mask_neon(text, '\n', 1);
    return byte_classes(newlines, newlines | mask_neon(text, ':', 1), mask_neon(text, '0', 10));
}
#endif
