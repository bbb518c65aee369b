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

/* clang-format off */
#define ONES(p) p"0" p"1" p"2" p"3" p"4" p"5" p"6" p"7" p"8" p"9"
#define TENS(p) ONES(p"0") ONES(p"1") ONES(p"2") ONES(p"3") ONES(p"4") \
                ONES(p"5") ONES(p"6") ONES(p"7") ONES(p"8") ONES(p"9")
#define HUNDREDS(p) TENS(p"0") TENS(p"1") TENS(p"2") TENS(p"3") TENS(p"4") \
                    TENS(p"5") TENS(p"6") TENS(p"7") TENS(p"8") TENS(p"9")
const char print_four_digits[] =
    HUNDREDS("0") HUNDREDS("1") HUNDREDS("2") HUNDREDS("3") HUNDREDS("4")
    HUNDREDS("5") HUNDREDS("6") HUNDREDS("7") HUNDREDS("8") HUNDREDS("9");
/* clang-format on */

/* Exactly `count` digits, with leading zeros. */
static inline char *print_padded(char *out, uint64_t value, int count)
{
    if (count <= 8)
        return print_last_digits(out, eight_digits((uint32_t)value), count);
    out = print_padded(out, value / 100000000, count - 8);
    return print_last_digits(out, eight_digits((uint32_t)(value % 100000000)), 8);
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
