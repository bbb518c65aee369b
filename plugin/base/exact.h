/*
 * A sum of non-negative numbers in fixed point. Unlike a sum of doubles it does not depend on the
 * order of its terms, so any split among workers or ranks gives the same digits.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef unsigned __int128 Exact;

enum {
    EXACT_FRACTION_BITS = 20
};

static inline Exact exact_from_integer(uint64_t value)
{
    return (Exact)value << EXACT_FRACTION_BITS;
}

/* `value` is from 0 to 2^90. */
static inline Exact exact_from_real(double value)
{
    double scaled = value * (1 << EXACT_FRACTION_BITS) + 0.5;
    return G_LIKELY(scaled < 0x1p63) ? (Exact)(uint64_t)(int64_t)scaled : (Exact)scaled;
}

static inline double exact_value(Exact sum)
{
    return (double)sum / (1 << EXACT_FRACTION_BITS);
}
