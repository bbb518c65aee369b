/* A short list of numbers from a view: a function's parameter, or the operands of a filter. */
#pragma once

#include "base/error.h"

/* A zeroed list is empty. Free `at` with g_free. */
typedef struct {
    double *at;
    size_t count;
} Numbers;

static inline void numbers_add(Numbers *numbers, double number)
{
    if ((numbers->count & (numbers->count - 1)) == 0)
        numbers->at = g_renew(double, numbers->at, MAX(2 * numbers->count, 1));
    numbers->at[numbers->count++] = number;
}

static inline bool numbers_have(const Numbers *numbers, double number)
{
    for (size_t i = 0; i < numbers->count; i++)
        if (numbers->at[i] == number)
            return true;
    return false;
}

static inline double numbers_first(const Numbers *numbers)
{
    return numbers->count > 0 ? numbers->at[0] : 0;
}

/* Appends text that differs wherever two lists do. */
static inline void numbers_describe(const Numbers *numbers, GString *key)
{
    for (size_t i = 0; i < numbers->count; i++)
        g_string_append_printf(key, "%a ", numbers->at[i]);
    g_string_append_c(key, ';');
}
