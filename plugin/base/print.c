#include "base/print.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    EXACT_DECIMALS_MAX = 19,
    REAL_DIGITS = 10,
};

static const uint64_t powers_of_ten[EXACT_DECIMALS_MAX + 1] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

/* The eight digits of a value below 1e8, one a byte, the first in the lowest byte. */
static inline uint64_t spread_digits(uint64_t value)
{
    uint64_t fours = (uint32_t)value / 10000 | (uint64_t)((uint32_t)value % 10000) << 32;
    uint64_t high_twos = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    uint64_t twos = high_twos | (fours - high_twos * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (twos - tens * 10) << 8;
}

/* The last `count` of those digits, 1 to 8. */
static inline char *store_digits(char *out, uint64_t digits, int count)
{
    uint64_t text = GUINT64_TO_LE((digits | 0x3030303030303030U) >> (64 - 8 * count));
    memcpy(out, &text, sizeof text);
    return out + count;
}

static inline char *print_short(char *out, uint64_t value)
{
    uint64_t digits = spread_digits(value);
    return store_digits(out, digits, 8 - __builtin_ctzll(digits | 1ULL << 56) / 8);
}

/* Exactly `count` digits, with leading zeros. */
static inline char *print_padded(char *out, uint64_t value, int count)
{
    if (count <= 8)
        return store_digits(out, spread_digits(value), count);
    out = print_padded(out, value / 100000000, count - 8);
    return store_digits(out, spread_digits(value % 100000000), 8);
}

char *print_u64(char *out, uint64_t value)
{
    if (value < 100000000)
        return print_short(out, value);
    uint64_t high = value / 100000000;
    out = high < 100000000 ? print_short(out, high) : print_u64(out, high);
    return store_digits(out, spread_digits(value % 100000000), 8);
}

char *print_i64(char *out, int64_t value)
{
    *out = '-';
    return print_u64(out + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

static char *print_by_libc(char *out, double value, int precision, char conversion)
{
    char format[16];
    snprintf(format, sizeof format, "%%.%d%c", precision, conversion);
    return out + strlen(g_ascii_formatd(out, PRINT_BYTES_MAX, format, value));
}

/* fraction x 10^decimals, rounded exactly. A tie goes to the even last digit. */
static uint64_t scale_fraction(double fraction, int decimals, uint64_t whole)
{
    uint64_t bits;
    memcpy(&bits, &fraction, sizeof bits);
    int shift = 1075 - (int)(bits >> 52);
    if (shift > 120)
        return 0;
    uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    unsigned __int128 scaled = (unsigned __int128)mantissa * powers_of_ten[decimals];
    uint64_t odd = (decimals ? (uint64_t)(scaled >> shift) : whole) & 1;
    return (uint64_t)((scaled + ((unsigned __int128)1 << (shift - 1)) - 1 + odd) >> shift);
}

char *print_fixed(char *out, double value, int decimals)
{
    double size = fabs(value);
    if (!(size < 0x1p63) || decimals > EXACT_DECIMALS_MAX)
        return print_by_libc(out, value, MIN(decimals, PRINT_DECIMALS_MAX), 'f');
    *out = '-';
    out += signbit(value) != 0;
    uint64_t whole = (uint64_t)(int64_t)size;
    uint64_t part = scale_fraction(size - (double)(int64_t)whole, decimals, whole);
    if (part == powers_of_ten[decimals]) {
        whole++;
        part = 0;
    }
    out = print_u64(out, whole);
    if (decimals == 0)
        return out;
    *out++ = '.';
    return print_padded(out, part, decimals);
}

char *print_real(char *out, double value)
{
    double size = fabs(value);
    if (size < 0x1p63 && value == (double)(int64_t)value)
        return print_i64(out, (int64_t)value);
    if (!(size >= 1e-9 && size < 0x1p63))
        return print_by_libc(out, value, REAL_DIGITS + 2, 'g');
    int decimals = 1;
    while (size * (double)powers_of_ten[decimals] < (double)powers_of_ten[REAL_DIGITS - 1])
        decimals++;
    char *end = print_fixed(out, value, decimals);
    while (end[-1] == '0')
        end--;
    return end - (end[-1] == '.');
}

char *print_rounded(char *out, double value, int digits)
{
    double size = fabs(value);
    if (!(size >= 1e-6 && size < 1e15))
        return print_by_libc(out, value, digits, 'g');
    /* The nudge makes 9.9996 count as the 10.00 that it prints as. */
    int exponent = (int)floor(log10(size / (1 - 0.5 / (double)powers_of_ten[digits])));
    return print_fixed(out, value, MAX(digits - 1 - exponent, 0));
}
