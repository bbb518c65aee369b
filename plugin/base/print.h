/*
 * Fast number printing that ignores the locale. Each function writes at `out`, without a NUL, and
 * returns the end. It may scribble up to PRINT_BYTES_MAX bytes from `out`.
 */
#pragma once

#include "base/error.h"

#include <string.h>

enum {
    PRINT_DECIMALS_MAX = 40,
    PRINT_BYTES_MAX = 360, /* DBL_MAX with PRINT_DECIMALS_MAX decimals */
};

extern const char print_four_digits[]; /* "0000" to "9999" in a row */

/* The text of a value below 1e8, with leading zeros, from the lowest byte. */
static inline uint64_t eight_digits(uint32_t value)
{
    uint32_t high, low;
    memcpy(&high, print_four_digits + (size_t)(value / 10000) * 4, sizeof high);
    memcpy(&low, print_four_digits + (size_t)(value % 10000) * 4, sizeof low);
    return GUINT32_FROM_LE(high) | (uint64_t)GUINT32_FROM_LE(low) << 32;
}

/* The last `count` of those digits, 1 to 8. */
static inline char *print_last_digits(char *out, uint64_t digits, int count)
{
    uint64_t text = GUINT64_TO_LE(digits >> (64 - 8 * count));
    memcpy(out, &text, sizeof text);
    return out + count;
}

static inline char *print_below_1e8(char *out, uint32_t value)
{
    uint64_t digits = eight_digits(value);
    int zeros = __builtin_ctzll((digits & 0x0f0f0f0f0f0f0f0fU) | 1ULL << 56) / 8;
    return print_last_digits(out, digits, 8 - zeros);
}

static ALWAYS_INLINE char *print_u64(char *out, uint64_t value)
{
    const uint64_t e8 = 100000000;
    if (value < e8)
        return print_below_1e8(out, (uint32_t)value);
    uint64_t high = value / e8;
    if (G_LIKELY(high < e8))
        out = print_below_1e8(out, (uint32_t)high);
    else
        out = print_last_digits(print_below_1e8(out, (uint32_t)(high / e8)),
                                eight_digits((uint32_t)(high % e8)), 8);
    return print_last_digits(out, eight_digits((uint32_t)(value % e8)), 8);
}

/* As print_fixed with 2 decimals, but quicker, for a value from +0 up to but without 2^52. */
static ALWAYS_INLINE char *print_hundredths(char *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t scaled = ((bits & ((1ULL << 52) - 1)) | 1ULL << 52) * 100;
    uint64_t shift = MIN(1075 - (bits >> 52), 63);
    uint64_t hundredths = (scaled + (1ULL << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift;
    out = print_u64(out, hundredths / 100);
    memcpy(out, print_four_digits + hundredths % 100 * 4 + 1, 4);
    *out = '.';
    return out + 3;
}

char *print_i64(char *out, int64_t value);
/* As printf's %.*f, digit for digit. */
char *print_fixed(char *out, double value, int decimals);
/* For CSV: whole numbers in full, others to at least 10 significant digits. */
char *print_real(char *out, double value);
/* For people: `digits` significant digits, without an exponent from 1e-6 to 1e15. */
char *print_rounded(char *out, double value, int digits);

/* Room for `bytes` more at the end of `text`. Write there, then call text_commit. */
static inline char *text_reserve(GString *text, size_t bytes)
{
    size_t length = text->len;
    if (G_UNLIKELY(length + bytes >= text->allocated_len))
        g_string_truncate(g_string_set_size(text, length + bytes), length);
    return text->str + length;
}

static inline void text_commit(GString *text, char *end)
{
    *end = '\0';
    text->len = (size_t)(end - text->str);
}

/* Appends with one of the printers: text_print(text, print_fixed, 1.5, 2). */
#define text_print(text, printer, ...)                                                             \
    do {                                                                                           \
        GString *printed_text = (text);                                                            \
        text_commit(printed_text,                                                                  \
                    printer(text_reserve(printed_text, PRINT_BYTES_MAX), __VA_ARGS__));            \
    } while (0)
