/*
 * Fast number printing that ignores the locale. Each function writes at `out`, without a NUL, and
 * returns the end. It may scribble up to PRINT_BYTES_MAX bytes from `out`.
 */
#pragma once

#include "base/error.h"

enum {
    PRINT_DECIMALS_MAX = 40,
    PRINT_BYTES_MAX = 360, /* DBL_MAX with PRINT_DECIMALS_MAX decimals */
};

char *print_u64(char *out, uint64_t value);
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
